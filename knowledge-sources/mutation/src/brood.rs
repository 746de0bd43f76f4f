//! Which mutants there are, and the build that holds them.

use plansight_blackboard::Board;
use plansight_evidence::{Probes, blamed_lines, build_with};
use plansight_model::ranking::Ranking;
use plansight_model::spectra::StatementId;
use plansight_model::syntax::Unit;
use plansight_rewrite::{Event, Host, Insertion, Mutant, Role, Switchboard, hosts};
use plansight_runner::{Error, Executable, Result, Sandbox, probe};
use rustc_hash::{FxHashMap, FxHashSet};

/// They take about a second to compile for each 3,000. Less suspicious statements get none.
const MAX_MUTANTS: u32 = 6000;
/// How often the compiler may turn mutants down.
const ATTEMPTS: usize = 6;

/// The mutants of one statement.
pub struct Litter {
    statement: StatementId,
    /// Its file, by its place among the probes.
    file: usize,
    /// Each with the number of its first mutant.
    hosts: Vec<(Host, u32)>,
}

/// One thing that the program can be told to be.
#[derive(Clone, Copy)]
pub struct Candidate<'a> {
    pub statement: StatementId,
    pub number: u32,
    pub mutant: &'a Mutant,
    /// Whether a survey says in which tests it can differ.
    pub is_surveyed: bool,
}

impl Litter {
    pub fn candidates(&self) -> impl Iterator<Item = Candidate<'_>> {
        self.hosts.iter().flat_map(move |(host, first)| {
            let is_surveyed = host.role == Role::Condition { is_pure: true };
            let numbered = host.mutants.iter().zip(*first..);
            numbered.map(move |(mutant, number)| Candidate { statement: self.statement, number, mutant, is_surveyed })
        })
    }
}

/// Builds the program with the mutants that compile, and lists them with the most suspicious statement's first.
pub fn build(
    board: &Board,
    sandbox: &Sandbox,
    probes: &Probes,
    ranking: &Ranking,
) -> Result<(Executable, Vec<Litter>)> {
    let units: Vec<&Unit> = probes.0.iter().map(|&(unit, _)| &board[unit]).collect();
    let (mut litters, numbers) = litters(&units, probes, ranking);
    let (choice, marks) = (probe::switch(), probe::counters());
    let switchboard = Switchboard { choice: &choice, marks: &marks };
    let mut attempts_left = ATTEMPTS;
    loop {
        attempts_left -= 1;
        let mut edits: Vec<Vec<Insertion>> =
            probes.0.iter().map(|(_, probes)| probes.iter().filter_map(|it| it.with(None)).collect()).collect();
        for Litter { file, hosts, .. } in &litters {
            edits[*file]
                .extend(hosts.iter().flat_map(|(host, first)| host.schema(&units[*file].file, *first, &switchboard)));
        }
        match build_with(sandbox, units.iter().copied().zip(edits), numbers as usize) {
            Ok(executable) => return Ok((executable, litters)),
            Err(Error::Compile(messages)) if attempts_left > 0 && withdraw(&units, &mut litters, &messages) => {}
            Err(Error::Compile(messages)) => return Err(Error::Edited(messages)),
            Err(error) => return Err(error),
        }
    }
}

/// With how many numbers they take.
fn litters(units: &[&Unit], probes: &Probes, ranking: &Ranking) -> (Vec<Litter>, u32) {
    // Statements have four mutants or more on average, so there is no room for those of any others.
    let suspects = ranking.statements.iter().filter(|it| it.failing > 0).take(MAX_MUTANTS as usize / 4);
    let wanted: FxHashSet<_> = suspects.clone().map(|it| it.statement).collect();
    let mut found: FxHashMap<StatementId, (usize, Vec<Host>)> = FxHashMap::default();
    for (file, (unit, (_, probes))) in units.iter().zip(&probes.0).enumerate() {
        for probes in probes.chunk_by(|a, b| a.function == b.function) {
            let statements = probes.iter().filter_map(|probe| match probe.site.event {
                Event::Statement(id) => Some((id, probe.statement.filter(|it| wanted.contains(it))?)),
                _ => None,
            });
            let statements: FxHashMap<_, _> = statements.collect();
            for host in hosts(&unit.file, &unit.functions[probes[0].function], |id| statements.contains_key(&id)) {
                found.entry(statements[&host.statement]).or_insert((file, Vec::new())).1.push(host);
            }
        }
    }
    let (mut litters, mut next) = (Vec::new(), 1);
    for statement in suspects.map(|it| it.statement) {
        let Some((file, hosts)) = found.remove(&statement).filter(|_| next <= MAX_MUTANTS) else { continue };
        let numbered = hosts.into_iter().map(|host| {
            let first = next;
            next += host.mutants.len() as u32;
            (host, first)
        });
        litters.push(Litter { statement, file, hosts: numbered.collect() });
    }
    (litters, next)
}

/// Macros and qualifiers can make code other than it looks. Takes out the hosts on the lines that the compiler blames, and
/// says whether there were any.
fn withdraw(units: &[&Unit], litters: &mut [Litter], messages: &str) -> bool {
    let blamed: Vec<FxHashSet<u32>> = units.iter().map(|unit| blamed_lines(unit, messages).collect()).collect();
    let mut has_withdrawn = false;
    for Litter { file, hosts, .. } in litters {
        let before = hosts.len();
        hosts.retain(|(host, _)| !units[*file].file.lines(host.span).any(|line| blamed[*file].contains(&line)));
        has_withdrawn |= hosts.len() < before;
    }
    has_withdrawn
}
