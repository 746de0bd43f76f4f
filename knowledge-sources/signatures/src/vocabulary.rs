//! Level 5: the words in the names of variables, fields, constants, types and functions.

use std::ops::Range;

use index_vec::{IndexVec, index_vec};
use plansight_model::normal::{ExprKind, Function, StmtId, StmtKind, VarId};
use plansight_model::types::Type;
use plansight_model::words::{Word, words};

macro_rules! words {
    ($($word:literal)*) => { &[$(Word::new($word)),*] };
}

/// Words that could be in any code, in alphabetical order.
const EMPTY_WORDS: &[Word] = words! {
    b"any" b"arg" b"aux" b"data" b"false" b"get" b"int" b"is" b"main" b"my" b"null" b"of" b"plan" b"ptr" b"res"
    b"result" b"ret" b"temp" b"the" b"tmp" b"to" b"true" b"val" b"value" b"var" b"variant"
};

pub struct Vocabulary {
    /// Those of the function's name, then those of each statement.
    words: Vec<Word>,
    of_name: usize,
    of_statement: IndexVec<StmtId, Range<usize>>,
}

impl Vocabulary {
    pub fn new(function: &Function, name: &str, source: &[u8]) -> Self {
        let mut words = Vec::with_capacity(function.expressions.len());
        add(name.as_bytes(), &mut words);
        let of_name = words.len();
        // A variable's name and type are split once; after that their words are copied.
        let mut of_variable: IndexVec<VarId, Option<Range<usize>>> = index_vec![None; function.variables.len()];
        let mut add_variable = |var: VarId, words: &mut Vec<Word>| match &of_variable[var] {
            Some(first) => words.extend_from_within(first.clone()),
            None => {
                let (start, variable) = (words.len(), &function.variables[var]);
                add(variable.name.as_bytes(), words);
                if let Type::Record(tag) = variable.ty.element().unwrap_or(&variable.ty) {
                    add(tag.as_bytes(), words);
                }
                of_variable[var] = Some(start..words.len());
            }
        };

        let mut of_statement = IndexVec::with_capacity(function.statements.len());
        for statement in &function.statements {
            let start = words.len();
            if let StmtKind::Call { result: Some(var), .. } | StmtKind::Clear(var) = statement.kind {
                add_variable(var, &mut words);
            }
            for root in statement.kind.expressions().filter(|_| !statement.inlined) {
                function.walk(root, &mut |_, expr| match &expr.kind {
                    ExprKind::Var(var) => add_variable(*var, &mut words),
                    ExprKind::Field(_, name) | ExprKind::Function(name) => add(name.as_bytes(), &mut words),
                    // A named constant has become its value, but its name is still in the text.
                    ExprKind::Int(_) | ExprKind::Float(_) => {
                        add(source.get(expr.span.range()).filter(|it| is_name(it)).unwrap_or_default(), &mut words)
                    }
                    _ => {}
                });
            }
            of_statement.push(start..words.len());
        }
        // What a helper is called says more than the names inside it.
        for call in &function.helper_calls {
            let start = words.len();
            add(call.name.as_bytes(), &mut words);
            of_statement[call.entry] = start..words.len();
        }
        Self { words, of_name, of_statement }
    }

    pub fn of(&self, statements: &[StmtId]) -> Vec<Word> {
        let ranges =
            || statements.iter().map(|&it| self.of_statement[it].clone()).chain(std::iter::once(0..self.of_name));
        let mut words = Vec::with_capacity(ranges().map(|it| it.len()).sum());
        ranges().for_each(|range| words.extend_from_slice(&self.words[range]));
        words.sort_unstable();
        words.dedup();
        words
    }
}

fn is_name(text: &[u8]) -> bool {
    text.first().is_some_and(u8::is_ascii_alphabetic) && text.iter().all(|it| it.is_ascii_alphanumeric() || *it == b'_')
}

/// Adds the telling words of a name.
fn add(name: &[u8], to: &mut Vec<Word>) {
    to.extend(
        words(name)
            .filter(|word| word.len() > 1)
            .map(Word::new)
            .filter(|word| EMPTY_WORDS.binary_search(word).is_err()),
    );
}
