//! Puts many mutants into one program, which is told at run time which to be.

use plansight_model::source::{SourceFile, Span};

use crate::mutants::{Host, Role};
use crate::{Edit, one_line};

/// Chooses no mutant, and has each pure condition try all of its own.
pub const SURVEY: u32 = u32::MAX;

/// C for the memory that steers a program with mutants, as `unsigned` lvalues.
pub struct Switchboard<'a> {
    /// The number of the mutant to be, or 0 for none, or [`SURVEY`].
    pub choice: &'a str,
    /// An array with an element for each number. A survey sets those of the mutants that ever differ from the original.
    pub marks: &'a str,
}

impl Host {
    /// The edits that add its mutants, numbered from `first`. The original text stays where it is.
    pub fn schema(&self, file: &SourceFile, first: u32, board: &Switchboard) -> Vec<Edit> {
        let is_chosen = format!("{}-{first}u<{}u", board.choice, self.mutants.len());
        let numbered = self.mutants.iter().zip(first..);
        let texts: Vec<_> = numbered.filter_map(|(it, number)| Some((number, self.text(file, Some(it))?))).collect();
        board.switch(file, (self.span, &self.role), is_chosen, &texts).into()
    }
}

impl Switchboard<'_> {
    /// The edits before and after a span that put one of some numbered texts in its place while `is_chosen` holds. The
    /// numbers of a pure condition must have no gaps.
    pub fn switch(
        &self,
        file: &SourceFile,
        (span, role): (Span, &Role),
        is_chosen: String,
        texts: &[(u32, String)],
    ) -> [Edit; 2] {
        let Self { choice, marks } = self;
        let each =
            |form: &dyn Fn(u32, &str) -> String| -> String { texts.iter().map(|it| form(it.0, &it.1)).collect() };
        let (before, after) = match role {
            // A `switch` here would catch a mutant's `break`.
            Role::Statement => {
                let branches = each(&|number, text| format!("if({choice}=={number}){{{text}}}"));
                if span.range().is_empty() {
                    (format!(" if({is_chosen}&&__extension__({{{branches}0;}})){{}}else "), String::new())
                } else {
                    (format!(" if({is_chosen}){{{branches}}}else "), String::new())
                }
            }
            Role::Sequel => {
                let branches = each(&|number, text| format!("if({choice}=={number}){{{text}}}"));
                (format!(" if({is_chosen}){{{branches}}}"), String::new())
            }
            Role::Effect => {
                (each(&|number, text| format!("{choice}=={number}?(void)({text}):")) + "(void)(", ")".into())
            }
            Role::Initialiser(name) => {
                (each(&|number, text| format!("{choice}=={number}?(__typeof__({name}))({text}):")) + "(", ")".into())
            }
            Role::Condition { is_pure } => {
                let cases = each(&|number, text| format!("case {number}:plansight_v=!!({text});break;"));
                let (is_entered, body) = if *is_pure {
                    let original = one_line(&file.bytes[span.range()]).unwrap_or_default();
                    let (first, last) = (texts.first().map_or(0, |it| it.0), texts.last().map_or(0, |it| it.0));
                    // A mutant leaves the loop in its first turn. A survey takes a turn for each, and gives the
                    // original.
                    let body = format!(
                        "unsigned plansight_m={choice};int plansight_o=0;\
                         if(plansight_m=={SURVEY}u)plansight_m={first},plansight_o=!!({original});\
                         do{{switch(plansight_m){{{cases}}}if({choice}!={SURVEY}u)break;\
                         {marks}[plansight_m]|=plansight_v!=plansight_o;plansight_v=plansight_o;\
                         }}while(++plansight_m<={last});"
                    );
                    (format!("{is_chosen}||{choice}=={SURVEY}u"), body)
                } else {
                    (is_chosen, format!("switch({choice}){{{cases}}}"))
                };
                (format!("{is_entered}?__extension__({{int plansight_v=0;{body}plansight_v;}}):!!("), ")".into())
            }
        };
        [Edit::insertion(span.start, before), Edit::insertion(span.end, after)]
    }
}
