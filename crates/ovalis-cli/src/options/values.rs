//! Parsers for options whose values are names.

use std::ffi::OsStr;

use clap::builder::{PossibleValue, TypedValueParser};
use clap::{Arg, Command, Error};
use ovalis::Hash;

/// The parser of `--hash`, which takes any common spelling.
pub fn hash(name: &str) -> Result<Hash, String> {
    let names: Vec<_> = Hash::ALL.iter().map(|hash| hash.name()).collect();
    name.parse().map_err(|_| format!("the hash functions are {}", names.join(", ")))
}

/// A parser for the names in a table, however they are spelt. Help and completions list them.
pub fn one_of<T>(table: &'static [(&'static str, T)]) -> OneOf<T> {
    OneOf(table)
}

#[derive(Clone)]
pub struct OneOf<T: 'static>(&'static [(&'static str, T)]);

impl<T: Copy + Send + Sync> TypedValueParser for OneOf<T> {
    type Value = T;

    fn parse_ref(&self, command: &Command, arg: Option<&Arg>, value: &OsStr) -> Result<T, Error> {
        let table = self.0;
        let find = move |wanted: &str| {
            let found = table.iter().find(|(name, _)| ovalis_names::same(name, wanted));
            let names: Vec<_> = table.iter().map(|&(name, _)| name).collect();
            found.map(|&(_, value)| value).ok_or(format!("choose from {}", names.join(", ")))
        };
        find.parse_ref(command, arg, value)
    }

    fn possible_values(&self) -> Option<Box<dyn Iterator<Item = PossibleValue> + '_>> {
        Some(Box::new(self.0.iter().map(|&(name, _)| name.into())))
    }
}
