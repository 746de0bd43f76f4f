//! The scheduler, driven by facts and sources that the blackboard crate has never heard of.

use std::sync::atomic::{AtomicBool, Ordering};

use plansight_blackboard::{Bid, Board, Budget, Fact, Id, Kind, KnowledgeSource, News, Posts, Scheduler, Stop};

struct Number(u32);
/// Failure: the number cannot be halved.
struct Odd(Id<Number>);
struct Remark;

impl Fact for Number {
    fn describe(&self, _: &Board) -> String {
        format!("number {}", self.0)
    }
}

impl Fact for Odd {
    fn describe(&self, board: &Board) -> String {
        format!("{} is odd", board[self.0].0)
    }
}

impl Fact for Remark {
    fn describe(&self, _: &Board) -> String {
        "remark".into()
    }
}

/// A source made of a closure, which works on each new fact of one type.
struct Source<F, W> {
    name: &'static str,
    each: Bid,
    work: W,
    wakes_on: std::marker::PhantomData<F>,
}

fn source<F: Fact, W: Fn(&Board, Id<F>, &mut Posts)>(
    name: &'static str,
    value: f32,
    cost: u64,
    work: W,
) -> Source<F, W> {
    Source { name, each: Bid { value, cost }, work, wakes_on: std::marker::PhantomData }
}

impl<F: Fact, W: Fn(&Board, Id<F>, &mut Posts) + Sync> KnowledgeSource for Source<F, W> {
    fn name(&self) -> &'static str {
        self.name
    }

    fn wakes_on(&self) -> Vec<Kind> {
        vec![Kind::of::<F>()]
    }

    fn bid(&self, _: &Board, news: News) -> Option<Bid> {
        Bid::each(news.count::<F>(), self.each.value, self.each.cost)
    }

    fn run(&self, board: &Board, news: News, posts: &mut Posts) {
        news.of::<F>().for_each(|(id, _)| (self.work)(board, id, posts));
    }
}

fn halver() -> impl KnowledgeSource {
    source("halver", 1.0, 10, |board, id: Id<Number>, posts| match board[id].0 {
        1 => {}
        n if n % 2 == 0 => _ = posts.post(Number(n / 2), &[id.any()]),
        _ => _ = posts.post_with_confidence(Odd(id), &[id.any()], 0.5),
    })
}

/// Wakes only when the halver has failed.
fn tripler() -> impl KnowledgeSource {
    source("tripler", 1.0, 10, |board, id: Id<Odd>, posts| {
        posts.post(Number(3 * board[board[id].0].0 + 1), &[id.any()]);
    })
}

fn remarker(name: &'static str, value: f32, cost: u64) -> impl KnowledgeSource {
    source(name, value, cost, |_, id: Id<Number>, posts| {
        posts.post(Remark, &[id.any()]);
    })
}

fn given(number: u32) -> Board {
    let mut board = Board::default();
    board.give(Number(number));
    board
}

fn numbers(board: &Board) -> Vec<u32> {
    board.all::<Number>().map(|(_, number)| number.0).collect()
}

fn turns(board: &Board) -> Vec<&str> {
    board.turns().iter().map(|turn| turn.source).collect()
}

#[test]
fn the_most_value_for_the_cost_goes_first_and_ties_go_by_order() {
    let scheduler = Scheduler::default()
        .with(remarker("dear", 9.0, 90))
        .with(remarker("first of equals", 1.0, 2))
        .with(remarker("second of equals", 2.0, 4))
        .with(remarker("bargain", 3.0, 1));
    let mut board = given(1);
    assert_eq!(scheduler.run(&mut board, Budget::UNLIMITED), Stop::Settled);
    assert_eq!(turns(&board), ["bargain", "first of equals", "second of equals", "dear"]);
}

#[test]
fn a_failure_wakes_the_source_that_can_help() {
    let scheduler = Scheduler::default().with(halver()).with(tripler());
    let (mut easy, mut hard) = (given(8), given(5));
    scheduler.run(&mut easy, Budget::UNLIMITED);
    scheduler.run(&mut hard, Budget::UNLIMITED);
    assert!(!turns(&easy).contains(&"tripler"));
    assert_eq!(numbers(&hard), [5, 16, 8, 4, 2, 1]);
}

#[test]
fn each_fact_records_its_source_its_basis_and_its_confidence() {
    let mut board = given(6);
    Scheduler::default().with(halver()).run(&mut board, Budget::UNLIMITED);
    let (id, odd) = board.first::<Odd>().unwrap();
    let entry = board.entry(id.any());
    assert_eq!((entry.source, entry.basis.as_slice(), entry.confidence), ("halver", &[odd.0.any()][..], 0.5));
    let trace = [
        "  #0 given: number 6",
        "halver bids 1.00 for 10 steps, woken by #0",
        "  #1 halver: number 3 <- #0",
        "halver bids 1.00 for 10 steps, woken by #1",
        "  #2 halver: 3 is odd (confidence 0.50) <- #1",
    ];
    assert_eq!(board.trace().lines().collect::<Vec<_>>(), trace);
}

#[test]
fn a_source_sees_all_its_news_in_one_turn() {
    let mut board = given(1);
    board.give(Number(2));
    Scheduler::default().with(remarker("remarker", 1.0, 1)).run(&mut board, Budget::UNLIMITED);
    assert_eq!((turns(&board).len(), board.all::<Remark>().count()), (1, 2));
}

#[test]
fn a_board_that_runs_out_of_steps_can_be_resumed() {
    let scheduler = Scheduler::default().with(halver());
    let mut board = given(32);
    assert_eq!(scheduler.run(&mut board, Budget::steps(25)), Stop::OutOfSteps);
    assert_eq!(numbers(&board), [32, 16, 8]);
    assert_eq!(scheduler.run(&mut board, Budget::UNLIMITED), Stop::Settled);
    assert_eq!(numbers(&board), [32, 16, 8, 4, 2, 1]);
}

#[test]
fn a_bid_beyond_the_budget_does_not_hold_up_a_cheap_one() {
    let scheduler = Scheduler::default().with(remarker("dear", 1000.0, 100)).with(remarker("cheap", 0.1, 5));
    let mut board = given(1);
    assert_eq!(scheduler.run(&mut board, Budget::steps(50)), Stop::OutOfSteps);
    assert_eq!(turns(&board), ["cheap"]);
}

#[test]
fn a_source_that_wakes_itself_for_nothing_still_spends_the_budget() {
    let echo = source("echo", 1.0, 0, |_, id: Id<Number>, posts| {
        posts.post(Number(0), &[id.any()]);
    });
    let mut board = given(0);
    assert_eq!(Scheduler::default().with(echo).run(&mut board, Budget::steps(7)), Stop::OutOfSteps);
    assert_eq!(turns(&board).len(), 7);
}

#[test]
fn an_interrupt_stops_the_work_after_the_current_turn() {
    let interrupt = AtomicBool::new(false);
    let interrupter = source("interrupter", 9.0, 1, |_, id: Id<Number>, posts| {
        interrupt.store(true, Ordering::Relaxed);
        posts.post(Remark, &[id.any()]);
    });
    let scheduler = Scheduler::default().with(halver()).with(interrupter);
    let mut board = given(8);
    assert_eq!(scheduler.run(&mut board, Budget { steps: 1000, interrupt: Some(&interrupt) }), Stop::Interrupted);
    assert_eq!((numbers(&board), board.all::<Remark>().count()), (vec![8], 1));
}
