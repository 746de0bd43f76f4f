//! Gives each chunk a signature.
//!
//! Reads the normal form, its value graph and each [`Chunk`]. Posts [`Signed`]. Must not know what is in the plan
//! library: plans get their signatures from the same code, through [`of_plan`].

mod details;
mod traits;
mod vocabulary;

use plansight_blackboard::{Bid, Board, Fact, Kind, KnowledgeSource, News, Posts};
use plansight_model::chunk::Chunk;
use plansight_model::flow_traits::{Flow, Level, Trait, Traits};
use plansight_model::normal::{Function, StmtId, StmtKind};
use plansight_model::plan::Header;
use plansight_model::recognition::Signed;
use plansight_model::signature::{Control, Signature};
use plansight_model::syntax::Definition;
use plansight_model::values::{Anchor, Values};

use details::StatementDetails;
use traits::StatementTraits;
use vocabulary::Vocabulary;

pub struct Signer {
    /// Give signatures their details too, which only a crowd of plans is worth.
    pub is_detailed: bool,
}

/// What each statement adds to the signature of a chunk that holds it.
struct Parts {
    traits: StatementTraits,
    vocabulary: Vocabulary,
    details: Option<StatementDetails>,
}

impl KnowledgeSource for Signer {
    fn name(&self) -> &'static str {
        "signatures"
    }

    fn wakes_on(&self) -> Vec<Kind> {
        vec![Kind::of::<Chunk>()]
    }

    fn bid(&self, _: &Board, news: News) -> Option<Bid> {
        Bid::each(news.count::<Chunk>(), 1.0, 1)
    }

    fn run(&self, board: &Board, news: News, posts: &mut Posts) {
        let (Some((_, definition)), Some((_, function)), Some((graph, values))) =
            (board.first::<Definition>(), board.first::<Function>(), board.first::<Values>())
        else {
            return;
        };
        let sign_all = |parts: &Parts, posts: &mut Posts| {
            for (id, chunk) in news.of::<Chunk>() {
                posts.post(Signed { chunk: id, signature: parts.compose(function, &chunk.members) }, &[id.any()]);
            }
        };
        match board.first::<Parts>() {
            Some((_, parts)) => sign_all(parts, posts),
            None => {
                let details = self.is_detailed.then(|| {
                    StatementDetails::new(function, values, false).with_callees(function, &definition.file.bytes)
                });
                let parts = Parts { details, ..Parts::new(function, values, &definition.name, &definition.file.bytes) };
                sign_all(&parts, posts);
                posts.post(parts, &[graph.any()]);
            }
        }
    }
}

/// The signature of one form of a plan. Its flow is that of its anchor alone, since the rest may lie in other chunks.
pub fn of_plan(name: &str, header: &Header, function: &Function, values: &Values, source: &[u8]) -> Signature {
    let mut parts = Parts::new(function, values, name, source);
    // How the plan happens to be spelled is not asked of the code.
    parts.traits.on_the_way.iter_mut().for_each(|it| *it = Traits::NONE);
    let all: Vec<_> = function.statements.indices().collect();
    let mut flow = Flow::default();
    match values.anchor() {
        Some(Anchor::Loop(id)) => {
            flow = parts.compose(function, &function.subtree(values.loops[id].statement).collect::<Vec<_>>()).flow;
        }
        Some(Anchor::Action(_)) => flow.add(Level::Outside, parts.traits.of_actions(values)),
        Some(Anchor::Value(term)) => flow.add(Level::Outside, parts.traits.of_value(values, term)),
        None => {}
    }
    Signature { flow, details: details::of_plan(header, function, values), ..parts.compose(function, &all) }
}

impl Parts {
    fn new(function: &Function, values: &Values, name: &str, source: &[u8]) -> Self {
        Self {
            traits: StatementTraits::new(function, values),
            vocabulary: Vocabulary::new(function, name, source),
            details: None,
        }
    }

    fn compose(&self, function: &Function, members: &[StmtId]) -> Signature {
        let details = self.details.as_ref().map(|it| it.of(members.iter().copied())).unwrap_or_default();
        let mut signature = Signature { vocabulary: self.vocabulary.of(members), details, ..Signature::default() };
        let mut open: Vec<(StmtId, Control)> = Vec::new();
        let (mut loops, mut stores) = (0, [0; 3]);
        for &id in members {
            while let Some((_, closed)) = open.pop_if(|&mut (end, _)| end <= id) {
                loops -= usize::from(closed == Control::Loop);
            }
            let statement = &function.statements[id];
            let control = match statement.kind {
                StmtKind::Loop { .. } => Some(Control::Loop),
                StmtKind::If { .. } if !is_loop_test(function, id) => Some(Control::Conditional),
                _ => None,
            };
            if open.is_empty() {
                signature.flow.add(Level::Outside, self.traits.makes[id]);
            }
            if let Some(control) = control {
                signature.structure.push((control, open.len().min(255) as u8));
                open.push((statement.end, control));
                loops += usize::from(control == Control::Loop);
            }

            let level = [Level::Outside, Level::Loop, Level::InnerLoop][loops.min(2)];
            let mut traits =
                if loops == 0 { self.traits.once[id] } else { self.traits.repeated[id] | self.traits.on_the_way[id] };
            stores[level as usize] += usize::from(traits.has(Trait::Stores));
            traits.note(Trait::StoresTwice, stores[level as usize] > 1);
            traits.note(Trait::Nests, loops > 1);
            traits.note(Trait::NestsTwice, loops > 2);
            signature.flow.add(level, traits);
        }
        signature
    }
}

/// A loop's own test is part of the loop, and no conditional.
fn is_loop_test(function: &Function, id: StmtId) -> bool {
    match function.statements[id].parent.map(|parent| &function.statements[parent].kind) {
        Some(StmtKind::Loop { head, tail, .. }) => head.contains(&id) || tail.contains(&id),
        _ => false,
    }
}

impl Fact for Parts {
    fn describe(&self, _: &Board) -> String {
        "each statement's traits and words".into()
    }
}
