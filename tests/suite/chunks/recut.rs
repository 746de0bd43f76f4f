//! Cutting again, after a failure or a recognised plan.

use plansight_blackboard::{Budget, Scheduler};
use plansight_chunker::Chunker;
use plansight_model::chunk::{Chunk, Cut};
use plansight_model::plan::FormId;
use plansight_model::recognition::{Instance, NoPlanFits, Proof};

use super::{Chunked, SPREAD};

const FUSED: &str = "int f(int *a, int *b, int n) {
    int sum = 0;
    int best = a[0];
    for (int i = 0; i < n; i++) {
        if (a[i] < 0) break;
        sum += a[i];
        if (a[i] > best)
            best = a[i];
        if (a[i] == 3) continue;
        b[i] = a[i];
    }
    return sum + best;
}";

impl Chunked {
    /// Says that the statements on some lines are a plan, found in the chunk with this row.
    fn recognise(&mut self, row: &str, lines: &[u32]) {
        let (chunk, _) = self.0.all::<Chunk>().find(|(_, it)| self.row(it).starts_with(row)).unwrap();
        let file = &self.0.first::<plansight_model::syntax::Definition>().unwrap().1.file;
        let on_lines =
            self.function().statements.iter_enumerated().filter(|it| lines.contains(&file.line(it.1.span.start)));
        self.0.give(Instance {
            chunk,
            form: FormId { plan: 0.into(), form: 0 },
            name: "plan".into(),
            statements: on_lines.map(|(id, _)| id).collect(),
            roles: Vec::new(),
            proof: Proof::Structure { exact: true },
        });
        Scheduler::default().with(Chunker).run(&mut self.0, Budget::UNLIMITED);
    }

    fn slices(&self) -> Vec<(String, Vec<u32>)> {
        let slices = self.chunks().filter(|it| it.cut == Cut::Slice);
        slices.map(|it| (it.output_names(self.function()).join(", "), self.lines(it))).collect()
    }
}

#[test]
fn a_producer_merges_with_its_only_consumer_and_merges_do_not_chain() {
    let chunked = Chunked::refused(SPREAD);
    let top = chunked.chunks().filter(|it| it.cut == Cut::Merged && it.parent.is_none());
    assert_eq!(
        top.map(|it| chunked.row(it)).collect::<Vec<_>>(),
        [
            "A B C D: a, n -> average",
            "D E F G: a, sum, n -> sum'",
            "E F G H: a, n, average -> average'",
            "H I: sum', n -> deviation'"
        ]
    );
    assert_eq!(chunked.rows(Cut::Whole), ["A B C D E F G H I J: a, n -> the result"]);
}

#[test]
fn each_new_chunk_rests_on_the_failure_of_a_chunk_that_it_overlaps() {
    let chunked = Chunked::refused(FUSED);
    let recut: Vec<_> = chunked.0.all::<Chunk>().filter(|(_, it)| it.cut != Cut::Smallest).collect();
    assert!(recut.len() >= 4);
    for (id, chunk) in recut {
        let cause = chunked.0.entry(chunked.0.entry(id.any()).basis[0]).downcast::<NoPlanFits>().unwrap();
        assert!(chunked.0[cause.chunk].members.iter().any(|&it| chunk.contains(it)));
    }
}

#[test]
fn a_swap_is_connected_without_the_steps_beside_it() {
    let chunked = Chunked::refused(
        "void f(int *a, int i, int j) { while (i < j) { int t = a[i]; a[i] = a[j]; a[j] = t; i++; j--; } }",
    );
    assert_eq!(chunked.rows(Cut::Connected), ["A1 A2 A3: a, i, j -> *a"]);
    let chunked = Chunked::refused("int f(int a, int b) { int t = a; a = b; b = t; return a - b; }");
    assert_eq!(chunked.rows(Cut::Connected), ["A B C: a, b -> a', b'"]);
}

#[test]
fn a_swap_is_found_inside_a_longer_run() {
    let chunked = Chunked::refused(
        "void f(int *a, int n) { int j = n / 2; int t = a[0]; a[0] = a[j]; a[j] = t; a[n] = j; puts(\"\"); }",
    );
    assert!(chunked.rows(Cut::Connected).contains(&"B C D: a, j -> *a".into()));
}

#[test]
fn the_writes_of_a_list_insert_are_connected() {
    let chunked = Chunked::refused(
        "struct node { int x; struct node *next; } *head;
        void f(int x) { puts(\"\"); struct node *p = malloc(sizeof *p); p->x = x; p->next = head; head = p; }",
    );
    assert_eq!(chunked.rows(Cut::Connected), ["B C D E: x, head -> *p, head"]);
}

#[test]
fn a_fused_loop_comes_apart_and_each_slice_keeps_the_jumps_that_steer_it() {
    let expected = [("sum", vec![2, 4, 5, 6]), ("best", vec![3, 4, 5, 7, 8]), ("*b", vec![4, 5, 9, 10])];
    assert_eq!(Chunked::refused(FUSED).slices(), expected.map(|(output, lines)| (output.to_owned(), lines)));
}

#[test]
fn fields_and_printing_are_outputs_but_a_counter_and_input_are_not() {
    let chunked = Chunked::refused(
        r#"struct s { int n, sum; };
        void f(struct s *s) {
            for (int i = 0, x; i < s->n; i++) {
                printf("next?");
                scanf("%d", &x);
                s->sum += x;
        } }"#,
    );
    assert_eq!(chunked.slices(), [("the world".into(), vec![3, 4]), ("the world, *s".into(), vec![3, 5, 6])]);
    let single = Chunked::refused("int f(int n) { int s = 0; for (int i = 0; i < n; i++) s += getchar(); return s; }");
    assert_eq!(single.slices(), []);
}

#[test]
fn a_slice_keeps_a_write_through_an_alias() {
    let chunked = Chunked::refused(
        "int f(int *a, int n) { int sum = 0, *p = a + 1;
            for (int i = 0; i < n; i++) {
                p[i] = i;
                sum += a[i]; }
            return sum; }",
    );
    assert_eq!(chunked.slices(), [("*a".into(), vec![2, 3])]);
}

#[test]
fn a_recognised_loop_is_sliced_by_the_outputs_that_its_plan_leaves_out() {
    let mut chunked = Chunked::new(FUSED);
    chunked.recognise("A B C D:", &[2, 4, 5, 6]);
    assert_eq!(chunked.slices().into_iter().map(|it| it.0).collect::<Vec<_>>(), ["best", "*b"]);
}

#[test]
fn a_recognised_chunk_takes_in_what_links_its_parts() {
    let mut chunked = Chunked::new(SPREAD);
    chunked.recognise("I:", &[7, 8, 9, 10, 11, 14]);
    assert_eq!(chunked.rows(Cut::Recognised), ["E F G H I: a, n, average -> deviation'"]);
}

#[test]
fn a_plan_that_spans_chunks_makes_one_of_them_once() {
    let mut chunked = Chunked::new(SPREAD);
    chunked.recognise("A B C:", &[3, 4, 5]);
    chunked.recognise("D:", &[3, 4, 5, 6]);
    chunked.recognise("H:", &Vec::from_iter(3..=13));
    chunked.recognise("A B C D:", &[3, 4, 5, 6]);
    assert_eq!(chunked.rows(Cut::Recognised), ["A B C D: a, n -> average", "A B C D E F G H: a, n -> average'"]);
}
