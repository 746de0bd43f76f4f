//! The Rust interface.

use plansight::blackboard::{Bid, Board, Fact, Kind, KnowledgeSource, News, Posts};
use plansight::model::Name;
use plansight::model::recognition::Instance;
use plansight::{Analyser, Sources};

use crate::support::{Sandbox, in_repository};

const SUM: &str =
    "int f(int *a, int n) { int s = 0; for (int i = 0; i < n; i++) s += a[i]; return s; }\nvoid g(void) {}";

struct Heard(Name);

impl Fact for Heard {
    fn describe(&self, _: &Board) -> String {
        format!("heard of {}", self.0)
    }
}

struct Listener;

impl KnowledgeSource for Listener {
    fn name(&self) -> &'static str {
        "listener"
    }

    fn wakes_on(&self) -> Vec<Kind> {
        vec![Kind::of::<Instance>()]
    }

    fn bid(&self, _: &Board, news: News) -> Option<Bid> {
        Bid::each(news.count::<Instance>(), 1.0, 1)
    }

    fn run(&self, _: &Board, news: News, posts: &mut Posts) {
        news.of::<Instance>().for_each(|(id, it)| _ = posts.post(Heard(it.name.clone()), &[id.any()]));
    }
}

#[test]
fn a_source_from_outside_joins_the_team() {
    let traces = Analyser::new().unwrap().consult(&Sources::of_text("a.c", SUM), Listener, Board::trace);
    let heard = traces.iter().map(|(it, trace)| (it.name.as_str(), trace.contains("listener: heard of sum <- #")));
    assert_eq!(Vec::from_iter(heard), [("f", true), ("g", false)]);
}

#[test]
fn an_analyser_takes_plans_of_ones_own_and_refuses_broken_ones() {
    assert!(Analyser::with_libraries(&[in_repository("tests/library")]).unwrap().plan("total").is_some());
    let broken = Sandbox::with("odd.plan.c", "int x;");
    assert!(Analyser::with_libraries(&[broken.folder()]).is_err_and(|it| it.to_string().contains("odd.plan.c:1")));
}
