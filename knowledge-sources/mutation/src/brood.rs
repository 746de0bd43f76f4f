//! Which mutants there are, and the build that holds them.

use plansight_blackboard::Board;
use plansight_evidence::{Build, Probes, Rig, Shortlist, blamed_lines};
use plansight_model::ranking::Ranking;
use plansight_model::spectra::{Places, Spectra, StatementId};
use plansight_model::syntax::{StmtId, Unit};
use plansight_rewrite::{Edit, Fork, Host, Lookout, Mutant, Role, Subject, Switchboard, Term};
use plansight_runner::watch::Point;
use plansight_runner::{Error, MustStop, Result, probe};
use rustc_hash::{FxHashMap, FxHashSet};

/// They take about a second to compile for each 3,000. Less suspicious statements get none.
const MAX_MUTANTS: u32 = 8000;
/// A project's flags may optimise them, and its tests take far longer to start.
const MAX_MUTANTS_OF_A_PROJECT: u32 = 1500;
/// So each piece of text there keeps only this many of each kind, which leaves room for more statements.
const OF_A_KIND: usize = 2;
/// Likewise for the statements whose values are watched.
const MAX_WATCHED: usize = 300;
/// With fewer passing tests than this, nearly any value tells them from the failing ones.
const ENOUGH_PASSING: usize = 3;
/// How often the compiler may turn mutants down.
const ATTEMPTS: usize = 8;

/// The mutants of one statement.
pub struct Litter {
    pub statement: StatementId,
    /// Its file, by its place among the probes.
    file: usize,
    /// Each with the number of its first mutant.
    hosts: Vec<(Host, u32)>,
    pub stations: Vec<Station>,
    fork: Option<Fork>,
}

/// A place where values are watched.
pub struct Station {
    pub point: Point,
    pub terms: Vec<Term>,
    /// `None` before the statement, where an answer turns a mutant on. Otherwise the outcome of its condition, which an
    /// answer reverses.
    pub outcome: Option<bool>,
}

/// One thing that the program can be told to be.
#[derive(Clone, Copy)]
pub struct Candidate<'a> {
    pub statement: StatementId,
    pub number: u32,
    pub mutant: &'a Mutant,
    pub role: &'a Role,
}

impl Litter {
    pub fn candidates(&self) -> impl Iterator<Item = Candidate<'_>> {
        self.hosts.iter().flat_map(move |(Host { mutants, role, .. }, first)| {
            let numbered = mutants.iter().zip(*first..);
            numbered.map(move |(mutant, number)| Candidate { statement: self.statement, number, mutant, role })
        })
    }

    fn probe(&self, outcome: Option<bool>, rig: &Rig) -> Option<String> {
        let station = self.stations.iter().find(|station| station.outcome == outcome)?;
        Some(station.point.probe(station.terms.iter().map(Term::number), rig.is_project()))
    }

    fn edits(&self, unit: &Unit, switchboard: &Switchboard, rig: &Rig) -> Vec<Edit> {
        let schemas = self.hosts.iter().flat_map(|(host, first)| host.schema(&unit.file, *first, switchboard));
        let probes = self.probe(Some(false), rig).zip(self.probe(Some(true), rig));
        match self.fork.as_ref().zip(probes).map(|(fork, probes)| fork.reversing(probes.into())) {
            Some([open, close]) => [open].into_iter().chain(schemas).chain([close]).collect(),
            None => schemas.collect(),
        }
    }
}

/// Builds the program with the mutants that compile, and lists them with the most suspicious statement's first.
pub fn build(
    board: &Board,
    rig: &Rig,
    probes: &Probes,
    ranking: &Ranking,
    must_stop: MustStop,
) -> Result<(Build, Vec<Litter>)> {
    let units: Vec<&Unit> = probes.0.iter().map(|&(unit, _)| &board[unit]).collect();
    let spectra = &board[ranking.spectra];
    let (mut litters, counters) = litters(&units, spectra, suspects(board, ranking), rig);
    let (choice, marks) = (probe::switch(), probe::counters());
    let switchboard = Switchboard { choice: &choice, marks: &marks };
    let files: FxHashSet<_> = litters.iter().map(|litter| litter.file).collect();
    let mut attempt = 0;
    loop {
        attempt += 1;
        let watches: FxHashMap<_, _> = litters.iter().map(|litter| (Some(litter.statement), litter)).collect();
        let watch = |statement| watches.get(&statement)?.probe(None, rig);
        let probed = probes.0.iter().map(|(_, probes)| probes.iter().filter_map(|it| it.with(watch(it.statement))));
        let mut edits: Vec<Vec<Edit>> = probed.map(Iterator::collect).collect();
        for litter in &litters {
            edits[litter.file].extend(litter.edits(units[litter.file], &switchboard, rig));
        }
        match rig.build(units.iter().copied().zip(edits).collect(), |file| files.contains(&file), counters, must_stop) {
            Ok(build) => return Ok((build, litters)),
            Err(Error::Compile(said)) if withdraw(&units, spectra, &mut litters, &said, attempt) => {}
            Err(Error::Compile(said)) => return Err(Error::Edited(said)),
            Err(error) => return Err(error),
        }
    }
}

/// The statements that failing tests run, the most suspicious first, with declarations among those of their function.
fn suspects(board: &Board, ranking: &Ranking) -> Vec<StatementId> {
    let by_coverage = || ranking.statements.iter().filter(|it| it.failing > 0).map(|it| it.statement).collect();
    let (spectra, run) =
        (&board[ranking.spectra], board.first::<Shortlist>().map_or_else(by_coverage, |it| it.1.0.clone()));
    // Statements have four mutants or more on average, so there is no room for those of any others.
    let run = run.into_iter().take(MAX_MUTANTS as usize / 4);
    let mut declarations: FxHashMap<_, Vec<_>> = FxHashMap::default();
    for (id, it) in spectra.statements.iter_enumerated().skip(spectra.executable()) {
        declarations.entry(&raw const *it.routine).or_default().push(id);
    }
    let with_declarations = |statement: StatementId| {
        let own = declarations.remove(&&raw const *spectra.statements[statement].routine);
        [statement].into_iter().chain(own.into_iter().flatten())
    };
    run.flat_map(with_declarations).collect()
}

/// With how many counters they take.
fn litters(units: &[&Unit], spectra: &Spectra, suspects: Vec<StatementId>, rig: &Rig) -> (Vec<Litter>, usize) {
    let places = Places::new(&spectra.statements);
    let wanted: FxHashSet<_> = suspects.iter().collect();
    let mut found: FxHashMap<StatementId, (usize, Lookout, Vec<Host>)> = FxHashMap::default();
    for (file, unit) in units.iter().enumerate() {
        let subject = Subject::new(unit);
        for function in &unit.functions {
            let statement = |id: StmtId| {
                let header = function.statements[id].header;
                places
                    .holding(&unit.file, header)
                    .filter(|it| wanted.contains(it) && spectra.statements[*it].span == header)
            };
            if function.statements.indices().any(|id| statement(id).is_some()) {
                let (hosts, lookouts) = subject.mutants(function, |id| statement(id).is_some());
                found
                    .extend(lookouts.into_iter().filter_map(|it| Some((statement(it.statement)?, (file, it, vec![])))));
                for host in hosts {
                    statement(host.statement)
                        .and_then(|it| found.get_mut(&it))
                        .into_iter()
                        .for_each(|it| it.2.push(host.clone()));
                }
            }
        }
    }
    let (mut litters, mut lookouts, mut next) = (Vec::new(), Vec::new(), rig.first_counter() as u32);
    let last = next + if rig.is_project() { MAX_MUTANTS_OF_A_PROJECT } else { MAX_MUTANTS };
    for statement in suspects {
        let Some((file, lookout, hosts)) = found.remove(&statement).filter(|_| next <= last) else { continue };
        let numbered = hosts.into_iter().map(|mut host| {
            if rig.is_project() {
                thin(&mut host.mutants);
            }
            let first = next;
            next += host.mutants.len() as u32;
            (host, first)
        });
        litters.push(Litter { statement, file, hosts: numbered.collect(), stations: Vec::new(), fork: None });
        lookouts.push(lookout);
    }
    let mut counters = next as usize;
    let watched = litters.iter_mut().zip(lookouts).filter(|(it, _)| spectra.statements[it.statement].is_executable);
    for (litter, lookout) in watched.take(if spectra.passed() < ENOUGH_PASSING { 0 } else { MAX_WATCHED }) {
        let outcomes = lookout.condition.iter().flat_map(|fork| [Some(false), Some(true)].into_iter().zip(&fork.terms));
        for (outcome, terms) in [(None, &lookout.before)].into_iter().chain(outcomes) {
            litter.stations.push(Station {
                point: Point::new(&mut counters, terms.len()),
                terms: terms.clone(),
                outcome,
            });
        }
        litter.fork = lookout.condition;
    }
    (litters, counters)
}

fn thin(mutants: &mut Vec<Mutant>) {
    let mut kept = Vec::new();
    mutants.retain(|mutant| {
        kept.push((mutant.change, mutant.span));
        kept.iter().filter(|&&it| it == (mutant.change, mutant.span)).count() <= OF_A_KIND
    });
}

/// Macros and qualifiers can make code other than it looks. Takes out some of what the compiler blames, and says
/// whether there was any. What is borrowed from elsewhere goes before the edits of a line itself, and a line before its
/// function.
fn withdraw(units: &[&Unit], spectra: &Spectra, litters: &mut [Litter], messages: &str, attempt: usize) -> bool {
    let blamed: Vec<FxHashSet<u32>> = units.iter().map(|unit| blamed_lines(unit, messages).collect()).collect();
    let mut take_out = |spares_edits: bool| {
        let mut has_withdrawn = false;
        for Litter { statement, file, hosts, stations, .. } in &mut *litters {
            let statement = &spectra.statements[*statement];
            let is_blamed = |span| {
                let span = if attempt > ATTEMPTS / 2 { statement.routine.span } else { span };
                units[*file].file.lines(span).any(|line| blamed[*file].contains(&line))
            };
            let before = hosts.len() + stations.len();
            hosts.retain(|(host, _)| !is_blamed(host.span) || spares_edits && !host.span.range().is_empty());
            stations.retain(|_| !is_blamed(statement.span));
            has_withdrawn |= hosts.len() + stations.len() < before;
        }
        has_withdrawn
    };
    attempt < ATTEMPTS && (take_out(true) || take_out(false))
}
