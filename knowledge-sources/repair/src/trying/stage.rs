//! What stays the same throughout a search.

use plansight_blackboard::{Bid, Board, Fact, Id, Kind, KnowledgeSource, News, Posts};
use plansight_evidence::{Build, Costs, Measured, Probe, Probes, Rig, Tested, fuelled_sites};
use plansight_likelihood::Embeddings;
use plansight_model::Name;
use plansight_model::ranking::Ranking;
use plansight_model::spectra::{Caveat, Spectra};
use plansight_model::syntax::Unit;
use plansight_model::testing::{Ending, Failure, Obstacle, Suite, Test, TestSetup};
use plansight_rewrite::{Edit, Event};
use plansight_runner::{Judge, MustStop, NEVER, Result};
use rustc_hash::FxHashSet;

use crate::draft::{Draft, Purpose};
use crate::editing::history::{Step, origin};
use crate::editing::tokens::with_tokens;

/// With it, a variable that has no value holds one that no test expects, and so no edit helps by luck.
const POISON: &str = "-ftrivial-auto-var-init=pattern";
/// Only the functions that hold so many of the most suspicious statements are changed.
const SUSPECTS: usize = 400;
const SUSPECTS_OF_A_PROJECT: usize = 40;
/// A patch may change so many tokens, or this share of the program's.
const SMALL: (usize, f64) = (24, 0.25);
/// A run gets this many times the steps of the longest test that ends, and some more, before it counts as endless.
const SLOWER: u64 = 4;
const SPARE_STEPS: u64 = 20_000;
/// Of the longest test, only so many steps count for the others.
const MAX_BORROWED_STEPS: u64 = 100_000;
/// What it costs to build a small program.
const COST_OF_A_BUILD: u64 = 60_000;
/// A test that fails is this bad however close it comes.
const FAILING: f32 = 0.25;

/// Given: a patch is wanted, and so many others.
pub struct Wanted {
    pub alternatives: usize,
    /// Whether it may hold pieces of a correct program.
    pub may_borrow: bool,
}

pub struct Stage {
    pub rig: Rig,
    /// `None` for a project, whose tests judge themselves.
    pub judge: Option<Judge>,
    pub suite: Id<Suite>,
    pub files: Vec<StagedFile>,
    /// For each test, its fuel and the cost of a run.
    pub allowances: Vec<(u64, u64)>,
    pub embeddings: Embeddings,
    /// How many tokens a patch may change.
    pub max_size: usize,
    pub cost_of_a_build: u64,
}

pub struct StagedFile {
    pub unit: Id<Unit>,
    /// Test code is not.
    pub is_editable: bool,
    /// The functions that may be changed.
    pub suspects: FxHashSet<Name>,
    /// Where each ranked statement begins, in order, with its score as a share of the best.
    priors: Vec<(u32, f32)>,
    /// Where the compiler takes no probe.
    refused: FxHashSet<u32>,
    begins_runs: bool,
}

pub struct Stager;

impl KnowledgeSource for Stager {
    fn name(&self) -> &'static str {
        "stager"
    }

    fn wakes_on(&self) -> Vec<Kind> {
        vec![Kind::of::<Wanted>()]
    }

    fn bid(&self, board: &Board, _: News) -> Option<Bid> {
        board.first::<Probes>().and(board.first::<Ranking>()).map(|_| Bid { value: 1.0, cost: 1 })
    }

    fn run(&self, board: &Board, _: News, posts: &mut Posts) {
        let (Some((probed, probes)), Some((ranked, ranking)), Some((_, costs))) =
            (board.first::<Probes>(), board.all::<Ranking>().next_back(), board.first::<Costs>())
        else {
            return;
        };
        let basis = [probed.any(), ranked.any()];
        match Stage::new(board, probes, ranking, costs) {
            Ok(Some(stage)) => {
                if board.first::<Tested>().is_some_and(|(_, it)| !it.set_aside(&board[stage.suite]).is_empty()) {
                    let caveat = "no patch is confirmed by a command that runs a failing test that is left out";
                    posts.post(Caveat(caveat.into()), &basis);
                }
                let draft = Draft::new(board, &stage, Vec::new(), Purpose::Search);
                let stage = posts.post(stage, &basis);
                posts.post(draft, &[stage.any()]);
            }
            Ok(None) => {
                let cause = "an edit can make a program do anything, so none is tried with --unconfined";
                posts.post(Obstacle(cause.into()), &basis);
            }
            Err(error) => _ = posts.post(Obstacle(error.to_string()), &basis),
        }
    }
}

impl Stage {
    fn new(board: &Board, probes: &Probes, ranking: &Ranking, costs: &Costs) -> Result<Option<Self>> {
        let spectra = &board[ranking.spectra];
        let Some(rig) = Rig::with_flags(board, &[POISON])? else { return Ok(None) };
        let suspects = if rig.is_project() { SUSPECTS_OF_A_PROJECT } else { SUSPECTS };
        let files: Vec<_> =
            probes.0.iter().map(|(unit, probes)| StagedFile::new(board, *unit, probes, ranking, suspects)).collect();
        let texts = || files.iter().map(|it| &board[it.unit].file.bytes);
        let tokens: usize = texts().map(|text| with_tokens(text, |tokens| tokens.len())).sum();
        let mut stage = Self {
            judge: board.first::<TestSetup>().map(|(_, it)| Judge::new(&it.comparison)).transpose()?,
            suite: spectra.suite,
            allowances: allowances(spectra, costs),
            embeddings: Embeddings::of(texts()),
            max_size: SMALL.0.max((tokens as f64 * SMALL.1) as usize),
            cost_of_a_build: rig.pace().map_or(COST_OF_A_BUILD + 15 * tokens as u64, |it| it.as_micros() as u64 / 4),
            rig,
            files,
        };
        if !stage.rig.is_project() && !stage.fails_with_poison(board, spectra) {
            stage.rig = Rig::on(board)?.unwrap_or(stage.rig);
        }
        Ok(Some(stage))
    }

    /// The compiler may not know the flag, and the fault may show only without it.
    fn fails_with_poison(&self, board: &Board, spectra: &Spectra) -> bool {
        let units: Vec<_> = self.files.iter().map(|it| &board[it.unit]).collect();
        let fails = |build: Build| {
            let failing: Vec<_> = spectra.failing_tests().into_iter().take(8).collect();
            self.rig.each(&build, &board[self.suite], &failing, |runner, &test| {
                Ok(runner.run(test, self.allowances[test].0, Default::default())?.distance > 0)
            })
        };
        self.build(&units, &[], |_, _| None, |_| Vec::new(), 0, NEVER)
            .and_then(fails)
            .is_ok_and(|all| all.contains(&true))
    }

    /// Builds a draft with its fuel. `probe` may give an expression for each site of a file, and `others` gives the
    /// edits to go before and after those.
    pub fn build(
        &self,
        units: &[&Unit],
        steps: &[Step],
        mut probe: impl FnMut(usize, &Probe) -> Option<String>,
        mut others: impl FnMut(usize) -> Vec<(bool, Edit)>,
        counters: usize,
        must_stop: MustStop,
    ) -> Result<Build> {
        let is_open = |file: usize| !self.files[file].suspects.is_empty() || steps.iter().any(|it| it.file == file);
        let mut files = Vec::new();
        for (file, &unit) in units.iter().enumerate() {
            let (before, after): (Vec<_>, Vec<_>) = others(file).into_iter().partition(|&(is_before, _)| is_before);
            let probes = (is_open(file) || !self.rig.is_project()).then(|| self.probes(unit, steps, file));
            let probes = probes.into_iter().flatten().filter_map(|it| it.with(probe(file, &it)));
            let [before, after] = [before, after].map(|edits| edits.into_iter().map(|(_, edit)| edit));
            files.push((unit, before.chain(probes).chain(after).collect()));
        }
        self.rig.build(files, is_open, counters, must_stop)
    }

    fn probes(&self, unit: &Unit, steps: &[Step], file: usize) -> Vec<Probe> {
        let StagedFile { refused, begins_runs, .. } = &self.files[file];
        let mut probes = Vec::new();
        for (function, it) in unit.functions.iter().enumerate() {
            let accepted = fuelled_sites(&unit.file, it).into_iter();
            let accepted = accepted.filter(|(site, _)| !refused.contains(&origin(steps, file, site.at)));
            probes.extend(accepted.map(|(site, steps)| {
                let begins_run = *begins_runs && site.event == Event::Entry && it.name == "main";
                Probe { site, function, statement: None, steps, begins_run }
            }));
        }
        probes
    }

    /// From 0, which is a pass, to 1.
    pub fn badness(&self, test: &Test, run: &Measured) -> f32 {
        let distance = run.distance as f32;
        let share = match &self.judge {
            _ if run.distance == 0 => return 0.0,
            _ if !matches!(run.ending, None | Some(Ending::Exited(_))) => 1.0,
            // Printing nothing must not seem close to a short answer.
            Some(judge) => {
                0.98 * distance / (judge.length(&test.expected) + judge.length(run.output)).max(run.distance) as f32
            }
            None => distance / (distance + 8.0),
        };
        FAILING + (1.0 - FAILING) * share.sqrt()
    }
}

fn allowances(spectra: &Spectra, costs: &Costs) -> Vec<(u64, u64)> {
    let ends = |test: usize| !matches!(spectra.runs[test].failure, Some(Failure::Stopped(_)));
    let all = 0..spectra.runs.len();
    let longest = all.clone().filter(|&it| ends(it)).map(|it| costs.steps[it]).max().unwrap_or_default();
    let allowance = |test: usize| {
        let steps = if ends(test) { costs.steps[test] } else { longest };
        (SLOWER * steps.max(longest.min(MAX_BORROWED_STEPS)) + SPARE_STEPS, costs.of_run(test, steps))
    };
    all.map(allowance).collect()
}

impl StagedFile {
    fn new(board: &Board, unit: Id<Unit>, probes: &[Probe], ranking: &Ranking, suspects: usize) -> Self {
        let (Unit { file, functions, .. }, spectra) = (&board[unit], &board[ranking.spectra]);
        let best = ranking.statements.first().map_or(1.0, |it| it.score);
        let ranked = ranking.statements.iter().map(|it| (it, &spectra.statements[it.statement]));
        let own = ranked.enumerate().filter(|(_, (_, it))| it.routine.file.path == file.path);
        let mut priors: Vec<_> = own.clone().map(|(_, (it, at))| (at.span.start, (it.score / best) as f32)).collect();
        priors.sort_by_key(|&(start, _)| start);
        let suspects = own.filter(|&(place, (it, _))| place < suspects && it.failing > 0);
        let accepted: FxHashSet<_> = probes.iter().map(|it| it.site.at).collect();
        // Test code has only the probes that burn fuel.
        let sites = functions.iter().flat_map(|it| fuelled_sites(file, it)).map(|(site, _)| site.at);
        Self {
            unit,
            is_editable: probes.iter().any(|it| it.statement.is_some()),
            suspects: suspects.map(|(_, (_, it))| it.routine.name.clone()).collect(),
            priors,
            refused: sites.filter(|at| !accepted.contains(at)).collect(),
            begins_runs: probes.iter().any(|it| it.begins_run),
        }
    }

    /// That of the statement at an offset of the original, or else of the next.
    pub fn prior(&self, offset: u32) -> f32 {
        self.priors.get(self.priors.partition_point(|&(start, _)| start < offset)).map_or(0.0, |&(_, prior)| prior)
    }
}

impl Fact for Wanted {
    fn describe(&self, _: &Board) -> String {
        format!("a patch is wanted, and {} others", self.alternatives)
    }
}

impl Fact for Stage {
    fn describe(&self, _: &Board) -> String {
        let functions: usize = self.files.iter().map(|it| it.suspects.len()).sum();
        format!("up to {} tokens of {functions} functions may change", self.max_size)
    }
}
