//! Offers the library's options as flags, under their own names and with their own help.

use std::ffi::{OsStr, OsString};

use clap::builder::{PossibleValue, TypedValueParser};
use clap::error::ErrorKind;
use clap::{Arg, ArgAction, ArgMatches, Args, Command, FromArgMatches, ValueHint};
use rastrum::job::{Flag, Flags, Options, Value};

/// A struct of the library's as arguments: all its flags, or only those that choose what a model shows.
pub struct Flagged<T, const MODEL_ONLY: bool = false>(pub T);

pub type ModelFlags = Flagged<Options, true>;

impl<T: Flags, const MODEL_ONLY: bool> Flagged<T, MODEL_ONLY> {
    fn offered() -> impl Iterator<Item = &'static Flag> {
        T::FLAGS.iter().filter(|flag| !MODEL_ONLY || flag.heading == "Model")
    }

    /// Each value that was given, with its field.
    fn values(matches: &ArgMatches) -> impl Iterator<Item = (&'static str, &OsString)> {
        Self::offered().flat_map(|flag| {
            matches.get_many::<OsString>(flag.field).into_iter().flatten().map(|value| (flag.field, value))
        })
    }
}

/// Leaves reading a value to the library, but tells the help and the shells which there are.
#[derive(Clone)]
struct Unparsed(&'static [&'static str]);

impl TypedValueParser for Unparsed {
    type Value = OsString;

    fn parse_ref(&self, _: &Command, _: Option<&Arg>, value: &OsStr) -> Result<OsString, clap::Error> {
        Ok(value.into())
    }

    fn possible_values(&self) -> Option<Box<dyn Iterator<Item = PossibleValue> + '_>> {
        (!self.0.is_empty()).then(|| Box::new(self.0.iter().map(PossibleValue::new)) as _)
    }
}

fn long_name(field: &str) -> String {
    field.replace('_', "-")
}

/// An option of the library's as it is written here.
pub fn spelling(field: &str) -> String {
    format!("--{}", long_name(field))
}

/// Reads the value of one of the command's own flags as the library would.
pub fn value<T: Value>(text: &str) -> Result<T, String> {
    T::from_given(&text.into())
}

fn argument(flag: &Flag) -> Arg {
    let argument = Arg::new(flag.field)
        .long(long_name(flag.field))
        .short((flag.field == "output").then_some('o'))
        .help(flag.spelled_help())
        .help_heading(flag.heading)
        .value_parser(Unparsed(flag.words))
        .action(if flag.repeats { ArgAction::Append } else { ArgAction::Set });
    match flag.placeholder {
        "" => argument
            .value_name("on|off")
            .num_args(0..=1)
            .require_equals(true)
            .default_missing_value("on")
            .hide_possible_values(true),
        "FILE" | "DIR" | "MAP" | "SOURCE" => {
            argument.value_name(flag.placeholder).value_hint(ValueHint::AnyPath)
        }
        _ => {
            // Clap would take -1,0,2 and -y for flags.
            let may_be_negative =
                flag.words.is_empty() || flag.words.iter().any(|word| word.starts_with('-'));
            argument.value_name(flag.placeholder).allow_hyphen_values(may_be_negative)
        }
    }
}

impl<T: Flags, const MODEL_ONLY: bool> Args for Flagged<T, MODEL_ONLY> {
    fn augment_args(command: Command) -> Command {
        command.args(Self::offered().map(argument))
    }

    fn augment_args_for_update(command: Command) -> Command {
        Self::augment_args(command)
    }
}

impl<T: Flags, const MODEL_ONLY: bool> FromArgMatches for Flagged<T, MODEL_ONLY> {
    fn from_arg_matches(matches: &ArgMatches) -> Result<Self, clap::Error> {
        let mut flagged = Self(T::default());
        flagged.update_from_arg_matches(matches)?;
        Ok(flagged)
    }

    fn update_from_arg_matches(&mut self, matches: &ArgMatches) -> Result<(), clap::Error> {
        for (field, value) in Self::values(matches) {
            self.0.set(field, value).map_err(|error| clap::Error::raw(ErrorKind::ValueValidation, error))?;
        }
        Ok(())
    }
}

/// The options, together with the words that they were given in.
#[derive(Clone)]
pub struct Typed {
    pub options: Options,
    pub words: Vec<(&'static str, OsString)>,
}

impl Typed {
    /// Sets an option as if it had been typed.
    pub fn set(&mut self, field: &'static str, word: &str) -> Result<(), rastrum::job::Error> {
        self.words.push((field, word.into()));
        self.options.set(field, word)
    }
}

impl Args for Typed {
    fn augment_args(command: Command) -> Command {
        Flagged::<Options>::augment_args(command)
    }

    fn augment_args_for_update(command: Command) -> Command {
        Self::augment_args(command)
    }
}

impl FromArgMatches for Typed {
    fn from_arg_matches(matches: &ArgMatches) -> Result<Self, clap::Error> {
        let words =
            Flagged::<Options>::values(matches).map(|(field, value)| (field, value.clone())).collect();
        Ok(Self { options: Flagged::<Options>::from_arg_matches(matches)?.0, words })
    }

    fn update_from_arg_matches(&mut self, matches: &ArgMatches) -> Result<(), clap::Error> {
        *self = Self::from_arg_matches(matches)?;
        Ok(())
    }
}
