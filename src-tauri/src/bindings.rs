//! The one list of commands and events, from which the UI's bindings are generated.

use tauri_specta::{Builder, collect_commands, collect_events};

use crate::{
    connect, context, desktop, evidence, exporting, history, importing, links, planning, runs,
    sharing, stores, tasks, templates, tray, views, watched, watcher, workflows,
};

pub(crate) fn builder() -> Builder<tauri::Wry> {
    Builder::new()
        .commands(collect_commands![
            stores::list_stores,
            stores::add_store,
            stores::forget_store,
            stores::store_settings,
            stores::change_setting,
            stores::backups,
            stores::recommended_backup,
            stores::back_up,
            stores::restore_backup,
            workflows::create_workflow,
            workflows::change_workflow,
            workflows::erasure,
            workflows::create_sample,
            views::board,
            views::task_panel,
            views::waiting_since,
            views::briefing,
            views::diagram,
            views::neighbourhood,
            tasks::edit_tasks,
            tasks::check_move,
            tasks::decide,
            evidence::task_marks,
            evidence::unmerged,
            evidence::task_changes,
            evidence::old_source,
            evidence::project_checks,
            evidence::add_check,
            evidence::remove_check,
            evidence::run_checks,
            runs::live_runs,
            runs::last_run,
            runs::list_agents,
            runs::preview_run,
            runs::start_run,
            runs::ask_runner,
            runs::transcript,
            runs::can_merge_run,
            runs::run_changes,
            runs::run_report,
            runs::merge_run,
            runs::open_pull_request,
            context::catalogue,
            context::open_document,
            context::blank_document,
            context::document_tokens,
            context::save_document,
            context::delete_document,
            context::add_files,
            context::refresh_summaries,
            context::preview_ddl,
            context::save_ddl,
            context::search,
            planning::review,
            planning::accept_suggestions,
            planning::dismiss,
            planning::insights,
            planning::forecasts,
            templates::list_templates,
            templates::create_from_template,
            templates::save_template,
            templates::delete_template,
            templates::restore_template,
            sharing::preview_share,
            sharing::share,
            sharing::stop_sharing,
            sharing::sync_now,
            sharing::find_shared,
            sharing::settle_conflict,
            history::activity,
            history::reverse,
            importing::preview_import,
            importing::run_import,
            importing::go_server_files,
            exporting::export_workflow,
            exporting::export_everything,
            exporting::save_svg,
            desktop::pick_path,
            desktop::pick_paths,
            desktop::notify,
            desktop::set_frame_theme,
            tray::show_in_tray,
            connect::last_call,
            connect::list_clients,
            connect::check_client,
            connect::change_client,
            connect::tool_sets,
            connect::search_path,
            connect::set_search_path,
            links::open_link,
        ])
        .events(collect_events![
            watched::StoreChanged,
            watcher::ClientCalled,
            watcher::RunChanged,
            importing::ImportAdvanced,
            importing::FilesDragged
        ])
        // Times and sums of minutes stay far below 2^53.
        .dangerously_cast_bigints_to_number()
        .disable_serde_phases()
}

#[cfg(test)]
mod tests {
    use std::fs;

    /// Tauri runs a command that is not async on the UI thread.
    #[test]
    fn no_command_runs_on_the_ui_thread() {
        let sources = fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/src-tauri/src")).unwrap();
        let source: String =
            sources.map(|file| fs::read_to_string(file.unwrap().path()).unwrap()).collect();
        let plain: Vec<_> = source.split("\n#[tauri::command]\n").skip(1).collect();
        assert!(!plain.is_empty());
        for command in plain {
            let head = command.split('(').nth(1).unwrap();
            assert!(head.contains("async fn"), "{head}");
        }
    }

    #[test]
    fn the_committed_bindings_are_up_to_date() {
        let committed = concat!(env!("CARGO_MANIFEST_DIR"), "/ui/src/backend/bindings.ts");
        let scratch = tempfile::tempdir().unwrap();
        let fresh = scratch.path().join("bindings.ts");
        super::builder().export(specta_typescript::Typescript::default(), &fresh).unwrap();
        if std::env::var_os("UPDATE_GENERATED").is_some() {
            fs::copy(&fresh, committed).unwrap();
        }
        let is_current = fs::read(fresh).unwrap() == fs::read(committed).unwrap();
        assert!(is_current, "{committed} is stale: run `npm run generate`");
    }
}
