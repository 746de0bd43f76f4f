//! Plans, compiled from their files.

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::Name;
use crate::hole::Hole;
use crate::normal::{Function, StmtKind};
pub use crate::plans::Plans;
use crate::shape::{Condition, Constraint, Shape, Trace};
use crate::signature::Signature;
use crate::values::Values;

index_vec::define_index_type! { pub struct PlanId = u32; }

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Plan {
    /// The file's name without `.plan.c`.
    pub name: Name,
    pub header: Header,
    /// The function `plan`, then each `variant_*`, then each `except_*`.
    pub forms: Vec<Form>,
    /// Each `bug_*`.
    pub bugs: Vec<Form>,
}

/// The TOML between `/*---` and `---*/` that opens a plan file.
#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Header {
    /// One sentence, with roles in braces.
    pub summary: String,
    pub family: Name,
    /// By parameter name, for all of the file's functions.
    #[serde(default)]
    pub shapes: BTreeMap<Name, Shape>,
    /// What must hold of the inputs.
    #[serde(default)]
    pub requires: Vec<String>,
    /// For a hole, words of which the function or macro that fills it must have one in its name.
    #[serde(default)]
    pub calls: BTreeMap<Name, Vec<String>>,
    /// Words that no function which the plan's loop calls may have in its name.
    #[serde(default)]
    pub avoids: Vec<String>,
    /// Roles that the code must have something for.
    #[serde(default)]
    pub needs: Vec<Name>,
    /// Roles that must be played by different things, none a part of another.
    #[serde(default)]
    pub different: Vec<Name>,
    /// The plan is its loop's main work, and no aside in a loop that is about something else.
    #[serde(default)]
    pub mainly: bool,
    /// What the plan's loop walks over is text.
    #[serde(default)]
    pub characters: bool,
    /// Each is a [`Constraint`].
    #[serde(default)]
    pub constants: Vec<String>,
    /// What must hold of an array afterwards, where more than one outcome is right.
    pub ensures: Option<String>,
    /// What must agree besides the results.
    pub trace: Option<Trace>,
    /// It is the same plan with the order of the elements reversed, as a descending sort is a sort.
    #[serde(default)]
    pub either_order: bool,
    /// Little else gives its results, so code that gives them is the plan even if it does more, or has branches that
    /// no generated input takes. Much code can be made to copy an array; next to none sorts one by chance.
    #[serde(default)]
    pub distinctive: bool,
    /// Plans that are steps of this one.
    #[serde(default)]
    pub uses: Vec<Name>,
    /// More general plans, which are not reported for code that is this one.
    #[serde(default)]
    pub specialises: Vec<Name>,
    /// The standard function that does the same job.
    pub libc: Option<Name>,
    /// The plan's loop does nothing else: one that also changes other data is not this plan.
    #[serde(default)]
    pub alone: bool,
    /// It says how code runs and not what it achieves, so a loop with only this plan is not explained.
    #[serde(default)]
    pub trivial: bool,
}

/// One function of a plan file.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Form {
    /// The comment above it. A variant's replaces the summary if it names a role; a bug's says what is wrong.
    pub comment: String,
    pub function: Function,
    pub values: Values,
    pub signature: Signature,
}

/// A plan, and the index of one of its forms.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct FormId {
    pub plan: PlanId,
    pub form: u16,
}

/// What plays a sequence that is read and not stored, so that the code has no name for it.
pub const INPUT: &str = "the input";

/// Starts the code for a sequence that has no name of its own, and is shown by one of its items: `each p->key`.
pub const EACH: &str = "each ";

/// Calls to functions with this prefix are holes, which stand for any expression of their arguments.
pub const HOLE_PREFIX: &str = "any_";

/// Code that has the structure of a form with this prefix is not the plan, whatever other form it matches.
pub const EXCEPTION_PREFIX: &str = "except_";

impl Header {
    /// Says what is wrong with the first shape or condition that cannot be understood.
    pub fn validate(&self) -> Result<(), String> {
        self.shapes.values().try_for_each(|shape| shape.layout().map(drop))?;
        if let Some(text) = self.constants.iter().find(|it| Constraint::parse(it).is_none()) {
            return Err(format!("`{text}` is none of `role`, `!role` and a comparison such as `factor != 10`"));
        }
        self.requires.iter().chain(&self.ensures).try_for_each(|condition| Condition::parse(condition).map(drop))
    }

    /// Inputs can be generated for a function of the plan file, and it has no holes.
    pub fn can_run(&self, function: &Function) -> bool {
        let mut parameters = function.parameters.iter().map(|&var| &function.variables[var]);
        let is_hole = |callee| function.callee_name(callee).is_some_and(|name| name.starts_with(HOLE_PREFIX));
        !function.name.starts_with(EXCEPTION_PREFIX)
            && parameters.all(|it| it.ty.is_integer() || it.ty.is_float() || self.shapes.contains_key(&it.name))
            && !function.statements.iter().any(|it| matches!(it.kind, StmtKind::Call { callee, .. } if is_hole(callee)))
    }
}

impl Plan {
    /// The form leaves what it computes or tests open, so a match says less than that of a form without holes.
    pub fn is_general(&self, form: u16) -> bool {
        let values = &self.forms[usize::from(form)].values;
        let is_optional = |hole| {
            values.operands(hole).is_empty() && values.terms.indices().any(|it| values.as_test_hole(it) == Some(hole))
        };
        self.header.trivial
            || values
                .terms
                .indices()
                .any(|it| values.hole(it).is_some_and(|kind| kind != Hole::Use) && !is_optional(it))
    }

    pub fn is_exception(&self, form: u16) -> bool {
        self.forms[usize::from(form)].function.name.starts_with(EXCEPTION_PREFIX)
    }

    /// The form can be matched by behaviour.
    pub fn is_runnable(&self, form: u16) -> bool {
        self.header.can_run(&self.forms[usize::from(form)].function)
    }

    /// What is said of one form, with roles in braces.
    pub fn template(&self, form: u16) -> &str {
        let comment = &self.forms[usize::from(form)].comment;
        if comment.contains('{') { comment } else { &self.header.summary }
    }

    /// The sentence for a match of one form, with the code's own names in place of the roles.
    pub fn sentence(&self, form: u16, roles: &[(Name, String)]) -> String {
        let mut pieces = self.template(form).split('{');
        let mut sentence = pieces.next().unwrap_or_default().to_owned();
        for piece in pieces {
            let (role, rest) = piece.split_once('}').unwrap_or((piece, ""));
            match roles.iter().find(|(name, _)| name == role) {
                Some((_, code)) if code == INPUT => {
                    if sentence.ends_with("each of ") {
                        sentence.insert_str(sentence.len() - "of ".len(), "item ");
                    }
                    sentence += &format!("{code}{rest}");
                }
                Some((_, code)) if code.starts_with(EACH) => {
                    // "The largest of each `x`" reads better as "the largest `x`".
                    match ["each of ", "any of ", "those of ", "many of ", "est of "]
                        .iter()
                        .any(|it| sentence.ends_with(it))
                    {
                        true => sentence.truncate(sentence.len() - "of ".len()),
                        false => sentence += EACH,
                    }
                    sentence += &format!("`{}`{rest}", &code[EACH.len()..]);
                }
                Some((_, code)) => sentence += &format!("`{code}`{rest}"),
                None => sentence += &format!("the {}{rest}", role.replace('_', " ")),
            }
        }
        sentence
    }
}
