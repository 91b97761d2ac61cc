//! `workflow-manager share` and `unshare`.

use anyhow::Result;
use clap::Args;
use workflow_base::object;
use workflow_base::wording::quote;
use workflow_core::model::ContextNames;
use workflow_core::{Code, Error, sharing};
use workflow_replies::advice;
use workflow_sync::Preview;

use crate::arguments::WorkflowArg;
use crate::cli::{Cli, label, shell_word};
use crate::confirm::Confirmation;
use crate::output::{Printout, Text, counted};

#[derive(Args)]
pub(crate) struct Share {
    /// The workflow's id or name
    workflow: String,

    /// A remote of the project's repository, or an address [default: origin]
    #[arg(long, value_name = "REMOTE")]
    remote: Option<String>,

    /// Keep it on a branch from the start, for teammates whose host allows nothing else
    #[arg(long)]
    branch: bool,

    /// Share this file summary, table or standard, and no other of those listed. May be repeated
    #[arg(long, value_name = "NAME", conflicts_with_all = ["without", "no_context"])]
    with: Vec<String>,

    /// Keep back this file summary, table or standard of those listed. May be repeated
    #[arg(long, value_name = "NAME")]
    without: Vec<String>,

    /// Keep back all the context that is listed
    #[arg(long, conflicts_with = "without")]
    no_context: bool,

    /// Only say what would become visible
    #[arg(long)]
    dry_run: bool,

    /// Agree without being asked. A script needs it
    #[arg(short, long)]
    yes: bool,
}

pub(crate) fn run(request: &Share, cli: &Cli) -> Result<Printout> {
    let (mut store, person) = (cli.store()?, cli.person());
    let mut preview =
        workflow_sync::preview(&store, &person, &request.workflow, request.remote.as_deref())?;
    let kept_back = keep_back(&mut preview, request)?;
    let agreed = &preview.publication.context;
    let (id, effects) =
        (&preview.publication.workflow_id, what_becomes_visible(&preview, &kept_back));
    let fields =
        object! { workflow_id: id, dry_run: request.dry_run, preview: &preview, kept_back };
    if request.dry_run {
        return Ok(Printout::of_change(effects, fields));
    }
    Confirmation { effects, question: "Share it?", declined: "Nothing was shared." }
        .ask(request.yes, cli)?;
    let synced =
        workflow_sync::share(&mut store, &preview, agreed, request.branch, &cli.sync_mode())?;
    let is_branch =
        sharing::share_status(&store, &person, id)?.is_some_and(|status| status.route.is_branch);
    let place = if is_branch { &preview.branch } else { &preview.own_ref };
    if let Some(trouble) = &synced.trouble {
        let reason = format!(
            "{} is set to be shared, but is not published yet. {} To call it off: `{}`.",
            quote(&preview.publication.name),
            advice::trouble(trouble),
            cli.suggest(&format!("unshare {id}"))
        );
        return Err(Error::new(Code::Conflict, reason).into());
    }
    let option = match preview.remote.as_str() {
        workflow_sync::DEFAULT_REMOTE => String::new(),
        _ => format!(" --remote {}", shell_word(&preview.address)),
    };
    let shared = label(id, &preview.publication.name);
    let mut text = Text::from_iter([format!("Shared {shared} at {place}.")]);
    text.line(format!("A teammate gets it with `workflow-manager sync{option}` in their clone."));
    if preview.is_moving {
        let command =
            format!("workflow-manager share {id} --remote {}", shell_word(&preview.address));
        text.line(format!(
            "Those who have it already stay on the old remote until they run `{command}`."
        ));
    }
    let fields = object! { ..fields, remote: &preview.remote, r#ref: place, sync: synced };
    Ok(Printout::of_change(text, fields))
}

/// Leaves in the preview the context that goes out, and returns the names of the rest.
fn keep_back(preview: &mut Preview, request: &Share) -> Result<Vec<String>, Error> {
    let publication = &mut preview.publication;
    let mut listed: Vec<String> = publication.context.names().cloned().collect();
    // A slip of the finger must not publish it.
    if let Some(name) = request.with.iter().chain(&request.without).find(|it| !listed.contains(it))
    {
        let reason = format!(
            "{} is not among the context that the workflow's tasks use and the team lacks, so \
             nothing was shared. See the names with --dry-run.",
            quote(name)
        );
        return Err(Error::new(Code::NotFound, reason));
    }
    let is_all = publication.is_context_proposed && request.with.is_empty() && !request.no_context;
    listed
        .retain(|name| request.without.contains(name) || !(is_all || request.with.contains(name)));
    for name in &listed {
        publication.context.remove(name);
        publication.replacing.remove(name);
    }
    Ok(listed)
}

fn what_becomes_visible(preview: &Preview, kept_back: &[String]) -> Text {
    let Preview { publication, address, person, email, .. } = preview;
    let mut text = Text::from_iter([
        format!("Everyone who can read {address} will see, of {}:", quote(&publication.name)),
        format!(
            "  {} with their notes, questions and answers, and {}",
            counted(publication.tasks as usize, "task"),
            counted(publication.outputs as usize, "output")
        ),
    ]);
    let (ContextNames { files, tables, standards }, replacing) =
        (&publication.context, &publication.replacing);
    let context = [
        ("summarised file", files, &replacing.files),
        ("table", tables, &replacing.tables),
        ("standard", standards, &replacing.standards),
    ];
    for (noun, names, replacing) in context.into_iter().filter(|(_, names, _)| !names.is_empty()) {
        text.line(format!("  {}:", counted(names.len(), noun)));
        for name in names {
            let mark = if replacing.contains(name) { " (in place of the team's)" } else { "" };
            text.line(format!("    {name}{mark}"));
        }
    }
    let is_shared = publication.route.is_some();
    let since = if is_shared { "every change not sent yet" } else { "every later change" };
    let email = email.as_ref().map(|email| format!(" <{email}>")).unwrap_or_default();
    text.line(format!("  {since}, with the context saved through it, by {person}{email}"));
    if preview.is_moving {
        text.line("  everything that went to the old remote, with what has been deleted since");
    }
    if !kept_back.is_empty() {
        text.line("This context is kept back. To share an item, name it with --with NAME:");
        kept_back.iter().for_each(|name| text.line(format!("  {name}")));
    } else if publication.is_context_proposed && !publication.context.is_empty() {
        text.line("To keep context back, add --without NAME or --no-context.");
    }
    text.line("Those who can push there can change it. Deleting or undoing does not unpublish.");
    text
}

pub(crate) fn stop(on: &WorkflowArg, cli: &Cli) -> Result<Printout> {
    let (mut store, person) = (cli.store()?, cli.person());
    let id = sharing::stop_sharing(&mut store, &person, &on.workflow)?;
    let status = sharing::share_status(&store, &person, &id)?;
    let name = status.as_ref().map(|status| quote(&status.name)).unwrap_or_default();
    let message = format!(
        "{id} {name} is no longer synced. It is whole here, and the remote keeps what it has."
    );
    let (unsent, claims) = status.map_or((0, 0), |it| (it.pending as usize, it.claims as usize));
    let warnings = [
        (unsent > 0).then(|| format!("{} had not been sent.", counted(unsent, "change"))),
        (claims > 0).then(|| {
            let claims = counted(claims, "claim");
            format!("Teammates are not told, and with {claims} open, work may be done twice.")
        }),
    ];
    let way_back = format!("To go on: `{}`.", cli.suggest(&format!("share {id}")));
    let (text, warnings) = (Text::from_iter([&message, &way_back]), warnings.into_iter().flatten());
    Ok(Printout::of_change(text, object! { workflow_id: id, message })
        .warn(&Vec::from_iter(warnings)))
}
