//! One version of a function, as it was written or with an edit, and the pieces of it that are examined.

use plansight_analysis::normalise::normalise;
use plansight_analysis::values::evaluate;
use plansight_interpreter::subject::Scene;
use plansight_model::normal::{Function, StmtId, VarId};
use plansight_model::source::{SourceFile, Span};
use plansight_model::syntax::{self, Parsed};
use plansight_model::values::Values;

/// A loop with no more statements than this is examined as one piece with the loops inside it.
const LARGEST_NEST: usize = 70;
/// Larger loops, and larger functions that have none, are not examined.
const LARGEST_LOOP: usize = 200;
const LARGEST_STRAIGHT: usize = 30;

#[derive(Clone, Copy)]
pub(crate) struct Version<'a> {
    pub file: &'a SourceFile,
    pub parsed: &'a Parsed,
    pub function: &'a Function,
    pub values: &'a Values,
    /// Arrays, each with the variable that is presumed to hold its length.
    pub lengths: &'a [(VarId, VarId)],
}

/// What a version that is on no board is made of. Its nodes have the spans that they had before the edit.
pub(crate) struct Draft {
    pub parsed: Parsed,
    pub function: Function,
    values: std::cell::OnceCell<Values>,
}

impl Draft {
    pub fn new(parsed: Parsed) -> Self {
        Self { function: normalise(&parsed), parsed, values: Default::default() }
    }

    pub fn version<'a>(&'a self, file: &'a SourceFile, lengths: &'a [(VarId, VarId)]) -> Version<'a> {
        let values = self.values.get_or_init(|| evaluate(&self.function));
        Version { file, parsed: &self.parsed, function: &self.function, values, lengths }
    }
}

/// The scene whose focus is the code in a span, which is how the same piece is found in each version.
pub(crate) fn scene_at(function: &Function, span: Span) -> Option<Scene<'_>> {
    let mut inside = function.statements.iter_enumerated().filter(|(_, it)| span.contains(it.span)).map(|it| it.0);
    let first = inside.next()?;
    Scene::covering(function, first, inside.next_back().unwrap_or(first))
}

pub(crate) fn hull(function: &Function, statements: impl IntoIterator<Item = StmtId>) -> Option<Span> {
    statements.into_iter().map(|id| function.statements[id].span).reduce(Span::join)
}

impl<'a> Version<'a> {
    pub fn syntax(self) -> &'a syntax::Function {
        &self.parsed.function
    }

    pub fn bytes(self, span: Span) -> &'a [u8] {
        self.file.bytes.get(span.range()).unwrap_or_default()
    }

    /// Those that the function never names.
    pub fn unused_parameters(self) -> Vec<VarId> {
        let mut unused = self.function.parameters.to_vec();
        for expr in &self.syntax().expressions {
            if let syntax::ExprKind::Var(var) = expr.kind {
                unused.retain(|&it| it != var);
            }
        }
        unused
    }

    /// Source text on one line.
    pub fn text(self, span: Span) -> String {
        self.file.text(span).split_whitespace().collect::<Vec<_>>().join(" ")
    }

    /// The function's own loops, or the whole of a small function that has none.
    pub fn scenes(self) -> Vec<Scene<'a>> {
        let function = self.function;
        let is_own_loop = |&id: &StmtId| function.is_loop(id) && !function.statements[id].inlined;
        let mut ends = Vec::new();
        let mut next = StmtId::new(0);
        for id in function.statements.indices().filter(is_own_loop) {
            let (size, header) = (function.subtree(id).count(), function.statements[id].span);
            let is_leaf = || !function.subtree(id).skip(1).any(|it| is_own_loop(&it));
            if id >= next && (size <= LARGEST_NEST || size <= LARGEST_LOOP && is_leaf()) {
                let starts = (0..id.index())
                    .rev()
                    .map(StmtId::new)
                    .take_while(|&it| header.contains(function.statements[it].span));
                ends.push((starts.last().unwrap_or(id), id));
                next = function.statements[id].end;
            }
        }
        if ends.is_empty() && function.statements.len() <= LARGEST_STRAIGHT {
            ends.extend(function.body.first().copied().zip(function.body.last().copied()));
        }
        let scenes = ends.into_iter().filter_map(|(first, last)| Scene::covering(function, first, last));
        scenes.map(|scene| scene.presuming(self.lengths)).collect()
    }
}
