//! The fixed words of a plan, and the other ways that people, models and other tools write them.

use std::str::FromStr;

use serde::{Deserialize, Serialize};

use super::{Error, Result};

/// An enum that is read from its words and their synonyms. It needs serde's derives in scope.
#[macro_export]
macro_rules! words {
    ($(#[$meta:meta])* $name:ident, $what:literal {
        $($(#[$variant_meta:meta])* $variant:ident = $word:literal | [$($synonym:literal),*],)+
    }) => {
        #[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
        #[cfg_attr(feature = "bindings", derive(specta::Type))]
        #[serde(rename_all = "snake_case")]
        $(#[$meta])*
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

        impl std::str::FromStr for $name {
            type Err = $crate::model::Error;

            fn from_str(written: &str) -> Result<Self, Self::Err> {
                // Stored words are read by the thousand, and need no tidying.
                $(if written == $word {
                    return Ok(Self::$variant);
                })+
                match written.trim().to_lowercase().replace([' ', '-'], "_").as_str() {
                    $($word $(| $synonym)* => Ok(Self::$variant),)+
                    _ => Err(Self::Err::from($crate::model::Invalid::UnknownWord {
                        written: written.to_owned(),
                        what: $what,
                        words: Self::WORDS,
                    })),
                }
            }
        }

        impl std::fmt::Display for $name {
            fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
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
    #[derive(Default)]
    Status, "status" {
        #[default]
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
    pub(crate) fn is_in_flight(self) -> bool {
        matches!(self, Self::InProgress | Self::Blocked | Self::Review)
    }

    /// Not to be done, for now or at all. Open subtasks follow their parent there.
    pub(crate) fn is_set_aside(self) -> bool {
        matches!(self, Self::Cancelled | Self::Deferred)
    }

    pub(crate) fn pauses_subtasks(self) -> bool {
        matches!(self, Self::Blocked | Self::Deferred)
    }
}

/// Graphs and boards show "ready" where a status stands, so it is asked for like one.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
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
