//! The fixed words of a plan, and the other ways that people, models and other tools write them.

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};
use workflow_base::wording::quote;

use crate::{Cause, Error, Result};

macro_rules! words {
    ($(#[$meta:meta])* $name:ident, $what:literal {
        $($(#[$variant_meta:meta])* $variant:ident = $word:literal | [$($synonym:literal),*],)+
    }) => {
        $(#[$meta])*
        #[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
        #[cfg_attr(feature = "bindings", derive(specta::Type))]
        #[serde(rename_all = "snake_case")]
        pub enum $name {
            $($(#[$variant_meta])* $variant,)+
        }

        impl $name {
            pub const WORDS: &[&str] = &[$($word),+];

            pub fn as_str(self) -> &'static str {
                match self {
                    $(Self::$variant => $word,)+
                }
            }
        }

        impl FromStr for $name {
            type Err = Error;

            fn from_str(written: &str) -> Result<Self> {
                // Stored words are read by the thousand, and need no tidying.
                $(if written == $word {
                    return Ok(Self::$variant);
                })+
                match written.trim().to_lowercase().replace([' ', '-'], "_").as_str() {
                    $($word $(| $synonym)* => Ok(Self::$variant),)+
                    _ => Err(Error::invalid(format!(
                        "{} is not a {}. Use one of: {}.",
                        quote(written),
                        $what,
                        Self::WORDS.join(", ")
                    ))),
                }
            }
        }

        impl fmt::Display for $name {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                f.write_str(self.as_str())
            }
        }
    };
}

words! {
    #[derive(Default)]
    Priority, "priority" {
        Low = "low" | ["p3", "p4", "3", "4", "minor", "lowest", "trivial", "低", "最低", "低优先级"],
        #[default]
        Medium = "medium" | ["p2", "2", "normal", "med", "mid", "中", "中等", "普通", "一般", "中优先级"],
        High = "high" | ["p1", "1", "major", "important", "高", "重要", "高优先级"],
        Critical = "critical" | ["p0", "0", "urgent", "highest", "blocker", "紧急", "最高", "严重", "关键"],
    }
}

words! {
    Status, "status" {
        Pending = "pending" | ["todo", "to_do", "open", "new", "backlog", "not_started", "待办", "待处理", "待處理", "未开始", "待开始", "待执行", "未完成", "planned", "not_done", "incomplete"],
        InProgress = "in_progress" | ["inprogress", "doing", "started", "wip", "active", "进行中", "处理中", "执行中", "進行中", "开发中", "working_on_it"],
        Blocked = "blocked" | ["on_hold", "paused", "暂停", "已暂停", "挂起", "阻塞", "已阻塞", "受阻", "被阻擋", "被阻挡", "stuck"],
        Review = "review" | ["in_review", "needs_review", "待审核", "审核中", "待评审", "待验收", "验收中"],
        Completed = "completed" | ["done", "complete", "finished", "closed", "resolved", "已完成", "完成", "已关闭", "已解决"],
        Cancelled = "cancelled" | ["canceled", "dropped", "skipped", "wontfix", "won't_do", "won't_fix", "wont_do", "wont_fix", "abandoned", "已取消", "取消", "duplicate"],
        Deferred = "deferred" | ["defer", "parked", "postponed", "later", "someday", "icebox", "搁置", "已搁置", "推迟", "已推迟", "暂缓"],
    }
}

words! {
    #[derive(Default)]
    Granularity, "granularity" {
        Coarse = "coarse" | ["large", "粗", "粗粒度"],
        #[default]
        Medium = "medium" | ["normal", "中", "中等", "中粒度"],
        Fine = "fine" | ["small", "detailed", "细", "细粒度"],
    }
}

words! {
    WorkflowFilter, "workflow status" {
        Active = "active" | ["open", "in_progress", "pending", "todo", "进行中", "活跃"],
        Completed = "completed" | ["done", "complete", "finished", "closed", "已完成", "完成"],
        Archived = "archived" | ["deleted", "已归档", "归档"],
        All = "all" | ["any", "全部", "所有"],
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "bindings", derive(specta::Type))]
#[serde(rename_all = "snake_case")]
pub enum WorkflowStatus {
    Active,
    Completed,
    Archived,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum GroupStatus {
    Pending,
    InProgress,
    Completed,
}

impl Priority {
    /// 1 to 4, higher first. 0 is left for finished tasks.
    pub(crate) fn rank(self) -> u8 {
        self as u8 + 1
    }

    pub(crate) fn from_rank(rank: u8) -> Option<Self> {
        [Self::Low, Self::Medium, Self::High, Self::Critical].into_iter().find(|p| p.rank() == rank)
    }
}

impl Status {
    /// A finished task no longer holds up those that wait for it.
    pub fn is_finished(self) -> bool {
        matches!(self, Self::Completed | Self::Cancelled)
    }

    /// Started, and not finished.
    pub fn is_in_flight(self) -> bool {
        matches!(self, Self::InProgress | Self::Blocked | Self::Review)
    }

    /// Not to be done, for now or at all. Open subtasks follow their parent there.
    pub(crate) fn is_set_aside(self) -> bool {
        matches!(self, Self::Cancelled | Self::Deferred)
    }

    pub(crate) fn holds_up_subtasks(self) -> bool {
        matches!(self, Self::Blocked | Self::Deferred)
    }
}

/// Graphs and boards show "ready" where a status stands, so it is asked for like one.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum TaskFilter {
    Status(Status),
    Ready,
}

impl TaskFilter {
    pub fn as_str(self) -> &'static str {
        match self {
            Self::Status(status) => status.as_str(),
            Self::Ready => "ready",
        }
    }
}

impl FromStr for TaskFilter {
    type Err = Error;

    fn from_str(written: &str) -> Result<Self> {
        match written.trim().to_lowercase().as_str() {
            "ready" | "可开始" | "就绪" => Ok(Self::Ready),
            _ => written.parse().map(Self::Status),
        }
    }
}

const LONGEST_ESTIMATE_MINUTES: f64 = 1_000_000.0;

/// Reads an estimate such as `45`, `2h`, `1h 30m`, `1.5 hours` or `2小时`. A day is 8 hours,
/// a week is 5 days, and a range counts as its upper end.
pub fn parse_minutes(written: &str) -> Result<u32> {
    sum_minutes(written)
        .filter(|minutes| *minutes <= LONGEST_ESTIMATE_MINUTES)
        .map(|minutes| minutes.round() as u32)
        .ok_or_else(|| {
            Error::invalid(format!(
                "{} is not an estimate. Give minutes from 0 to {LONGEST_ESTIMATE_MINUTES}, \
                 such as 45, or a time such as \"2h\".",
                quote(written)
            ))
            .because(Cause::NotAnEstimate)
        })
}

fn sum_minutes(written: &str) -> Option<f64> {
    let text = written.to_lowercase().replace("个半小时", ".5h").replace("半小时", "30m");
    let text = text.replace("天半", ".5d").replace("半天", "4h").replace("half a day", "4h");
    // MS Project marks a guess as `2 days?`.
    let text = text.trim().trim_start_matches(['~', '约', ' ']).trim_end_matches('?');
    let is_digit = |c: char| c.is_ascii_digit() || c == '.';
    let mut rest = match text.split_once(['-', '–', '~']) {
        Some((low, high)) if low.starts_with(is_digit) => high.trim(),
        _ => text,
    };
    let mut total = None;
    while !rest.is_empty() {
        let (number, tail) = rest.split_at(rest.find(|c| !is_digit(c)).unwrap_or(rest.len()));
        let (unit, tail) = tail.split_at(tail.find(is_digit).unwrap_or(tail.len()));
        let minutes = match unit.trim() {
            "" if tail.is_empty() => 1.0,
            "m" | "min" | "mins" | "minute" | "minutes" | "分" | "分钟" => 1.0,
            "h" | "hr" | "hrs" | "hour" | "hours" | "时" | "小时" | "个小时" => 60.0,
            "d" | "day" | "days" | "天" => 480.0,
            "w" | "wk" | "wks" | "week" | "weeks" | "周" => 2400.0,
            _ => return None,
        };
        *total.get_or_insert(0.0) += number.parse::<f64>().ok()? * minutes;
        rest = tail;
    }
    total
}
