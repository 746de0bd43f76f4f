//! Blames the code of a project that has the words of a failure: of the test's name, and of what it prints.

use std::collections::{BTreeMap, BTreeSet};

use memchr::memmem;
use plansight_blackboard::{Bid, Board, Kind, KnowledgeSource, News, Posts};
use plansight_evidence::{Signal, Trail, Trails, quoted};
use plansight_model::spectra::{Places, Spectra, Statement, StatementId};
use plansight_model::syntax::{ExprKind, Unit};
use plansight_model::words::{Word, words};
use rustc_hash::FxHashMap;

use crate::{Blame, tally};

/// Words that begin with so many of the same letters are one.
const STEM: usize = 5;
/// A string counts from the first of these lengths, and in full from the second.
const STRING_BYTES: [usize; 2] = [3, 12];
/// So many of a test's last statements count as part of its failure.
const LAST_LEGS: usize = 8;

pub struct Echo;

impl KnowledgeSource for Echo {
    fn name(&self) -> &'static str {
        "echo"
    }

    fn wakes_on(&self) -> Vec<Kind> {
        vec![Kind::of::<Trails>()]
    }

    fn bid(&self, board: &Board, news: News) -> Option<Bid> {
        board.first::<Spectra>().and(Bid::each(news.count::<Trails>(), 1.0, 10))
    }

    fn run(&self, board: &Board, _: News, posts: &mut Posts) {
        let (Some((id, Trails(trails))), Some((_, spectra))) = (board.first::<Trails>(), board.first::<Spectra>())
        else {
            return;
        };
        let named = tally(Signal::Named, by_name(board, spectra, trails), trails.len());
        let quoted = tally(Signal::Quoted, by_strings(board, spectra, trails), trails.len());
        named.chain(quoted).for_each(|clue| _ = posts.post(clue, &[id.any()]));
    }
}

fn stems(text: &[u8]) -> BTreeSet<Word> {
    words(text).filter(|word| word.len() > 1).map(|word| Word::new(&word[..word.len().min(STEM)])).collect()
}

/// The words of one text for each function.
struct Lexicon {
    texts: Vec<BTreeSet<Word>>,
    having: BTreeMap<Word, usize>,
}

impl Lexicon {
    fn new<'a>(texts: impl Iterator<Item = &'a [u8]>) -> Self {
        let (texts, mut having) = (texts.map(stems).collect::<Vec<_>>(), BTreeMap::new());
        texts.iter().flatten().for_each(|&word| *having.entry(word).or_default() += 1);
        Self { texts, having }
    }

    /// For each of the words that a function's text has, how rare it is, from 0 to 1.
    fn rarities(&self, function: usize, words: &BTreeSet<Word>) -> impl Iterator<Item = f64> {
        let all = self.texts.len() as f64 + 1.0;
        let shared = words.iter().filter(move |word| self.texts[function].contains(word));
        shared.map(move |word| (all / (self.having[word] as f64 + 0.5)).log(2.0 * all))
    }
}

fn by_name(board: &Board, spectra: &Spectra, trails: &[Trail]) -> Vec<Blame> {
    let executable: Vec<_> = spectra.statements.iter_enumerated().take(spectra.executable()).collect();
    let routine = |(_, it): &(StatementId, &Statement)| &raw const *it.routine;
    let functions: Vec<_> = executable.chunk_by(|a, b| routine(a) == routine(b)).collect();
    let routines = functions.iter().map(|statements| &statements[0].1.routine);
    let names = Lexicon::new(routines.clone().map(|it| it.name.as_bytes()));
    let bodies = Lexicon::new(routines.map(|it| &it.file.bytes[it.span.range()]));
    let mut blames = Vec::new();
    for &Trail { test, .. } in trails {
        let said = stems(board[spectra.suite].tests[test].name.as_bytes());
        for (function, statements) in functions.iter().enumerate() {
            // A body has many words, so only its rarest tell.
            let likeness: f64 =
                names.rarities(function, &said).chain(bodies.rarities(function, &said).map(|it| it * it)).sum();
            let run = statements.iter().filter(|(id, _)| spectra.runs[test].covered.contains(id.index()));
            let blame =
                |&(statement, _)| Blame { statement, test, strength: likeness / (1.0 + likeness), sentence: None };
            blames.extend(run.filter(|_| likeness > 0.0).map(blame));
        }
    }
    blames
}

fn by_strings(board: &Board, spectra: &Spectra, trails: &[Trail]) -> Vec<Blame> {
    let (places, mut strings) = (Places::new(&spectra.statements), FxHashMap::<_, Vec<_>>::default());
    for (_, unit) in board.all::<Unit>() {
        for expression in unit.functions.iter().flat_map(|function| &function.expressions) {
            if let ExprKind::Text(text) = &expression.kind
                && let Some(statement) = places.holding(&unit.file, expression.span)
            {
                strings.entry(statement).or_default().push(text.strip_suffix(b"\n").unwrap_or(text));
            }
        }
    }
    let mut blames = Vec::new();
    for Trail { test, legs, message, .. } in trails {
        let code = legs.iter().rev().take(LAST_LEGS).flat_map(|leg| leg.code.replace("\\\"", "\"").into_bytes());
        let failure: Vec<_> = message.iter().copied().chain(code).collect();
        blames.extend(spectra.runs[*test].covered.ones().map(StatementId::from).filter_map(|statement| {
            let found = strings.get(&statement)?.iter().filter(|text| memmem::find(&failure, text).is_some());
            let text = found.filter(|text| text.len() >= STRING_BYTES[0]).max_by_key(|text| text.len())?;
            let (line, name) = (spectra.line(statement), &board[spectra.suite].tests[*test].name);
            let sentence =
                format!("Line {line}'s {} is in the failure of test {name}.", quoted(&String::from_utf8_lossy(text)));
            let strength = (text.len() as f64 / STRING_BYTES[1] as f64).min(1.0);
            Some(Blame { statement, test: *test, strength, sentence: Some(sentence) })
        }));
    }
    blames
}
