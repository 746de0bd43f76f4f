//! Names what is wrong with a submission in words that others with the same mistake share.

use std::sync::LazyLock;

use plansight_blackboard::Board;
use plansight_evidence::{Clue, Signal};
use plansight_model::ranking::Ranking;
use plansight_model::spectra::Spectra;
use plansight_model::testing::{Ending, Failure};
use regex::{Captures, Regex};

/// What differs from one student to the next in a compiler's message.
static NAME: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"['‘`]\w+['’]|; did you mean.*| \(first use.*").expect("it is valid"));

fn nameless(message: &str) -> String {
    NAME.replace_all(message, |found: &Captures| if found[0].starts_with([';', ' ']) { "" } else { "a name" }).into()
}

pub fn of_error(message: &str) -> String {
    let said = message
        .lines()
        .find_map(|line| Some(line.split_once("error: ")?.1).filter(|it| !it.starts_with("ld returned")));
    let unlinked = || message.lines().find_map(|line| Some(&line[line.find("undefined reference")?..]));
    match said.map(nameless) {
        Some(said) => format!("It does not compile: {said}"),
        None => unlinked().map_or("It cannot be run".into(), |it| format!("It does not link: {it}")),
    }
}

/// The plainest account that holds: a warning, how it stops, how its output differs, its near miss, or the change
/// that cures it.
pub fn of_failures(board: &Board, spectra: &Spectra) -> String {
    let failures: Vec<_> = spectra.runs.iter().filter_map(|run| run.failure.as_ref()).collect();
    let symptom = failures
        .first()
        .and_then(|&first| symptom(first).filter(|&it| failures.iter().all(|other| symptom(other) == Some(it))));
    let first = board.all::<Ranking>().next_back().and_then(|(_, it)| it.statements.first()).map(|it| it.statement);
    let clues: Vec<_> = board.all::<Clue>().map(|(_, it)| it).filter(|it| Some(it.statement) == first).collect();
    let gist = |signal| clues.iter().filter(|it| it.signal == signal).find_map(|it| it.gist.as_deref());
    let warning = || Some(format!("The compiler warns: {}", nameless(gist(Signal::Warning)?.split(", but ").next()?)));
    let near_miss = || Some(format!("It is {}", gist(Signal::NearMiss)?));
    let cure =
        || Some(format!("{} cures it", gist(Signal::BestChange).filter(|_| clues.iter().any(|it| it.is_cure()))?));
    warning().or(symptom.map(String::from)).or_else(near_miss).or_else(cure).unwrap_or_else(|| {
        let names: Vec<_> =
            spectra.failing_tests().into_iter().map(|it| board[spectra.suite].tests[it].name.as_str()).collect();
        match names[..] {
            _ if spectra.passed() == 0 => "It fails every test".into(),
            [only] => format!("It fails test {only}"),
            _ => format!("It fails tests {}", names.join(", ")),
        }
    })
}

fn symptom(failure: &Failure) -> Option<&'static str> {
    let (expected, actual) = match failure {
        Failure::Output { expected, actual, .. } => {
            (expected.as_deref().unwrap_or_default(), actual.as_deref().unwrap_or_default())
        }
        Failure::Stopped(Ending::Signalled(_)) => return Some("It crashes"),
        Failure::Stopped(_) => return Some("It never ends"),
        Failure::Status { .. } => return Some("It ends with the wrong status"),
        Failure::Reported(_) | Failure::Recorded(_) => return None,
    };
    let only = |is_kept: fn(&char) -> bool| [expected, actual].map(|it| it.chars().filter(is_kept).collect::<String>());
    let ([wanted, printed], [wanted_words, words]) = (only(|it| !it.is_whitespace()), only(|it| it.is_alphabetic()));
    Some(match () {
        _ if expected.strip_suffix('\n') == Some(actual) => "It leaves out a line break",
        _ if expected.trim_end() == actual.trim_end() => "It has other white space at the end of a line",
        _ if wanted == printed => "It spaces its output otherwise",
        _ if wanted.eq_ignore_ascii_case(&printed) => "It has capitals in other places",
        _ if words.len() > wanted_words.len() + 3 && !expected.is_empty() => "It prints words that are not asked for",
        _ => return None,
    })
}
