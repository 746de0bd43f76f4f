//! Which of one function's variables stand for another's.

use index_vec::IndexVec;
use memchr::memmem;
use plansight_model::libc::effect;
use plansight_model::source::Span;
use plansight_model::syntax::{Constant, ExprKind, StmtKind, Storage, VarId, Variable};
use plansight_model::types::Type;
use plansight_rewrite::{is_constant, one_line};
use plansight_text::Kind;
use rustc_hash::FxHashMap;

use super::pieces::{Piece, Sort};
use crate::editing::layout::lifted;
use crate::editing::tokens::{renamed, with_tokens};
use crate::editing::view::View;

/// What it costs to declare a variable.
const FRESH: f32 = 0.9;
/// How many partial namings are kept.
const BEAM: usize = 12;

/// How often a variable stands beside each token, and at each depth of loops.
type Habits = FxHashMap<(u8, Vec<u8>), f32>;

/// A variable of the donor's, and the one that stands for it if it is not to be declared.
type Pair = (VarId, Option<VarId>);

pub struct Naming<'a> {
    ours: &'a View<'a>,
    donor: &'a View<'a>,
    /// By the donor's variable and then ours, from 0 to 1.
    affinities: IndexVec<VarId, IndexVec<VarId, f32>>,
}

/// A piece in the other function's names.
pub struct Named {
    pub text: Vec<u8>,
    /// Of the variables that have no counterpart.
    pub declarations: Vec<String>,
    pub cost: f32,
}

fn habits(view: &View) -> IndexVec<VarId, Habits> {
    let mut all = IndexVec::from_vec(vec![Habits::default(); view.function.variables.len()]);
    let whole = view.function.span;
    with_tokens(view.bytes(whole), |tokens| {
        for (id, var) in view.function.expressions.indices().filter_map(|id| Some((id, view.variable(id)?))) {
            let span = view.expression(id).span;
            let at = tokens.partition_point(|it| whole.start + it.span.start < span.start);
            let word = |at: usize| match tokens.get(at) {
                Some(it) if matches!(it.kind, Kind::Step(_)) => b"++".to_vec(),
                Some(it) if it.kind != Kind::Name => it.text.iter().copied().take(1).collect(),
                _ => Vec::new(),
            };
            let holder = view.holder(span);
            let depth = [holder].into_iter().chain(view.ancestors(holder)).filter(|&it| view.is_loop(it)).count() as u8;
            let first = view
                .called(holder)
                .map_or(&view.bytes(view.header(holder))[..usize::from(!view.is_simple(holder))], |it| it.0.as_bytes());
            let is_stepped = word(at + 1) == b"++" || word(at.wrapping_sub(1)) == b"++";
            let features = [(0, word(at.wrapping_sub(1))), (1, word(at + 1)), (2, [first, &[depth]].concat())];
            features.into_iter().for_each(|it| *all[var].entry(it).or_default() += 1.0);
            *all[var].entry((3, vec![depth])).or_default() += 3.0 * f32::from(is_stepped);
        }
    });
    // A parameter is input, as what is read is.
    for (var, _) in view.function.variables.iter_enumerated().filter(|(_, it)| it.storage == Storage::Parameter) {
        all[var].extend([((0, b"&".to_vec()), 1.0), ((2, b"scanf\0".to_vec()), 1.0)]);
    }
    all
}

fn cosine(a: &Habits, b: &Habits) -> f32 {
    let dot = |a: &Habits, b: &Habits| a.iter().map(|(key, count)| count * b.get(key).unwrap_or(&0.0)).sum::<f32>();
    dot(a, b) / (dot(a, a) * dot(b, b)).sqrt().max(1.0)
}

fn can_stand_for(ours: &Type, theirs: &Type) -> bool {
    match (ours.element(), theirs.element()) {
        (Some(ours), Some(theirs)) => ours == theirs,
        _ => ours == theirs || ours.is_integer() && theirs.is_integer() || ours.is_float() && theirs.is_float(),
    }
}

impl<'a> Naming<'a> {
    pub fn new(ours: &'a View<'a>, donor: &'a View<'a>) -> Self {
        let (own, theirs) = (habits(ours), habits(donor));
        let row = |(var, it): (VarId, &Variable)| {
            let affinity = |(other, own_variable): (VarId, &Variable)| {
                let order = 0.02 * var.index().abs_diff(other.index()).min(5) as f32;
                let likeness =
                    0.8 * cosine(&theirs[var], &own[other]) + 0.1 * f32::from(own_variable.ty == it.ty) - order;
                likeness + 0.5 * f32::from(own_variable.name == it.name)
            };
            ours.function.variables.iter_enumerated().map(affinity).collect()
        };
        Self { ours, donor, affinities: donor.function.variables.iter_enumerated().map(row).collect() }
    }

    fn is_mentioned(&self, name: &str) -> bool {
        memmem::find(&self.ours.file.bytes, name.as_bytes()).is_some()
    }

    /// Whether all that a piece calls is there to be called.
    pub fn can_name(&self, piece: Span) -> bool {
        let calls = self.donor.expressions_in(piece).into_iter().filter_map(|it| self.donor.call(it));
        calls.into_iter().all(|(name, _)| match name {
            "assert" => self.is_mentioned(name),
            _ => {
                effect(name).is_some()
                    || self.ours.unit.functions.iter().any(|it| it.name == name)
                    || self.donor.unit.functions.iter().all(|it| it.name != name) && self.is_mentioned(name)
            }
        })
    }

    /// The value of one of the donor's macros, where ours has none of that name.
    fn expanded(&self, name: &[u8], depth: usize) -> Option<String> {
        let is_named = |it: &&Constant| it.name.as_bytes() == name;
        let constant =
            self.donor.unit.constants.iter().find(is_named).filter(|it| it.parameters.is_empty() && depth < 4)?;
        let is_macro = self.donor.file.bytes[constant.span.start as usize] == b'#';
        let value = constant
            .value
            .iter()
            .copied()
            .reduce(Span::join)
            .filter(|_| is_macro && !self.ours.unit.constants.iter().any(|it| is_named(&it)))?;
        one_line(&renamed(self.donor.bytes(value), |name| self.expanded(name, depth + 1)))
    }

    /// The likeliest first.
    pub fn namings(&self, graft: &Piece, site: &Piece, most: usize) -> Vec<Named> {
        let (ours, donor) = (self.ours, self.donor);
        let mentioned = |view: &View, span: Span| {
            let ids = view.expressions_in(span).into_iter().filter(|&it| !is_constant(view.function, it));
            let mut all: Vec<VarId> = Vec::new();
            for var in ids.filter_map(|it| view.variable(it)).filter(|&it| {
                !span.contains(Span {
                    end: view.function.variables[it].scope.start,
                    ..view.function.variables[it].scope
                })
            }) {
                all.extend((!all.contains(&var)).then_some(var));
            }
            all
        };
        let (there, own) = (ours.variables_at(site.span), mentioned(ours, site.span));
        let mut namings: Vec<(f32, Vec<Pair>)> = vec![(0.0, Vec::new())];
        for (place, var) in mentioned(donor, graft.span).into_iter().enumerate() {
            let variable = &donor.function.variables[var];
            let suiting = there.iter().filter(|(_, it)| can_stand_for(&it.ty, &variable.ty));
            let cost = |other: VarId| {
                let bonus =
                    own.iter().position(|&it| it == other).map_or(0.0, |at| if at == place { 0.4 } else { 0.25 });
                (1.0 - self.affinities[var][other] - bonus).max(0.0)
            };
            let mut options: Vec<_> = suiting.map(|&(other, _)| (cost(other), Some(other))).collect();
            let is_standard = variable.storage == Storage::Global && there.iter().all(|it| it.1.name != variable.name);
            if is_standard && (variable.name.starts_with("std") || self.is_mentioned(&variable.name)) {
                continue;
            }
            let can_declare = matches!(site.sort, Sort::Statements | Sort::Gap)
                && variable.storage == Storage::Local
                && self.declaration(var, "").is_some();
            options.extend(can_declare.then_some((FRESH, None)));
            let grown = namings.iter().flat_map(|(total, pairs)| {
                let free = options.iter().filter(|(_, other)| other.is_none() || pairs.iter().all(|it| it.1 != *other));
                free.map(move |&(cost, other)| (total + cost, [&pairs[..], &[(var, other)]].concat()))
            });
            namings = grown.collect();
            namings.sort_by(|a, b| a.0.total_cmp(&b.0));
            namings.truncate(BEAM);
        }
        let best = namings.first().map_or(0.0, |it| it.0);
        let named = |(total, pairs): &(f32, Vec<_>)| self.named(graft, pairs, 0.3 * best + (total - best));
        namings.iter().take(most).map(named).collect()
    }

    fn named(&self, graft: &Piece, pairs: &[Pair], cost: f32) -> Named {
        let name = |&(var, other): &Pair| {
            let Some(other) = other else {
                let mut name = self.donor.function.variables[var].name.to_string();
                while self.ours.function.variables.iter().any(|it| it.name == name) {
                    name.push('2');
                }
                return name;
            };
            self.ours.function.variables[other].name.to_string()
        };
        let text = renamed(&lifted(self.donor, graft.span, 0), |word| {
            let pair = pairs.iter().find(|it| self.donor.function.variables[it.0].name.as_bytes() == word);
            pair.map(name).or_else(|| self.expanded(word, 0))
        });
        let fresh = pairs.iter().filter(|it| it.1.is_none()).filter_map(|pair| self.declaration(pair.0, &name(pair)));
        Named { text, declarations: fresh.collect(), cost }
    }

    /// Of a number of the donor's, with its first value if that is constant.
    fn declaration(&self, var: VarId, name: &str) -> Option<String> {
        let donor = self.donor;
        let ty = match donor.function.variables[var].ty {
            Type::CHAR => "char",
            Type::INT => "int",
            Type::LONG => "long",
            Type::Float { bits: 32 } => "float",
            Type::DOUBLE => "double",
            _ => return None,
        };
        let mut declared = donor
            .function
            .statements
            .iter()
            .flat_map(|it| if let StmtKind::Declare(all) = &it.kind { &all[..] } else { &[] });
        let value = declared
            .find(|it| it.0 == var)?
            .1
            .filter(|&it| is_constant(donor.function, it) || matches!(donor.expression(it).kind, ExprKind::Int(_)));
        let value = value.and_then(|it| one_line(&renamed(donor.text(it).as_bytes(), |word| self.expanded(word, 0))));
        Some(format!("{ty} {name}{};", value.map(|it| format!(" = {it}")).unwrap_or_default()))
    }
}
