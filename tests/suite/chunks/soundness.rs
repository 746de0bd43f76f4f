//! On generated functions, the one-pass webs and interfaces are checked against a path-by-path search.

use std::collections::BTreeSet;

use plansight_model::chunk::{Cut, Datum};
use plansight_model::normal::{StmtId, StmtKind};

use super::Chunked;

/// Writes random statements over a few variables, with every kind of jump.
struct Generator {
    random: fastrand::Rng,
    labels: u32,
}

impl Generator {
    const LABELS: u32 = 2;

    fn function(seed: u64) -> String {
        let mut this = Self { random: fastrand::Rng::with_seed(seed), labels: 0 };
        let mut body = this.block(3, false) + &this.block(3, false);
        body.extend((this.labels..Self::LABELS).map(|label| format!("l{label}: ;\n")));
        format!(
            "int g;\nint f(int a, int b, int *m) {{ int c = 0, d = 1, e, *p = &e;\n{body} return {}; }}",
            this.place()
        )
    }

    fn place(&mut self) -> &'static str {
        self.random.choice(["a", "a", "b", "b", "c", "c", "d", "d", "e", "g", "*p", "m[a]"]).unwrap()
    }

    fn block(&mut self, depth: u32, in_loop: bool) -> String {
        (0..self.random.u32(1..5)).map(|_| self.statement(depth, in_loop) + "\n").collect()
    }

    fn statement(&mut self, depth: u32, in_loop: bool) -> String {
        let (x, y, z) = (self.place(), self.place(), self.place());
        let choice = self.random.u32(if depth == 0 { 6 } else { 0 }..20);
        let mut block = |is_loop| self.block(depth - 1, in_loop || is_loop);
        match choice {
            0 => format!("if ({x}) {{ {} }}", block(false)),
            1 => format!("if ({x}) {{ {} }} else if ({y}) {{ {} }} else {z}++;", block(false), block(false)),
            2 => format!("while ({x} < {y}) {{ {} }}", block(true)),
            3 => format!("for ({x} = 0; {x} < 9; {x}++) {{ {} }}", block(true)),
            4 => format!("do {{ {} }} while ({x});", block(true)),
            5 => {
                format!("switch ({x}) {{ case 1: {} case 2: {} break; default: {y} = 2; }}", block(false), block(false))
            }
            6 if in_loop => format!("if ({x}) break;"),
            7 if in_loop => format!("if ({x}) continue;"),
            8 => format!("if ({x}) goto l{};", self.random.u32(..Self::LABELS)),
            9 if self.labels < Self::LABELS => {
                self.labels += 1;
                format!("l{}: {x} = {y};", self.labels - 1)
            }
            10 => format!("if ({x}) return {y};"),
            11 => format!("{x} = work({y});"),
            12..16 => format!("{x} = 1;"),
            _ => format!("{x} = {y} + {z};"),
        }
    }
}

fn each_function(check: impl Fn(&Chunked, &str)) {
    for code in (0..150).map(Generator::function) {
        check(&Chunked::refused(&code), &code);
    }
}

/// Each definition, with a statement that reads it and what flows between them.
fn dependences(chunked: &Chunked, code: &str) -> Vec<(StmtId, StmtId, Datum)> {
    let flow = &chunked.primes().flow;
    let mut dependences = Vec::new();
    for read in flow.accesses(0.into()..chunked.function().statements.next_idx()).iter().filter(|it| !it.writes()) {
        for (web, _) in flow.webs.iter_enumerated().filter(|(_, it)| it.location == read.location) {
            let definitions = flow.reaching_definitions(read.statement, web);
            assert!(web == read.web || definitions.is_empty(), "a definition reaches another web's use in\n{code}");
            dependences.extend(definitions.into_iter().map(|it| (it, read.statement, read.datum)));
        }
    }
    dependences
}

#[test]
fn every_dependence_that_crosses_the_edge_of_a_chunk_is_an_input_or_output() {
    each_function(|chunked, code| {
        let function = chunked.function();
        for (definition, reader, datum) in dependences(chunked, code) {
            for chunk in chunked.chunks() {
                // The slices of one loop share its control, so what one writes for another is no output.
                let is_around = !chunk.roots.iter().any(|&root| function.contains(root, reader));
                let is_kept = match (chunk.contains(definition), chunk.contains(reader)) {
                    (false, true) => chunk.inputs.contains(&datum),
                    (true, false) if is_around => chunk.outputs.contains(&datum),
                    _ => true,
                };
                assert!(is_kept, "{} lacks {:?} in\n{code}", chunked.row(chunk), datum.name(function));
            }
        }
    });
}

#[test]
fn a_slice_has_every_definition_in_its_loop_that_it_reads() {
    each_function(|chunked, code| {
        let function = chunked.function();
        for (definition, reader, _) in dependences(chunked, code) {
            for slice in chunked.chunks().filter(|it| it.cut == Cut::Slice && it.contains(reader)) {
                let is_in_loop = function.contains(*slice.roots.last().unwrap(), definition);
                assert!(slice.contains(definition) || !is_in_loop, "{} in\n{code}", chunked.row(slice));
            }
        }
    });
}

#[test]
fn the_first_cut_is_a_partition_and_no_chunk_is_posted_twice() {
    each_function(|chunked, code| {
        for (id, statement) in chunked.function().statements.iter_enumerated() {
            // The chunks that have a statement form one chain of parents, from the top level down.
            let holders =
                chunked.0.all().filter(|(_, it): &(_, &super::Chunk)| it.cut == Cut::Smallest && it.contains(id));
            let innermost = holders.fold(None, |outer, (holder, chunk)| {
                assert_eq!(chunk.parent, outer, "{code}");
                Some(holder)
            });
            assert!(
                innermost.is_some() || matches!(statement.kind, StmtKind::Scope { .. } | StmtKind::Target(_)),
                "{code}"
            );
        }
        let distinct: BTreeSet<_> = chunked.chunks().map(|it| &it.members).collect();
        assert_eq!(distinct.len(), chunked.chunks().count(), "{code}");
    });
}
