//! The first cut: each prime is a chunk, but for initialisers, which fold into the prime that they serve.

use index_vec::IndexVec;
use plansight_analysis::flow::{Interface, Interfaces, Mode, WebId};
use plansight_blackboard::{Board, Fact};
use plansight_model::chunk::Datum;
use plansight_model::normal::{Function, StmtId, StmtKind};

use crate::primes::{Level, PrimeId, Primes};

/// How the primes are grouped into the smallest chunks. A chunk goes by its last prime, its head.
#[derive(Debug)]
pub(crate) struct FirstCut {
    places: IndexVec<PrimeId, Place>,
}

/// A prime's place in the first cut.
#[derive(Clone, Copy, Debug)]
struct Place {
    head: PrimeId,
    /// The next prime of the same chunk.
    next: Option<PrimeId>,
    /// For a head: the chunk's first prime.
    first: PrimeId,
    /// For a head: how many statements the chunk has.
    size: usize,
    /// For a head: the head of the only chunk that uses what it produces.
    consumer: Option<PrimeId>,
}

/// What the later primes of a level do with a web, up to the first that writes it.
#[derive(Clone, Copy, Default)]
struct Ahead {
    /// The nearest prime that touches it.
    user: Option<PrimeId>,
    /// Primes of other chunks than that one's touch it too.
    has_other_users: bool,
    writer: Option<PrimeId>,
}

/// A walk over one level, from its last prime to its first.
struct Folder<'a> {
    function: &'a Function,
    primes: &'a Primes,
    cut: FirstCut,
    ahead: IndexVec<WebId, Ahead>,
    /// The nearest prime that always jumps away.
    next_jump: Option<PrimeId>,
    /// The nearest prime that may touch any shared web.
    next_unknown: Option<PrimeId>,
}

impl FirstCut {
    /// `alone` is the interface of each prime by itself.
    pub fn new(function: &Function, primes: &Primes, alone: &IndexVec<PrimeId, Interface>) -> Self {
        let places = primes.primes.iter_enumerated().map(|(id, prime)| {
            let size = prime.extent.end.index() - prime.extent.start.index();
            Place { head: id, next: None, first: id, size, consumer: None }
        });
        let ahead = index_vec::index_vec![Ahead::default(); primes.flow.webs.len()];
        let cut = Self { places: places.collect() };
        let mut folder = Folder { function, primes, cut, ahead, next_jump: None, next_unknown: None };
        for level in primes.levels.iter().filter(|level| level.primes.start + 1 < level.primes.end) {
            (folder.next_jump, folder.next_unknown) = (None, None);
            for id in level.ids().rev() {
                folder.place(id, level, &alone[id]);
                folder.pass(id, level);
            }
        }
        folder.cut
    }

    pub fn head(&self, prime: PrimeId) -> PrimeId {
        self.places[prime].head
    }

    pub fn heads(&self, level: &Level) -> impl Iterator<Item = PrimeId> {
        level.ids().filter(|&id| self.head(id) == id)
    }

    /// A chunk's primes, in order.
    pub fn primes(&self, head: PrimeId) -> impl Iterator<Item = PrimeId> + Clone {
        std::iter::successors(Some(self.places[head].first), |&id| self.places[id].next)
    }

    pub fn size(&self, head: PrimeId) -> usize {
        self.places[head].size
    }

    pub fn consumer(&self, head: PrimeId) -> Option<PrimeId> {
        self.places[head].consumer
    }
}

/// The interface of each prime by itself.
pub(crate) fn interfaces_alone(primes: &Primes, interfaces: &mut Interfaces) -> IndexVec<PrimeId, Interface> {
    primes.primes.iter().map(|prime| interfaces.of(std::slice::from_ref(&prime.extent), |_| true)).collect()
}

impl Fact for FirstCut {
    fn describe(&self, _: &Board) -> String {
        let folded = self.places.iter_enumerated().filter(|(id, place)| place.head != *id).count();
        format!("first cut: {} chunks, {folded} initialisers folded", self.places.len() - folded)
    }
}

impl Folder<'_> {
    /// What is left in the table from other levels counts as nothing.
    fn ahead(&self, web: WebId, level: &Level) -> Ahead {
        Some(self.ahead[web]).filter(|it| it.user.is_some_and(|user| user >= level.primes.start)).unwrap_or_default()
    }

    /// Folds a prime into a later chunk, or else notes that chunk as its consumer.
    fn place(&mut self, id: PrimeId, level: &Level, alone: &Interface) {
        // Memory counts as the product only where no variable does: `p = malloc(n)` produces `p`.
        let values = alone.outputs.iter().any(|port| matches!(port.datum, Datum::Value { .. }));
        let mut products = alone.outputs.iter().filter(|port| match port.datum {
            Datum::Value { .. } => true,
            Datum::Memory(_) => !values,
            Datum::World | Datum::Result => false,
        });
        let Some(product) = products.next().map(|port| port.web) else { return };
        let Some(head) = self.only_user(product, id, level) else { return };
        if products.clone().any(|other| self.only_user(other.web, id, level) != Some(head)) {
            return;
        }
        if products.all(|other| other.web == product) && self.is_initialiser(id, alone, product, head, level) {
            let Place { first, size, .. } = self.cut.places[head];
            (self.cut.places[id].head, self.cut.places[id].next) = (head, Some(first));
            (self.cut.places[head].first, self.cut.places[head].size) = (id, size + self.cut.places[id].size);
        } else if values || self.is_compound(id) || self.is_compound(head) {
            // One plain store does not feed the next: a run of them is a connected group.
            self.cut.places[id].consumer = Some(head);
        }
    }

    fn is_compound(&self, id: PrimeId) -> bool {
        let kind = &self.function.statements[self.primes.primes[id].main].kind;
        matches!(kind, StmtKind::If { .. } | StmtKind::Loop { .. })
    }

    /// The head of the only chunk that reads what a prime leaves in a web, or goes on to update it.
    fn only_user(&self, web: WebId, id: PrimeId, level: &Level) -> Option<PrimeId> {
        let (flow, ahead) = (&self.primes.flow, self.ahead(web, level));
        let user = ahead.user.filter(|&user| !ahead.has_other_users && self.next_jump.is_none_or(|it| user <= it))?;
        let head = self.cut.head(user);
        let is_last_user = match ahead.writer {
            Some(_) => flow.is_live_before(self.primes.primes[user].extent.start, flow.webs[web].location),
            None => {
                let between = self.primes.primes[id].extent.start..self.primes.primes[head].extent.end;
                let readers = flow.readers(web);
                !flow.webs[web].external && between.contains(readers.first()?) && between.contains(readers.last()?)
            }
        };
        let is_seen_before = flow.webs[web].shared && self.next_unknown.is_some_and(|it| it < user);
        (is_last_user && !is_seen_before).then_some(head)
    }

    fn is_initialiser(&self, id: PrimeId, alone: &Interface, product: WebId, head: PrimeId, level: &Level) -> bool {
        let (flow, prime) = (&self.primes.flow, &self.primes.primes[id]);
        let kind = |statement: StmtId| &self.function.statements[statement].kind;
        // Past the end of its scope, other paths join the one that it is on.
        let scope = self.function.statements[prime.main].parent;
        let is_on_the_way = scope.is_none_or(|it| self.function.contains(it, self.primes.primes[head].main));
        if !is_on_the_way || self.is_compound(id) {
            return false;
        }
        if alone.inputs.is_empty() {
            return alone.outputs.iter().all(|port| port.datum != Datum::World);
        }
        let is_loop = |user: PrimeId| matches!(kind(self.primes.primes[user].main), StmtKind::Loop { .. });
        // What it reads must still stand when the loop starts, or the chunk would need two states of one input.
        let stands = |web| self.ahead(web, level).writer.is_none_or(|it| it > head || self.cut.head(it) == head);
        self.ahead(product, level).writer.is_some_and(is_loop)
            && flow.accesses(prime.extent.clone()).iter().any(|it| it.web == product && it.mode == Mode::Write)
            && alone.inputs.iter().all(|port| port.datum == Datum::World || stands(port.web))
    }

    /// Notes what a prime does, for those before it.
    fn pass(&mut self, id: PrimeId, level: &Level) {
        let (flow, prime, head) = (&self.primes.flow, &self.primes.primes[id], self.cut.head(id));
        for access in flow.accesses(prime.extent.clone()) {
            let ahead = self.ahead(access.web, level);
            self.ahead[access.web] = if access.writes() {
                Ahead { user: Some(id), has_other_users: false, writer: Some(id) }
            } else {
                let has_other_users = ahead.has_other_users || ahead.user.is_some_and(|it| self.cut.head(it) != head);
                Ahead { user: Some(id), has_other_users, ..ahead }
            };
        }
        if flow.jumps(prime.main..prime.main + 1) {
            self.next_jump = Some(id);
        }
        if flow.touches_shared(prime.extent.clone()) {
            self.next_unknown = Some(id);
        }
    }
}
