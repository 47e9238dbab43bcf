//! Structs whose fields can be listed, and set by name.

use std::ffi::OsStr;

use rastrum_io::OptionName;

use super::given::Given;
use super::values::Value;
use crate::Error;

/// What a front end needs to offer a field as a flag.
#[derive(Clone, Copy, Debug)]
pub struct Flag {
    /// The name of the field.
    pub field: &'static str,
    /// The group that it is listed in.
    pub heading: &'static str,
    /// What stands for its value in the help. It is empty for a switch, which alone means `on`.
    pub placeholder: &'static str,
    /// The field's documentation, in which other options stand between backticks.
    pub help: &'static str,
    /// Every value, if there are only a few.
    pub words: &'static [&'static str],
    /// Whether it collects its values. If not, the last one counts.
    pub repeats: bool,
}

impl Flag {
    /// The help, with the options that it names spelled as in messages.
    pub fn spelled_help(&self) -> String {
        let spelled = |(index, part): (usize, &str)| match index % 2 {
            0 => part.into(),
            _ => OptionName(part).to_string(),
        };
        self.help.split('`').enumerate().map(spelled).collect()
    }
}

/// A struct with one field for each flag.
pub trait Flags: Default {
    /// The flags, in the order of the help.
    const FLAGS: &[Flag];

    /// Sets a field by its name, in which hyphens and underscores are the same.
    fn give(&mut self, name: &str, given: &Given) -> Result<(), Error>;

    /// Takes back what a field was given, by the field's own name.
    fn unset(&mut self, field: &str);

    /// Sets a field as [`give`](Self::give) does, to a value that is written as text.
    fn set(&mut self, name: &str, value: impl AsRef<OsStr>) -> Result<(), Error> {
        self.give(name, &Given::Text(value.as_ref().into()))
    }
}

/// Where a flag's values go.
pub trait Field {
    const REPEATS: bool;
    type Value: Value;

    fn put(&mut self, value: Self::Value);

    fn take(&mut self, name: &str, given: &Given) -> Result<(), Error> {
        self.put(Self::Value::named(OptionName(name), given)?);
        Ok(())
    }
}

impl<T: Value> Field for Option<T> {
    const REPEATS: bool = false;
    type Value = T;

    fn put(&mut self, value: T) {
        *self = Some(value);
    }
}

impl<T: Value> Field for Vec<T> {
    const REPEATS: bool = true;
    type Value = T;

    fn put(&mut self, value: T) {
        self.push(value);
    }
}

/// Declares a struct and its [`Flags`] from one list: `"Heading" { field: Type = "PLACEHOLDER", }`.
macro_rules! flags {
    (
        $(#[$attribute:meta])*
        pub struct $name:ident {
            $($heading:literal { $($(#[doc = $help:literal])+ $field:ident: $type:ty = $placeholder:literal,)+ })+
        }
    ) => {
        $(#[$attribute])*
        #[derive(Clone, Debug, Default)]
        pub struct $name {
            $($($(#[doc = $help])+ pub $field: $type,)+)+
        }

        impl $crate::Flags for $name {
            const FLAGS: &[$crate::Flag] = &[$($($crate::Flag {
                field: stringify!($field),
                heading: $heading,
                placeholder: $placeholder,
                help: concat!($($help),+).trim_ascii(),
                words: <<$type as $crate::options::Field>::Value as $crate::Value>::WORDS,
                repeats: <$type as $crate::options::Field>::REPEATS,
            },)+)+];

            fn give(&mut self, name: &str, given: &$crate::Given) -> Result<(), $crate::Error> {
                match name.replace('-', "_").as_str() {
                    $($(stringify!($field) => $crate::options::Field::take(&mut self.$field, stringify!($field), given),)+)+
                    _ => Err($crate::Error::usage(format_args!("there is no option \"{name}\""))),
                }
            }

            fn unset(&mut self, field: &str) {
                match field {
                    $($(stringify!($field) => self.$field = Default::default(),)+)+
                    _ => {}
                }
            }
        }
    };
}
pub(crate) use flags;
