//! Which statements can give a value to which, across functions. It goes by variables and not by their parts, so it
//! errs towards too many.

use std::collections::BTreeMap;

use index_vec::IndexVec;
use plansight_model::Name;
use plansight_model::libc::{Effect, effect};
use plansight_model::source::Span;
use plansight_model::spectra::{Places, Spectra, StatementId};
use plansight_model::syntax::{ExprId, ExprKind, Function, StmtKind, Storage, Unit, VarId};
use rustc_hash::FxHashMap;

/// Sources further than this are not looked for.
const MAX_DISTANCE: u32 = 6;

/// Something that carries a value from one statement to another.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Carrier<'a> {
    /// A variable of the function that has this name.
    Local(&'a Name, VarId),
    Global(&'a Name),
    Result(&'a Name),
}

#[derive(Clone, Default)]
struct Links<'a> {
    /// Each with the place that names it.
    reads: Vec<(Span, Carrier<'a>)>,
    /// The innermost condition or loop around it.
    guard: Option<StatementId>,
}

pub struct Dependences<'a> {
    links: IndexVec<StatementId, Links<'a>>,
    writers: FxHashMap<Carrier<'a>, Vec<StatementId>>,
}

impl<'a> Dependences<'a> {
    pub fn new(units: &[&'a Unit], spectra: &Spectra, places: &Places) -> Self {
        let links = vec![Links::default(); spectra.statements.len()].into();
        let mut all = Self { links, writers: FxHashMap::default() };
        let callees = units.iter().flat_map(|unit| &unit.functions).map(|it| (&it.name, it)).collect();
        for unit in units {
            for function in &unit.functions {
                let holder = |span| places.holding(&unit.file, span);
                all.add_statements(function, &holder);
                all.add_expressions(function, &callees, &holder);
            }
        }
        all
    }

    fn add_statements(&mut self, function: &'a Function, holder: &dyn Fn(Span) -> Option<StatementId>) {
        let ranked = function.statements.iter().filter_map(|it| Some((holder(it.header)?, it)));
        let mut ranked: Vec<_> = ranked.collect();
        ranked.sort_by_key(|(_, it)| it.span.start);
        let mut around: Vec<(StatementId, Span)> = Vec::new();
        for (id, statement) in ranked {
            around.retain(|(_, span)| span.contains(statement.span));
            if let Some(&(guard, _)) = around.last().filter(|&&(guard, _)| guard != id) {
                self.links[id].guard = Some(guard);
            }
            around.push((id, statement.span));
            match &statement.kind {
                StmtKind::Return(Some(_)) => self.add_writer(Carrier::Result(&function.name), id),
                StmtKind::Declare(declared) => {
                    let started = declared.iter().filter(|(_, value)| value.is_some());
                    started.for_each(|&(var, _)| self.add_writer(carrier(function, var), id));
                }
                _ => {}
            }
        }
    }

    fn add_expressions(
        &mut self,
        function: &'a Function,
        callees: &FxHashMap<&Name, &'a Function>,
        holder: &dyn Fn(Span) -> Option<StatementId>,
    ) {
        for expression in &function.expressions {
            let Some(id) = holder(expression.span) else { continue };
            let mut written = Vec::new();
            let mut read = |carrier| self.links[id].reads.push((expression.span, carrier));
            match &expression.kind {
                &ExprKind::Var(var) => read(carrier(function, var)),
                ExprKind::Function(name) => read(Carrier::Result(name)),
                &(ExprKind::Assign { target, .. } | ExprKind::Step { target, .. }) => {
                    written.extend(root(function, target))
                }
                ExprKind::Call { callee, arguments } => {
                    let ExprKind::Function(name) = &function.expressions[*callee].kind else { continue };
                    if !matches!(effect(name), Some(Effect::Pure | Effect::Prints)) {
                        let pointers = arguments.iter().filter(|&&it| function.expressions[it].ty.element().is_some());
                        written.extend(pointers.filter_map(|&pointer| root(function, pointer)));
                    }
                    for (callee, &parameter) in
                        callees.get(name).iter().flat_map(|it| it.parameters.iter().map(move |p| (*it, p)))
                    {
                        written.push(carrier(callee, parameter));
                        // What the callee stores through it comes back.
                        if callee.variables[parameter].ty.element().is_some() {
                            read(carrier(callee, parameter));
                        }
                    }
                }
                _ => {}
            }
            written.into_iter().for_each(|carrier| self.add_writer(carrier, id));
        }
    }

    fn add_writer(&mut self, carrier: Carrier<'a>, statement: StatementId) {
        self.writers.entry(carrier).or_default().push(statement);
    }

    /// The statements that ran and that a part of a statement can have its value from, each with its distance from 1.
    pub fn sources(
        &self,
        statement: StatementId,
        part: Span,
        ran: impl Fn(StatementId) -> bool,
    ) -> BTreeMap<StatementId, u32> {
        let named = self.links[statement].reads.iter().filter(|&&(span, _)| part.contains(span));
        let (mut carriers, mut guards): (Vec<_>, Vec<_>) = (named.map(|&(_, carrier)| carrier).collect(), Vec::new());
        let (mut found, mut followed) = (BTreeMap::new(), rustc_hash::FxHashSet::default());
        for distance in 1..=MAX_DISTANCE {
            let writers = carriers.drain(..).filter(|&it| followed.insert(it)).filter_map(|it| self.writers.get(&it));
            let mut sources: Vec<_> = writers.flatten().copied().chain(guards.drain(..)).collect();
            sources.retain(|&it| it != statement && ran(it) && !found.contains_key(&it));
            for source in sources {
                if found.insert(source, distance).is_none() {
                    carriers.extend(self.links[source].reads.iter().map(|&(_, carrier)| carrier));
                    guards.extend(self.links[source].guard);
                }
            }
        }
        found
    }
}

fn carrier(function: &Function, var: VarId) -> Carrier<'_> {
    match &function.variables[var] {
        global if global.storage == Storage::Global => Carrier::Global(&global.name),
        _ => Carrier::Local(&function.name, var),
    }
}

/// The variable that a place is in, or is reached from.
fn root(function: &Function, place: ExprId) -> Option<Carrier<'_>> {
    use ExprKind::{AddressOf, Binary, Cast, Deref, Index, Member, Step, Var};
    match function.expressions[place].kind {
        Var(var) => Some(carrier(function, var)),
        Index(base, _) | Deref(base) | AddressOf(base) | Cast(base) | Binary(_, base, _) => root(function, base),
        Member { base, .. } | Step { target: base, .. } => root(function, base),
        _ => None,
    }
}
