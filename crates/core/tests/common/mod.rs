//! What the tests of the rules and of the store both use.

use workflow_core::model::TaskId;

/// The error of a call that must fail with a cause of this pattern.
macro_rules! refused {
    ($result:expr, $class:ident::$($pattern:tt)+) => {{
        use workflow_core::model::{$class, Cause};
        let error = $result.map(drop).unwrap_err();
        let fits = matches!(error.cause(), Cause::$class(it) if matches!(it, $class::$($pattern)+));
        assert!(fits, "{error:?}");
        error
    }};
}

pub fn id(number: u32) -> TaskId {
    TaskId::parse(&number.to_string()).unwrap()
}

pub fn ids<const N: usize>(numbers: [u32; N]) -> Vec<TaskId> {
    numbers.map(id).into()
}
