//! Finds an input on which an edit matters, and puts what happens into words.

use plansight_interpreter::open::{Ending, Fact, Run};
use plansight_interpreter::oracle::{Counterexample, Oracle, Outcome, Stage};
use plansight_interpreter::run::{Fault, Halt};
use plansight_interpreter::subject::{Region, Scene, Subject, Surroundings};
use plansight_model::Name;
use plansight_model::near_miss::Witness;
use plansight_model::normal::{Function, StmtId};
use plansight_model::source::Span;

use crate::version::Version;

/// The search ends once it has this many to choose the plainest from.
const ENOUGH: usize = 12;
const MOST_INPUTS: usize = 8;
const MOST_EFFECTS: usize = 2;

/// The plainest drawn input on which the edited code runs well, and the code as written does something else.
pub(crate) fn drawn(version: Version, written: &Scene, edited: &Scene, expected: Option<Fault>) -> Option<Witness> {
    let mut found = Vec::new();
    for seed in 0..Run::LARGE_SEEDS {
        let right = Run::new(edited, seed);
        if right.ending == Ending::Done && !right.overflowed && right.stray().is_none() {
            // Starting from the first element is no cure where there is none.
            let mut loops = edited.statements().filter(|&it| edited.function.is_loop(it)).peekable();
            let is_empty = loops.peek().is_some() && loops.all(|it| right.tally(it).rounds == 0);
            let wrong = Run::new(written, seed);
            let is_aside = matches!(wrong.ending, Ending::Halted(Halt { fault: Fault::NullPointer, .. }))
                && expected.is_some_and(|it| it != Fault::NullPointer);
            let difference = compare(version, &wrong, &right).filter(|it| !is_aside && (it.1 || expected.is_none()));
            found.extend(
                difference
                    .filter(|(_, faults)| *faults || !is_empty)
                    .map(|(witness, faults)| (witness, faults, is_empty)),
            );
        }
        if found.len() >= ENOUGH || right.is_fixed() {
            break;
        }
    }
    let oddness = |(witness, faults, is_empty): &(Witness, bool, bool)| {
        let is_odd = witness.input.contains("= -") || witness.should.is_empty();
        (*is_empty, is_odd, !*faults, witness.input.len() + witness.happens.len())
    };
    let (witness, ..) = found.into_iter().min_by_key(oddness)?;
    Some(if witness.should.is_empty() {
        Witness { should: "it should end normally".into(), ..witness }
    } else {
        witness
    })
}

/// With whether the code as written faults.
fn compare(version: Version, wrong: &Run, right: &Run) -> Option<(Witness, bool)> {
    let wanted = right.effects();
    let fault = match (wrong.ending, wrong.stray()) {
        (Ending::Missed, _) => return None,
        (Ending::Halted(halt), _) if !halt.fault.is_error() => return None,
        (Ending::Halted(halt @ Halt { fault: Fault::OutOfFuel, .. }), None) => Some(halted(version, halt)),
        (_, Some(stray)) => {
            let (array, line) =
                (wrong.array_name(&stray), version.file.line(version.function.statements[stray.at].span.start));
            let limit = match stray.length.filter(|_| stray.index >= 0) {
                Some(1) => "which has 1 element".into(),
                Some(length) => format!("which has {length} elements"),
                None => "which starts at 0".into(),
            };
            Some(format!("line {line} uses `{array}[{}]`, outside `{array}`, {limit}", stray.index))
        }
        (Ending::Halted(halt), None) => Some(halted(version, halt)),
        (Ending::Done, None) => None,
    };
    let mut inputs = right.inputs();
    for input in wrong.inputs().into_iter().filter(|_| fault.is_none()) {
        match inputs.iter_mut().find(|it| it.name == input.name) {
            Some(known) if known.value.len() < input.value.len() => *known = input,
            Some(_) => {}
            None => inputs.push(input),
        }
    }
    let more = if inputs.len() > MOST_INPUTS { ", ..." } else { "" };
    let input =
        inputs.iter().take(MOST_INPUTS).map(|it| format!("{} = {}", it.name, it.value)).collect::<Vec<_>>().join(", ")
            + more;

    let faults = fault.is_some();
    let (happens, should) = match fault {
        Some(fault) => (
            fault,
            wanted
                .iter()
                .take(MOST_EFFECTS)
                .map(|it| clause(&it.name, Some(&it.value), true))
                .collect::<Vec<_>>()
                .join(" and "),
        ),
        None => {
            let found = wrong.effects();
            let value = |among: &[Fact], name: &str| among.iter().find(|it| it.name == name).map(|it| it.value.clone());
            let name =
                wanted.iter().chain(&found).map(|it| &it.name).find(|it| value(&found, it) != value(&wanted, it))?;
            (clause(name, value(&found, name).as_deref(), false), clause(name, value(&wanted, name).as_deref(), true))
        }
    };
    Some((Witness { input, happens, should }, faults))
}

fn halted(version: Version, Halt { fault, at }: Halt) -> String {
    let line = version.file.line(version.function.statements[at].span.start);
    format!("{}line {line} {fault}", if fault == Fault::OutOfFuel { "the loop at " } else { "" })
}

/// What one effect is or, if it is `wanted`, should be.
fn clause(name: &str, value: Option<&str>, wanted: bool) -> String {
    let choose = |is: &'static str, should: &'static str| if wanted { should } else { is };
    match (name, value) {
        (Fact::RETURNED, Some(value)) => format!("it {} {value}", choose("returns", "should return")),
        (Fact::RETURNED, None) => format!("it {} here", choose("does not return", "should not return")),
        (Fact::CALLS, Some(calls)) => format!("it {} {calls}", choose("calls", "should call")),
        (Fact::CALLS, None) => format!("it {} nothing", choose("calls", "should call")),
        (_, Some(value)) => format!("`{name}` {} {value}", choose("becomes", "should become")),
        (_, None) => format!("`{name}` {} as it was", choose("stays", "should stay")),
    }
}

/// The outermost loop in a span with the code around it, or with no loop the whole function.
pub(crate) fn subjects(function: &Function, span: Span) -> impl Iterator<Item = Subject<'_>> {
    let is_wanted = |&id: &StmtId| function.is_loop(id) && span.contains(function.statements[id].span);
    let regions = match function.statements.indices().find(is_wanted) {
        Some(id) => vec![Region::wide(function, id), Region::tight(function, id)],
        None => vec![Region::whole(function)],
    };
    let surroundings = Surroundings::new(function);
    regions.into_iter().filter_map(move |region| surroundings.subject(region))
}

/// What a plan's own inputs, which meet what it requires, say of the code in a span. `None` where they cannot be given
/// to it, and `Some(None)` where the edit makes no difference on any of them.
pub(crate) fn generated(version: Version, edited: &Function, span: Span, oracle: &Oracle) -> Option<Option<Witness>> {
    let mut stage = Stage::default();
    subjects(version.function, span).zip(subjects(edited, span)).find_map(|(written, edited)| {
        let found = oracle.search(&edited, &mut stage).filter(|it| it.failed_edges == 0)?;
        let example = oracle.counterexample(&written, &edited, &found, &mut stage);
        Some(example.map(|it| in_words(version, it, &oracle.roles(&edited, &found, version.file))))
    })
}

pub(crate) fn in_words(version: Version, example: Counterexample, roles: &[(Name, String)]) -> Witness {
    let in_code = |piece: &str| {
        let renamed =
            piece.split_once(" = ").and_then(|(role, value)| Some((roles.iter().find(|it| it.0 == role)?, value)));
        renamed.map_or(piece.to_owned(), |((_, code), value)| format!("{code} = {value}"))
    };
    let input = example.input.split(", ").map(in_code).collect::<Vec<_>>().join(", ");
    match example.outcome {
        Outcome::Halted(halt) => {
            Witness { input, happens: halted(version, halt), should: "it should end normally".into() }
        }
        Outcome::Wrong { expected, found } => Witness {
            input,
            happens: found.map_or("the outcome is wrong".into(), |it| format!("the outcome is {it}")),
            should: format!("it should be {expected}"),
        },
    }
}
