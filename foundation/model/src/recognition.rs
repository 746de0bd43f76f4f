//! The facts that lead from a chunk to its plan.

use plansight_blackboard::{Board, Fact, Id};

use crate::Name;
use crate::chunk::Chunk;
use crate::normal::{Function, StmtId};
use crate::plan::FormId;
use crate::signature::Signature;

/// A chunk's signature.
#[derive(Debug)]
pub struct Signed {
    pub chunk: Id<Chunk>,
    pub signature: Signature,
}

/// Plans that a chunk may be, closest first.
#[derive(Debug)]
pub struct Candidates {
    pub chunk: Id<Chunk>,
    pub signed: Id<Signed>,
    /// How far the query had been relaxed; 0 is the strictest.
    pub relaxation: u8,
    pub forms: Vec<Candidate>,
    /// What looser queries would add, each with its relaxation, strictest first.
    pub looser: Vec<(u8, FormId)>,
    /// A plan of a stricter query has fitted some of the chunk.
    pub has_plan: bool,
}

#[derive(Clone, Debug)]
pub struct Candidate {
    pub form: FormId,
    pub name: Name,
    /// From 0 to 1.
    pub closeness: f32,
}

/// Failure: no candidate accounts for all of the chunk, so another plan may fit it, or fit it better.
#[derive(Debug)]
pub struct Rejected {
    pub candidates: Id<Candidates>,
    /// A plan that is not general (see `Plan::is_general`) has fitted some of it, now or earlier.
    pub has_plan: bool,
}

/// Failure: every query has been tried, and no plan but a general one (see `Plan::is_general`) fits by structure.
#[derive(Debug)]
pub struct NoPlanFits {
    pub chunk: Id<Chunk>,
    /// The closest plans, closest first, which the chunk may yet be in a spelling that nobody foresaw.
    pub nearest: Vec<Candidate>,
}

/// Why a candidate was turned down. Posted only when an explanation is wanted.
#[derive(Debug)]
pub struct Mismatch {
    pub chunk: Id<Chunk>,
    pub candidate: Candidate,
    /// A clause: "nothing in the loop updates a variable as the plan updates `best`".
    pub reason: String,
}

/// A plan, found in the code.
#[derive(Clone, Debug)]
pub struct Instance {
    pub chunk: Id<Chunk>,
    pub form: FormId,
    pub name: Name,
    /// The statements that carry it out, in order. They may lie outside the chunk where it builds on other chunks.
    pub statements: Vec<StmtId>,
    /// The plan's roles, each with the code that plays it.
    pub roles: Vec<(Name, String)>,
    pub proof: Proof,
}

impl Instance {
    /// Its first loop or, with no loop, its last work.
    pub fn main_statement(&self, function: &Function) -> Option<StmtId> {
        self.statements.iter().copied().find(|&it| function.is_loop(it)).or_else(|| self.last_work(function))
    }

    pub fn last_work(&self, function: &Function) -> Option<StmtId> {
        self.statements.iter().copied().rfind(|&statement| function.is_work(statement))
    }

    /// An exception of its plan has its main statement.
    pub fn is_exempt(&self, board: &Board, function: &Function) -> bool {
        board.all::<Exempt>().any(|(_, Exempt(exception))| {
            exception.form.plan == self.form.plan
                && self.main_statement(function).is_some_and(|main| exception.statements.contains(&main))
        })
    }
}

/// A match of a plan's `except_*` form: these statements are not that plan.
#[derive(Debug)]
pub struct Exempt(pub Instance);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Proof {
    /// The dependences are the plan's. Where it is not `exact`, a bound, a start or a comparison differs.
    Structure { exact: bool },
    /// It did what the plan does on this many generated inputs.
    Behaviour { inputs: u32 },
}

/// The closest few.
fn list(candidates: &[Candidate]) -> String {
    let (named, rest) = candidates.split_at(candidates.len().min(8));
    let named = named.iter().map(|it| format!("{} {:.2}", it.name, it.closeness));
    named.chain((!rest.is_empty()).then(|| format!("and {} more", rest.len()))).collect::<Vec<_>>().join(", ")
}

impl Fact for Signed {
    fn describe(&self, _: &Board) -> String {
        format!("signature {}", self.signature)
    }
}

impl Fact for Candidates {
    fn describe(&self, _: &Board) -> String {
        format!("candidates at relaxation {}: {}", self.relaxation, list(&self.forms))
    }
}

impl Fact for Rejected {
    fn describe(&self, _: &Board) -> String {
        "no candidate settles it".into()
    }
}

impl Fact for NoPlanFits {
    fn describe(&self, _: &Board) -> String {
        if self.nearest.is_empty() {
            "no plan fits".into()
        } else {
            format!("no plan fits; nearest: {}", list(&self.nearest))
        }
    }
}

impl Fact for Mismatch {
    fn describe(&self, _: &Board) -> String {
        format!("not {}: {}", self.candidate.name, self.reason)
    }
}

impl Fact for Exempt {
    fn describe(&self, _: &Board) -> String {
        format!("not {}: it is one of the plan's exceptions", self.0.name)
    }
}

impl Fact for Instance {
    fn describe(&self, _: &Board) -> String {
        let roles: Vec<_> = self.roles.iter().map(|(role, code)| format!("{role} = {code}")).collect();
        let proof = match self.proof {
            Proof::Structure { exact: true } => "its dependences are the plan's".into(),
            Proof::Structure { exact: false } => "its dependences are the plan's, but for a bound or a start".into(),
            Proof::Behaviour { inputs } => format!("it did what the plan does on {inputs} generated inputs"),
        };
        format!("{} ({}): {proof}", self.name, roles.join(", "))
    }
}
