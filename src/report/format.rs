//! The forms that a result can be given in.

use clap::ValueEnum;
use clap::builder::{PossibleValuesParser, TypedValueParser};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, ValueEnum)]
pub enum Format {
    /// For a person to read
    #[default]
    Text,
    /// For a program to read; `plansight schema` describes it
    Json,
    /// One page for a browser, which needs no network
    Html,
    /// FILE:LINE:COLUMN: MESSAGE, which editors can jump to
    Lines,
    /// SARIF 2.1.0, for code scanning
    Sarif,
    /// A comment for a pull request
    Markdown,
    /// The best patch alone, for `git apply` or `patch -p1`
    Diff,
}

impl Format {
    /// Takes text, JSON and these.
    pub fn offering(more: &[Self]) -> impl TypedValueParser<Value = Self> + use<> {
        let offered = [Self::Text, Self::Json].iter().chain(more).filter_map(Self::to_possible_value);
        PossibleValuesParser::new(offered).try_map(|name| Self::from_str(&name, false))
    }
}
