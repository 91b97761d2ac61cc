//! Every phrase of the reports, in English and Simplified Chinese.

use std::fmt::Display;

use workflow_core::model::{Language, Status};

#[derive(Clone, Copy)]
pub(crate) struct Words(pub Language);

/// One method for each row, so that the compiler checks both languages' placeholders.
macro_rules! phrases {
    ($($name:ident($($part:ident),*): $english:literal, $chinese:literal;)+) => {
        impl Words {
            $(pub(crate) fn $name(self, $($part: impl Display),*) -> String {
                match self.0 {
                    Language::En => format!($english),
                    Language::Zh => format!($chinese),
                }
            })+
        }
    };
}

phrases! {
    language_tag(): "en", "zh-Hans";
    label(text): "{text}:", "{text}：";
    with_note(text, note): "{text} ({note})", "{text}（{note}）";
    sentences(first, second): "{first} {second}", "{first}{second}";
    comma(): ", ", "、";
    first_of(shown, count): "The first {shown} of {count}.", "共 {count} 项，这里列出前 {shown} 项。";
    and_more(list, count): "{list} and {count} more", "{list}，另有 {count} 个";
    report(): "Workflow report", "工作流报告";
    times_in_utc(): "Dates and times are in UTC.", "日期和时间均为 UTC。";

    goal(): "Goal", "目标";
    progress(): "Progress", "进度";
    completed_of(done, tasks): "{done} of {tasks} completed", "共 {tasks}，已完成 {done} 个";
    and_with_status(count, status): ", {count} {status}", "，{status} {count} 个";
    trust(): "Completed tasks", "已完成的任务";
    trust_counts(approved, checked, reported): "{approved} approved, {checked} checked, {reported} only reported",
        "{approved} 个已批准，{checked} 个通过检查，{reported} 个仅有汇报";
    reported(): "reported", "仅有汇报";
    checked(): "checked", "通过检查";
    approved(): "approved", "已批准";
    changed_tests(trust): "{trust}; changed tests or build files", "{trust}；改动了测试或构建文件";
    unmerged(): "Unmerged", "未合并";
    not_in_main(): "completed, and not in the main checkout", "已完成，但尚未进入主工作区";
    time(): "Time", "用时";
    time_for(time, tasks): "{time} for {tasks}", "{tasks}共用 {time}";
    and_unmeasured(count): ", and {count} completed with no measured time",
        "，另有 {count} 个已完成但未计时";
    median_of(tasks, median): "{tasks}, median {median}", "{tasks}，中位数 {median}";
    none_measured(): "No task has been timed yet", "还没有计时的任务";
    throughput(): "Throughput", "速度";
    pace(per_hour, recent):
        "{per_hour:.1} tasks an hour while work was going on, {recent} in the last 24 hours",
        "工作期间每小时完成 {per_hour:.1} 个任务，近 24 小时完成 {recent} 个";
    estimates(): "Estimates", "估时";
    took(tasks, actual, estimated, percent):
        "{tasks} took {actual} against {estimated} estimated ({percent}%)",
        "{tasks}预计 {estimated}，实际用了 {actual}（{percent}%）";
    actual_of(actual, estimated): "{actual} of {estimated}", "{actual} / {estimated}";
    estimated_for(estimated, tasks): "{estimated} estimated for {tasks}", "{tasks}预计 {estimated}";
    forecast(): "Forecast", "预测";
    remaining(): "Time left", "预计还需";
    time_left(time, agents, basis): "about {time} more for {agents}, {basis}",
        "{agents}约需 {time}，{basis}";
    left_for(agents, basis): "For {agents}, {basis}", "以 {agents}计，{basis}";
    guess(): "a guess: no estimates and no measured times", "仅为猜测：没有估时，也没有实际用时";
    uncorrected(): "not yet corrected by measured times", "尚未按实际用时校正";
    rescaled(tasks): "rescaled by {tasks}", "已按 {tasks}的实际用时校正";
    rescaled_to(tasks, percent): "rescaled by {tasks}: given estimates count for {percent}%",
        "已按 {tasks}的实际用时校正，估时按 {percent}% 计";
    served(): "Tokens served", "已提供 token";
    tokens_in(tokens, calls): "about {tokens} in {calls}", "{calls}，约 {tokens} token";

    stalls(): "Holding work up", "卡在哪里";
    blocked_for(time): "blocked for {time}", "已受阻 {time}";
    in_review_for(time): "in review for {time}", "已待审核 {time}";
    overrunning(time, expected): "in progress for {time}, expected {expected}",
        "已用 {time}，预计 {expected}";
    lapsed(time): "in progress for {time}, and its agent has stopped", "已用 {time}，智能体已停止";
    asks(question): ". Asks: {question}", "。提问：{question}";
    bottlenecks(): "Most waited for", "后续任务最多";
    waiting(tasks): "{tasks} waiting", "{tasks}在等它";

    tasks(): "Tasks", "任务";
    no_tasks(): "This workflow has no tasks yet.", "此工作流还没有任务。";
    no_group(): "No group", "未分组";
    id(): "ID", "编号";
    task(): "Task", "任务";
    state(): "Status", "状态";
    estimate(): "Estimate", "估时";
    result(): "Result", "结果";
    decisions(): "Decisions", "关键决策";
    files(): "Files touched", "涉及的文件";
    file(): "File", "文件";
    change(): "Change", "改动";
    created(): "created", "新建";
    modified(): "modified", "修改";

    time_by_type(): "Time by type", "各类型用时";
    time_by_agent(): "Time by agent", "各智能体用时";
    kind(): "Type", "类型";
    agent(): "Agent", "智能体";
    person(): "the user", "用户";
    completed_count(): "Completed", "已完成";
    measured(): "Measured", "已计时";
    median(): "Median", "中位数";
    against_estimate(): "Against estimate", "实际 / 估时";

    graph(): "Graph", "依赖图";
    dependency(): "dependency", "依赖";
    critical_path(): "critical path", "关键路径";
    thick_borders(): "Thick borders mark the critical path.", "粗边框表示关键路径。";
    inferred(): "inferred", "推断";
    subtask(): "subtask", "子任务";
    only_unfinished(shown, count):
        "Too large to draw whole. Shown: the {shown} unfinished of {count} tasks.",
        "计划太大，无法完整绘制。图中是 {count} 个任务中未完成的 {shown} 个。";
    only_groups(count): "Too large to draw whole. Shown: the groups of its {count} tasks.",
        "计划太大，无法完整绘制。图中是 {count} 个任务所在的分组。";
    only_parents(tasks, count):
        "Too large to draw whole. Shown: {tasks} of {count}, each standing for its subtasks too.",
        "计划太大，无法完整绘制。共 {count} 个任务，图中是顶层的 {tasks}，子任务已并入其中。";
    only_linked(shown, count):
        "Too large to draw whole. Shown: the {shown} of {count} tasks that are linked to another.",
        "计划太大，无法完整绘制。图中是 {count} 个任务中与其他任务相连的 {shown} 个。";
    only_linked_unfinished(shown, count):
        "Too large to draw whole. Shown: of {count} tasks, {shown} unfinished ones that are linked.",
        "计划太大，无法完整绘制。图中是 {count} 个任务中未完成且彼此相连的 {shown} 个。";
    only_first(shown, count): "Too large to draw whole. Shown: the first {shown} of {count} tasks.",
        "计划太大，无法完整绘制。图中是 {count} 个任务中的前 {shown} 个。";
    only_first_unfinished(shown, count):
        "Too large to draw whole. Shown: the first {shown} unfinished of {count} tasks.",
        "计划太大，无法完整绘制。图中是 {count} 个任务中未完成的前 {shown} 个。";
    implied_left_out(): "Arrows that a longer path implies are left out.", "已省略可由其他路径推出的箭头。";
    no_graph(tasks): "The graph of {tasks} is too large to draw here. A DOT export has all of it.",
        "{tasks}的依赖图太大，无法在这里绘制。导出为 DOT 可得到完整的图。";

    ready(): "ready", "可开始";
    pending(): "pending", "待办";
    in_progress(): "in progress", "进行中";
    blocked(): "blocked", "受阻";
    in_review(): "in review", "待审核";
    completed(): "completed", "已完成";
    cancelled(): "cancelled", "已取消";
    deferred(): "deferred", "已搁置";

    in_seconds(seconds): "{seconds} s", "{seconds} 秒";
    in_minutes(minutes): "{minutes} min", "{minutes} 分钟";
    in_hours(hours): "{hours} h", "{hours} 小时";
    in_both(hours, minutes): "{hours} h {minutes} min", "{hours} 小时 {minutes} 分";
    date_pattern(): "%-d %b %Y, %H:%M", "%Y年%-m月%-d日 %H:%M";
}

impl Words {
    pub(crate) fn task_count(self, count: u32) -> String {
        self.counted(count.into(), "task", "个任务")
    }

    pub(crate) fn measured_count(self, count: u32) -> String {
        self.counted(count.into(), "measured task", "个任务")
    }

    pub(crate) fn agent_count(self, count: u32) -> String {
        self.counted(count.into(), "agent", "个智能体")
    }

    pub(crate) fn call_count(self, count: u64) -> String {
        self.counted(count, "call", "次调用")
    }

    fn counted(self, count: u64, english: &str, chinese: &str) -> String {
        match self.0 {
            Language::En => format!("{count} {english}{}", if count == 1 { "" } else { "s" }),
            Language::Zh => format!("{count} {chinese}"),
        }
    }

    pub(crate) fn status(self, status: Status) -> String {
        match status {
            Status::Pending => self.pending(),
            Status::InProgress => self.in_progress(),
            Status::Blocked => self.blocked(),
            Status::Review => self.in_review(),
            Status::Completed => self.completed(),
            Status::Cancelled => self.cancelled(),
            Status::Deferred => self.deferred(),
        }
    }

    pub(crate) fn minutes(self, minutes: u32) -> String {
        self.duration(60 * u64::from(minutes))
    }

    pub(crate) fn duration(self, seconds: u64) -> String {
        let minutes = (seconds + 30) / 60;
        match (minutes / 60, minutes % 60) {
            _ if seconds < 60 => self.in_seconds(seconds),
            (0, minutes) => self.in_minutes(minutes),
            (hours, 0) | (hours @ 48.., _) => self.in_hours(hours),
            (hours, minutes) => self.in_both(hours, minutes),
        }
    }
}
