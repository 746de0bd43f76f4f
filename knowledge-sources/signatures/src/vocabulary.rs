//! Level 5: the words in the names of variables, fields, constants, types and functions.

use std::ops::Range;

use index_vec::IndexVec;
use plansight_model::Name;
use plansight_model::normal::{ExprKind, Function, StmtId, StmtKind};
use plansight_model::types::Type;
use plansight_model::words::words;
use rustc_hash::FxHashMap;

/// Words that could be in any code.
#[rustfmt::skip]
const EMPTY_WORDS: &[&str] = &[
    "any", "arg", "aux", "data", "false", "get", "int", "is", "main", "my", "null", "of", "plan", "ptr", "res", "result",
    "ret", "temp", "the", "tmp", "to", "true", "val", "value", "var", "variant",
];

pub struct Vocabulary {
    words: Vec<Name>,
    /// Indices into `words`, statement after statement. Those of the function's name come first.
    uses: Vec<u32>,
    of_statement: IndexVec<StmtId, Range<usize>>,
    of_name: usize,
}

impl Vocabulary {
    pub fn new(function: &Function, name: &str, source: &[u8]) -> Self {
        let mut words = Vec::new();
        let mut uses: Vec<u32> = Vec::new();
        // A name is split once; after that its words are copied from where they were first used.
        let mut seen: FxHashMap<&[u8], Range<usize>> = FxHashMap::default();
        let mut add = |name, uses: &mut Vec<u32>| match seen.get(name) {
            Some(first) => uses.extend_from_within(first.clone()),
            None => {
                let start = uses.len();
                for word in split(name) {
                    uses.push(words.len() as u32);
                    words.push(word);
                }
                seen.insert(name, start..uses.len());
            }
        };
        add(name.as_bytes(), &mut uses);
        let of_name = uses.len();

        let mut of_statement = IndexVec::with_capacity(function.statements.len());
        for statement in &function.statements {
            let start = uses.len();
            if let StmtKind::Call { result: Some(var), .. } | StmtKind::Clear(var) = statement.kind {
                add(function.variables[var].name.as_bytes(), &mut uses);
            }
            for root in statement.kind.expressions() {
                function.walk(root, &mut |id, _| {
                    let expr = &function.expressions[id];
                    match &expr.kind {
                        ExprKind::Var(var) => add(function.variables[*var].name.as_bytes(), &mut uses),
                        ExprKind::Field(_, name) | ExprKind::Function(name) => add(name.as_bytes(), &mut uses),
                        // A named constant has become its value, but its name is still in the text.
                        ExprKind::Int(_) | ExprKind::Float(_) => {
                            let text = source.get(expr.span.range()).filter(|it| is_name(it));
                            text.into_iter().for_each(|name| add(name, &mut uses));
                        }
                        _ => {}
                    }
                    if let Type::Record(name) = &expr.ty {
                        add(name.as_bytes(), &mut uses);
                    }
                });
            }
            of_statement.push(start..uses.len());
        }
        Self { words, uses, of_statement, of_name }
    }

    pub fn of(&self, statements: &[StmtId]) -> Vec<Name> {
        let ranges = statements.iter().map(|&it| self.of_statement[it].clone()).chain(std::iter::once(0..self.of_name));
        let mut used: Vec<u32> = ranges.flat_map(|range| &self.uses[range]).copied().collect();
        used.sort_unstable();
        used.dedup();
        let mut words: Vec<Name> = used.into_iter().map(|it| self.words[it as usize].clone()).collect();
        words.sort_unstable();
        words.dedup();
        words
    }
}

fn is_name(text: &[u8]) -> bool {
    text.first().is_some_and(u8::is_ascii_alphabetic) && text.iter().all(|it| it.is_ascii_alphanumeric() || *it == b'_')
}

/// The telling words of a name, in lower case.
fn split(name: &[u8]) -> impl Iterator<Item = Name> {
    let lower = |word: &[u8]| word.iter().map(|it| char::from(it.to_ascii_lowercase())).collect::<Name>();
    words(name)
        .filter(|word| word.len() > 1)
        .map(lower)
        .filter(|word| EMPTY_WORDS.binary_search(&word.as_str()).is_err())
}
