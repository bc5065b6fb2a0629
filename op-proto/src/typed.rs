//! Turns rows of the schema into prost's messages.

/// The struct of one message. It takes a row at a time, since prost's attributes cannot come from
/// another macro.
macro_rules! typed {
    ($message:ident [$([$field:ident $count:ident $ty:expr; $rust:ty; $($prost:tt)*])*]) => {
        #[doc = concat!("TensorFlow's `", stringify!($message), "`.")]
        #[derive(Clone, PartialEq, prost::Message)]
        #[allow(missing_docs, reason = "the fields are TensorFlow's")]
        pub struct $message {
            $(#[prost($($prost)*)] pub $field: $rust,)*
        }

        impl crate::Typed for $message {
            const NAME: &str = stringify!($message);

            fn to_message(&self) -> op_model::Message {
                let fields = [$(
                    crate::fields::$count::write(&self.$field, field_name(stringify!($field)), $ty)
                ),*];
                op_model::Message { fields: crate::fields::join(fields) }
            }

            fn from_message(_message: &op_model::Message) -> Self {
                Self {$(
                    $field: crate::fields::$count::read(_message.get(field_name(stringify!($field)))),
                )*}
            }
        }
    };

    ($message:ident $done:tt $number:tt Dropped $($row:ident)+: $ty:ident $(($inner:ident))?, $($rest:tt)*) => {
        typed!($message $done $($rest)*);
    };
    ($message:ident $done:tt $number:tt $count:ident $field:ident: $ty:ident $(($inner:ident))?, $($rest:tt)*) => {
        typed!(@type $ty $($inner)? ($count $number $field $ty $(($inner))?) $message $done $($rest)*);
    };

    (@type Int32 $($rest:tt)*) => { typed!(@count int32 i32, $($rest)*); };
    (@type Dtype $($rest:tt)*) => { typed!(@count int32 i32, $($rest)*); };
    (@type Int64 $($rest:tt)*) => { typed!(@count int64 i64, $($rest)*); };
    (@type UInt32 $($rest:tt)*) => { typed!(@count uint32 u32, $($rest)*); };
    (@type UInt64 $($rest:tt)*) => { typed!(@count uint64 u64, $($rest)*); };
    (@type Float $($rest:tt)*) => { typed!(@count float f32, $($rest)*); };
    (@type Double $($rest:tt)*) => { typed!(@count double f64, $($rest)*); };
    (@type Bool $($rest:tt)*) => { typed!(@count bool bool, $($rest)*); };
    (@type Text $($rest:tt)*) => { typed!(@count string String, $($rest)*); };
    (@type Bytes $($rest:tt)*) => { typed!(@count bytes Vec<u8>, $($rest)*); };
    (@type Message $inner:ident $($rest:tt)*) => { typed!(@count message $inner, $($rest)*); };

    (@count $kind:ident $rust:ty, (Repeated $($row:tt)*) $($rest:tt)*) => {
        typed!(@add repeated Vec<$rust>, [$kind, repeated] ($($row)*) $($rest)*);
    };
    (@count message $rust:ty, ($count:ident $($row:tt)*) $($rest:tt)*) => {
        typed!(@add boxed Option<Box<$rust>>, [message, optional, boxed] ($($row)*) $($rest)*);
    };
    (@count $kind:ident $rust:ty, (Choice $($row:tt)*) $($rest:tt)*) => {
        typed!(@add optional Option<$rust>, [$kind, optional] ($($row)*) $($rest)*);
    };
    (@count $kind:ident $rust:ty, (Single $($row:tt)*) $($rest:tt)*) => {
        typed!(@add single $rust, [$kind] ($($row)*) $($rest)*);
    };

    (
        @add $count:ident $rust:ty, [$($prost:tt)*] ($number:tt $field:ident $ty:ident $($inner:tt)?)
        $message:ident [$($done:tt)*] $($rest:tt)*
    ) => {
        typed!($message [$($done)* [$field $count ty!($ty $($inner)?); $rust; $($prost)*, tag = $number]] $($rest)*);
    };
}
pub(crate) use typed;
