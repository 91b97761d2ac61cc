//! A `Serialize` struct, declared where it is filled.

use serde_json::{Map, Value};

/// Makes a struct that serialises these fields, in this order.
///
/// - `name: value`, or `name` alone for a variable, is always written.
/// - `name?: value` is left out when it [is empty](IsEmpty).
/// - `..name: value` stands for the fields of `value`, and for none if that is `None`.
#[macro_export]
macro_rules! object {
    (@value $name:ident) => { $name };
    (@value $name:ident $value:expr) => { $value };
    (@[$($name:ident [$($value:expr)?] [$($rule:tt)*] [$($bound:path)?])*]) => {{
        #[allow(non_camel_case_types)]
        mod object {
            #[derive(::serde::Serialize)]
            pub struct Object<$($name $(: $bound)?),*> { $(#[serde($($rule)*)] pub $name: $name),* }
        }
        object::Object { $($name: $crate::object!(@value $name $($value)?)),* }
    }};
    (@[$($read:tt)*] ..$name:ident $(: $value:expr)? $(, $($rest:tt)*)?) => {
        $crate::object!(@[$($read)* $name [$($value)?] [flatten] []] $($($rest)*)?)
    };
    (@[$($read:tt)*] $name:ident ? $(: $value:expr)? $(, $($rest:tt)*)?) => {
        $crate::object!(@[
            $($read)* $name [$($value)?]
            [skip_serializing_if = "::workflow_base::IsEmpty::is_empty"] [$crate::IsEmpty]
        ] $($($rest)*)?)
    };
    (@[$($read:tt)*] $name:ident $(: $value:expr)? $(, $($rest:tt)*)?) => {
        $crate::object!(@[$($read)* $name [$($value)?] [] []] $($($rest)*)?)
    };
    (@$($unread:tt)*) => { compile_error!("A field is `name`, `name?` or `..name`.") };
    ($($fields:tt)*) => { $crate::object!(@[] $($fields)*) };
}

/// `None`, `false`, or a text, list or map with nothing in it.
pub trait IsEmpty {
    fn is_empty(&self) -> bool;
}

macro_rules! empty_when {
    ($([$($generics:tt)*] $type:ty: $test:expr;)*) => {$(
        impl<$($generics)*> IsEmpty for $type {
            fn is_empty(&self) -> bool {
                $test(self)
            }
        }
    )*};
}

empty_when! {
    [T] Option<T>: Option::is_none;
    [T] Vec<T>: Vec::is_empty;
    [] String: String::is_empty;
    [] Map<String, Value>: Map::is_empty;
    [] bool: std::ops::Not::not;
    [T: IsEmpty] &T: T::is_empty;
}
