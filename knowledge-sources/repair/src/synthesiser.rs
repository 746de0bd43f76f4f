//! Works out a condition from the values at which tests need each outcome.
//!
//! An edit that helps some tests and harms others may be right for some values only. The tests run again while the
//! values at its place are watched, and it is proposed under each comparison that parts the two kinds of test.

use plansight_blackboard::{Bid, Board, Fact, Id, Kind, KnowledgeSource, News, Posts};
use plansight_evidence::omens::{self, ORDERS};
use plansight_model::source::Span;
use plansight_model::syntax::{ExprKind, StmtId, StmtKind};
use plansight_model::types::Type;
use plansight_rewrite::{Edit, Event, Lookout, Subject, Term};
use plansight_runner::watch::{Operand, Point, Question, Sighting, Watch};
use plansight_runner::{Result, Setting};
use rustc_hash::FxHashMap;

use crate::editing::candidate::{Candidate, Schema, Side, Splice};
use crate::editing::layout::lifted;
use crate::editing::parentheses::trimmed;
use crate::editing::view::View;
use crate::proposer::Patient;
use crate::trying::assessor::Assessment;
use crate::trying::stage::Stage;
use crate::trying::trier::{Effect, Tried};
use crate::{MustStop, order};

/// How many statements are watched, in how many failing and passing tests.
const WATCHED: usize = 120;
const WITNESSES: [usize; 2] = [40, 400];
/// How many helpful edits get conditions, and how many each gets.
const HELPFUL: usize = 60;
const CONDITIONS: usize = 14;
/// A number that the program does not have must come from so many failing tests, or it would single one out.
const SUPPORT: usize = 5;

/// Conditions have been worked out for a draft.
struct Watched(Id<Assessment>);

pub struct Synthesiser<'a> {
    pub must_stop: MustStop<'a>,
}

/// Where values are watched.
#[derive(Clone, Copy, PartialEq, Eq)]
enum When {
    Before,
    After,
    /// Once the statement's condition has come out so.
    Outcome(bool),
}

struct Station<'a> {
    file: usize,
    view: &'a View<'a>,
    statement: StmtId,
    when: When,
    terms: Vec<Term>,
    point: Point,
}

/// A comparison, as C and reversed, with the tests in which it ever holds.
struct Omen {
    texts: [String; 2],
    holds: Vec<bool>,
    cost: f32,
}

/// The best draft whose likely edits have been tried.
fn next(board: &Board) -> Option<(Id<Assessment>, f32)> {
    let is_ready = |id: Id<Assessment>| {
        board.all::<Tried>().any(|(_, it)| it.assessment == id) && board.all::<Watched>().all(|(_, it)| it.0 != id)
    };
    let ready = board.all::<Assessment>().filter(|&(id, it)| is_ready(id) && board[it.draft].may_be_wilder());
    ready.map(|(id, it)| (id, order::of_synthesis(board, it))).min_by(|a, b| a.1.total_cmp(&b.1))
}

fn witnesses(assessment: &Assessment) -> impl Iterator<Item = usize> {
    let Assessment { failing, passing, .. } = assessment;
    [failing, passing].into_iter().zip(WITNESSES).flat_map(|(tests, most)| tests.iter().copied().take(most))
}

impl KnowledgeSource for Synthesiser<'_> {
    fn name(&self) -> &'static str {
        "synthesiser"
    }

    fn wakes_on(&self) -> Vec<Kind> {
        vec![Kind::of::<Tried>(), Kind::of::<Watched>()]
    }

    fn bid(&self, board: &Board, _: News) -> Option<Bid> {
        let (id, place) = (order::is_searching(board) && !(self.must_stop)()).then(|| next(board))??;
        let stage = board.first::<Stage>()?.1;
        let runs: u64 = witnesses(&board[id]).map(|test| stage.allowances[test].1).sum();
        Some(order::bid(place, 2 * stage.cost_of_a_build + 3 * runs))
    }

    fn run(&self, board: &Board, _: News, posts: &mut Posts) {
        let Some((id, _)) = next(board) else { return };
        posts.post(Watched(id), &[id.any()]);
        let Some(patient) = Patient::new(board, &board[id]) else { return };
        let mut helpful: Vec<_> =
            board.all::<Tried>().filter(|(_, it)| it.assessment == id).flat_map(|(_, it)| &it.helpful).collect();
        // To change a value for the sake of one test is to write down its answer.
        let is_general = |it: &Candidate, effect: &Effect| {
            let Splice { side, text, .. } = &it.splices[0];
            *side != Side::Over
                || text.is_empty()
                || matches!(it.schema, Schema::Call | Schema::Outcome)
                || effect.closer.len() > 1
        };
        helpful.retain(|(it, effect)| it.splices.len() == 1 && it.stand_ins.is_empty() && is_general(it, effect));
        let promise = |(it, effect): &(Candidate, Effect)| {
            it.cost - 4.0 * (effect.fixed + effect.closer.len()) as f32 / board[id].failing.len().min(10) as f32
        };
        helpful.sort_by(|a, b| promise(a).total_cmp(&promise(b)));
        // A macro can make a value other than it looks, and then nothing is learnt.
        patient.post(id, synthesise(&patient, &helpful).unwrap_or_default(), posts);
    }
}

fn synthesise(patient: &Patient, helpful: &[&(Candidate, Effect)]) -> Result<Vec<Candidate>> {
    let Patient { stage, assessment, .. } = patient;
    let mut counters = stage.rig.first_counter();
    let (stations, forks) = stations(patient, &mut counters);
    let probe = |it: &Station| it.point.probe(it.terms.iter().map(Term::number), stage.rig.is_project());
    let find = |file: usize, span: Span, when| {
        stations.iter().find(|it| it.file == file && it.when == when && it.view.span(it.statement) == span)
    };
    let before = |file: usize, it: &plansight_evidence::Probe| {
        let Event::Statement(id) = it.site.event else { return None };
        find(file, patient.units[file].functions[it.function].statements[id].span, When::Before).map(probe)
    };
    let others = |file: usize| {
        let after = stations.iter().filter(|it| it.file == file && it.when == When::After);
        let after = after.map(|it| (true, Edit::insertion(it.view.span(it.statement).end, format!("{};", probe(it)))));
        let forks = forks.iter().filter(|(own, ..)| *own == file).filter_map(|(_, span, lookout)| {
            let [no, yes] = [false, true].map(|outcome| find(file, *span, When::Outcome(outcome)).map(probe));
            Some(lookout.condition.as_ref()?.reversing([no?, yes?]).map(|edit| (false, edit)))
        });
        after.chain(forks.flatten()).collect()
    };
    let build = stage.build(&patient.units, &patient.draft.steps, before, others, counters)?;
    let mut tests: Vec<_> =
        witnesses(assessment).chain(helpful.iter().flat_map(|(_, it)| it.harmed.iter().copied().take(4))).collect();
    tests.sort_unstable();
    tests.dedup();
    let counts = stage.rig.each(&build, &patient.board[stage.suite], &tests, |runner, &test| {
        let setting = Setting { watch: Watch::Everything, ..Setting::default() };
        Ok(runner.run(test, stage.allowances[test].0, setting)?.counts.to_vec())
    })?;
    let place: FxHashMap<_, _> = tests.iter().zip(0..).map(|(&test, place)| (test, place)).collect();
    let places = |tests: &[usize]| tests.iter().filter_map(|test| place.get(test).copied()).collect::<Vec<usize>>();
    let (failing, passing) = (places(&assessment.failing), places(&assessment.passing));

    let (mut candidates, mut room) = (Vec::new(), HELPFUL);
    for station in &stations {
        let sightings: Vec<_> = counts.iter().map(|counts| station.point.sighting(counts)).collect();
        let omens = station.omens(&sightings, &failing);
        let mut propose =
            |wanted: &[usize], harmed: &[usize], most: usize, cost: f32, form: &dyn Fn(&Omen) -> Option<Splice>| {
                for (omen, misfit) in fittest(&omens, wanted, harmed).into_iter().take(most) {
                    let candidate = form(omen).map(|it| Candidate::new(Schema::Synthesis, station.file, vec![it]));
                    let reason = Some("The condition was worked out from the tests' values.".into());
                    candidates.extend(candidate.map(|it| Candidate {
                        cost: cost + omen.cost + 3.0 * misfit,
                        reason,
                        ..it
                    }));
                }
            };
        let own: Vec<_> =
            helpful.iter().filter(|(it, _)| it.file == station.file && station.suits(&it.splices[0])).collect();
        match station.when {
            When::Outcome(outcome) => {
                let always = own.iter().find(|(it, _)| it.splices[0].text == [b'0' + u8::from(!outcome)]);
                let form = |omen: &Omen| station.reversed(outcome, omen);
                always
                    .into_iter()
                    .for_each(|(_, it)| propose(&places(&it.closer), &places(&it.harmed), CONDITIONS, -0.5, &form));
                propose(&failing, &passing, CONDITIONS, 0.0, &form);
            }
            _ => {
                for (candidate, effect) in own.into_iter().take(room.min(6)) {
                    room -= 1;
                    let form = |omen: &Omen| station.guarded(&candidate.splices[0], omen);
                    let most = if effect.harmed.is_empty() { 3 * CONDITIONS } else { CONDITIONS };
                    propose(
                        &places(&effect.closer),
                        &places(&effect.harmed),
                        most,
                        0.3 * candidate.schema.cost(),
                        &form,
                    );
                }
                for splice in station.blunt_edits() {
                    propose(&failing, &passing, CONDITIONS / 2, 1.0, &|omen| station.guarded(&splice, omen));
                }
            }
        }
    }
    Ok(candidates)
}

/// The comparisons that hold in the most tests that want an edit and the fewest that it harms, each with its misfit.
fn fittest<'a>(omens: &'a [Omen], wanted: &[usize], harmed: &[usize]) -> Vec<(&'a Omen, f32)> {
    let share = |omen: &Omen, tests: &[usize]| {
        tests.iter().filter(|&&it| omen.holds[it]).count() as f32 / tests.len().max(1) as f32
    };
    let useful = omens.iter().filter(|it| share(it, wanted) > 0.0);
    let mut fits: Vec<_> = useful.map(|it| (it, 1.0 - share(it, wanted) + 0.7 * share(it, harmed))).collect();
    fits.sort_by(|a, b| (a.1 + 0.03 * a.0.cost).total_cmp(&(b.1 + 0.03 * b.0.cost)));
    fits
}

/// With each watched statement's file, span and lookout.
fn stations<'a>(patient: &'a Patient, counters: &mut usize) -> (Vec<Station<'a>>, Vec<(usize, Span, Lookout)>) {
    let mut all = Vec::new();
    for (file, view) in patient.suspects() {
        let lookouts = Subject::new(view.unit)
            .lookouts(view.function, view.statements.iter().copied().filter(|&it| view.is_action(it)));
        all.extend(
            lookouts
                .into_iter()
                .map(|it| (patient.assessment.suspicion(file, view.header(it.statement)), file, view, it)),
        );
    }
    all.retain(|&(suspicion, ..)| suspicion > 0.0);
    all.sort_by(|a, b| b.0.total_cmp(&a.0));
    let (mut stations, mut forks) = (Vec::new(), Vec::new());
    for (_, file, view, lookout) in all.into_iter().take(WATCHED) {
        let statement = lookout.statement;
        let is_last = view.is_listed(statement) && view.neighbour(statement, 1).is_none();
        let outcomes =
            lookout.condition.iter().flat_map(|fork| [false, true].map(When::Outcome).into_iter().zip(&fork.terms));
        for (when, terms) in [(When::Before, &lookout.before)]
            .into_iter()
            .chain(is_last.then_some((When::After, &lookout.before)))
            .chain(outcomes)
        {
            stations.push(Station {
                file,
                view,
                statement,
                when,
                terms: terms.clone(),
                point: Point::new(counters, terms.len()),
            });
        }
        forks.push((file, view.span(statement), lookout));
    }
    (stations, forks)
}

impl Station<'_> {
    /// The numbers that the function has, with their spellings and those of their opposites.
    fn constants(&self) -> Vec<(f64, String)> {
        let mut known = vec![(0.0, "0".to_owned()), (1.0, "1".into())];
        let at = self.view.span(self.statement).start;
        let mut ids: Vec<_> = self.view.function.expressions.indices().collect();
        ids.sort_by_key(|&id| self.view.expression(id).span.start.abs_diff(at));
        for id in ids {
            let value = match self.view.expression(id).kind {
                ExprKind::Int(value) => value as f64,
                ExprKind::Float(value) => value,
                _ => continue,
            };
            if known.len() < 16 && known.iter().all(|it| it.0 != value) {
                let text = self.view.text(id);
                known.extend(text.starts_with(|it: char| it.is_ascii_digit()).then(|| (-value, format!("-{text}"))));
                known.push((value, text));
            }
        }
        known
    }

    fn omens(&self, sightings: &[Option<Sighting>], failing: &[usize]) -> Vec<Omen> {
        let seen: Vec<_> = failing.iter().filter_map(|&it| sightings[it]).collect();
        let (constants, mut questions) =
            (self.constants(), omens::at(&self.terms, &seen, seen.len().div_ceil(3).max(1)));
        for value in (0..self.terms.len()).filter(|&it| self.terms[it].ty.element().is_none()) {
            let about = |&(constant, _): &(f64, String)| {
                ORDERS.map(|orders| Question { value, orders, other: Operand::Constant(constant) })
            };
            questions
                .extend(constants.iter().flat_map(about).filter(|question| seen.iter().any(|it| it.ever(question))));
        }
        let omen = |question: &Question| {
            let (term, opposite) =
                (&self.terms[question.value], Question { orders: question.orders.map(|it| !it), ..*question });
            // One that never fails to hold decides nothing.
            sightings.iter().flatten().any(|it| it.ever(&opposite)).then_some(())?;
            let (other, cost) = match question.other {
                Operand::Value(other) => (self.terms[other].text.clone(), 0.0),
                Operand::Constant(_) if term.ty.element().is_some() => (self.view.null().into(), 0.0),
                Operand::Constant(number) => match constants.iter().find(|it| it.0 == number) {
                    Some((_, text)) if text.starts_with('\'') && !self.is_character(term) => return None,
                    Some((_, text)) => (text.clone(), if number == 0.0 { 0.0 } else { 0.3 }),
                    None if self.is_one_of_a_set(term)
                        && question.orders == ORDERS[0]
                        && (9.0..127.0).contains(&number) =>
                    {
                        (crate::schemas::character(number as u8), 0.6)
                    }
                    None => (number.to_string(), Some(1.0).filter(|_| seen.len() >= SUPPORT)?),
                },
            };
            let texts = [question, &opposite].map(|it| format!("{} {} {other}", term.text, omens::symbol(it.orders)));
            let holds = sightings.iter().map(|it| it.is_some_and(|it| it.ever(question))).collect();
            Some(Omen { texts, holds, cost: cost + 0.08 * question.value as f32 })
        };
        let mut omens: Vec<_> = questions.iter().filter_map(omen).collect();
        let mut texts = rustc_hash::FxHashSet::default();
        omens.retain(|it| texts.insert(it.texts[0].clone()));
        omens
    }

    /// Whether the condition here tests it for characters already, so that one may have been forgotten.
    fn is_one_of_a_set(&self, term: &Term) -> bool {
        matches!(self.when, When::Outcome(_))
            && self.is_compared_with_a_character(term, self.view.header(self.statement))
    }

    fn is_character(&self, term: &Term) -> bool {
        term.ty == Type::CHAR || self.is_compared_with_a_character(term, self.view.function.span)
    }

    fn is_compared_with_a_character(&self, term: &Term, within: Span) -> bool {
        let view = self.view;
        view.function.expressions.iter().filter(|it| within.contains(it.span)).any(|it| match it.kind {
            ExprKind::Binary(op, a, b) => {
                op.is_comparison() && view.text(b).contains(['\'', '"']) && view.text(a) == term.text
            }
            _ => false,
        })
    }

    /// Whether an edit could be made to depend on the values here.
    fn suits(&self, Splice { span, side, .. }: &Splice) -> bool {
        let own = self.view.span(self.statement);
        match (self.when, side) {
            (When::Before, Side::Before) | (When::After, Side::After) => *span == own,
            (When::Before, Side::Over) => self.view.is_simple(self.statement) && own.contains(*span),
            (When::Outcome(_), Side::Over) => {
                self.view.condition(self.statement).is_some_and(|it| self.view.expression(it).span == *span)
            }
            _ => false,
        }
    }

    /// Those that seldom help unless they have a condition.
    fn blunt_edits(&self) -> Vec<Splice> {
        let (view, span) = (self.view, self.view.span(self.statement));
        let is_looped = view.ancestors(self.statement).any(|it| view.is_loop(it));
        let jumps = ["break;", "continue;"].into_iter().filter(|_| is_looped).map(String::from);
        let jumps = jumps.chain(Subject::new(view.unit).returns(view.function).into_iter().take(2));
        match self.when {
            When::After => jumps.map(|text| Splice::after(span, text)).collect(),
            _ => jumps.map(|text| Splice::before(span, text)).chain([Splice::over(span, "")]).collect(),
        }
    }

    fn reversed(&self, outcome: bool, Omen { texts: [holds, fails], .. }: &Omen) -> Option<Splice> {
        let condition = self.view.condition(self.statement)?;
        let (span, own) =
            (self.view.expression(condition).span, lifted(self.view, self.view.expression(condition).span, 0));
        let tail = if outcome { format!(") && {fails}") } else { format!(") || {holds}") };
        let text = trimmed(
            &self.view.file.bytes,
            self.view.header(self.statement),
            span,
            [b"(", &own[..], tail.as_bytes()].concat(),
        );
        Some(Splice::over(span, text))
    }

    fn guarded(&self, splice: &Splice, Omen { texts: [holds, fails], .. }: &Omen) -> Option<Splice> {
        let (view, own) = (self.view, self.view.span(self.statement));
        let only_if = |test: &str, statement: &[u8]| [format!("if ({test})\n\t").as_bytes(), statement].concat();
        if splice.side != Side::Over {
            return Some(Splice { text: only_if(holds, &splice.text), ..*splice });
        } else if splice.text.is_empty() {
            let is_open = matches!(view.kind(self.statement), StmtKind::Return(_))
                && view.parent(self.statement) == Some(view.function.body);
            return (!is_open).then(|| Splice::over(own, only_if(fails, &lifted(view, own, 1))));
        }
        let places = view.places();
        let value = view
            .expressions_in(own)
            .into_iter()
            .rfind(|&it| view.expression(it).span.contains(splice.span) && !places[it])?;
        let span = view.expression(value).span;
        let new = crate::editing::layout::spliced(view, span, [splice]);
        let text = [format!("({holds} ? ").as_bytes(), &new, b" : ", view.bytes(span), b")"].concat();
        let is_value = !matches!(view.expression(value).kind, ExprKind::Assign { .. } | ExprKind::Step { .. })
            && span.end + 1 < own.end
            || !matches!(view.kind(self.statement), &StmtKind::Expr(it) if it == value);
        is_value.then(|| Splice::over(span, trimmed(&view.file.bytes, own, span, text)))
    }
}

impl Fact for Watched {
    fn describe(&self, _: &Board) -> String {
        "the values of that draft have been watched".into()
    }
}
