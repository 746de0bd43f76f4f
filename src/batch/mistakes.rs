//! Names what is wrong with a submission in words that others with the same mistake share.

use std::sync::LazyLock;

use plansight_blackboard::Board;
use plansight_evidence::{Clue, Signal};
use plansight_model::ranking::Ranking;
use plansight_model::spectra::Spectra;
use plansight_model::testing::{Ending, Failure};
use regex::{Captures, Regex};

/// What differs from one student to the next in a compiler's message, and in a clue.
static NAME: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"['‘`]\w+['’]|; did you mean.*| \(first use.*").expect("it is valid"));
static LINE: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(
        r"^Line \d+ is | (?:on|before|after) line \d+.*|(line \d+'s)| fixes .*|^The compiler warns of line \d+: ",
    )
    .expect("it is valid")
});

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

/// The plainest account that holds: a warning, how it stops, how its output differs, its near miss, or the change that cures it.
pub fn of_failures(board: &Board, spectra: &Spectra) -> String {
    let failures: Vec<_> = spectra.runs.iter().filter_map(|run| run.failure.as_ref()).collect();
    let symptom = failures
        .first()
        .and_then(|&first| symptom(first).filter(|&it| failures.iter().all(|other| symptom(other) == Some(it))));
    let first = board.all::<Ranking>().next_back().and_then(|(_, it)| it.statements.first()).map(|it| it.statement);
    let clues: Vec<_> = board.all::<Clue>().map(|(_, it)| it).filter(|it| Some(it.statement) == first).collect();
    let said = |clue: &Clue| {
        let shared = |found: &Captures| if found.get(1).is_some() { "a" } else { "" };
        Some(LINE.replace_all(clue.sentence.as_ref()?, shared).into_owned())
    };
    let warning = || {
        let said = clues.iter().filter(|it| it.signal == Signal::Warning).find_map(|it| said(it))?;
        Some(format!("The compiler warns: {}", nameless(said.split(", but ").next()?.trim_end_matches('.'))))
    };
    let near_miss = || {
        let said = clues.iter().filter(|it| it.signal == Signal::NearMiss).find_map(|it| said(it))?;
        // What is wrong is shared unless it quotes the student's code.
        let wrong = said.rsplit_once(". ").map(|it| it.1).filter(|it| !it.contains('`'));
        let wrong = wrong.map(|it| format!(". {}", it.trim_end_matches('.'))).unwrap_or_default();
        Some(format!("It is {}{wrong}", said.split(':').next()?))
    };
    let cure = || {
        let is_cured = clues.iter().any(|it| it.is_cure());
        let changes = clues
            .iter()
            .filter(|it| is_cured && matches!(it.signal, Signal::BestChange | Signal::SmallEdit | Signal::Cure));
        changes.into_iter().find_map(|it| Some(format!("{} cures it", said(it)?)))
    };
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
