//! Role bindings: the ways in which a plan's input could be given to a piece of code.

use std::ops::ControlFlow;

use plansight_model::shape::{Formula, Layout};
use smallvec::{SmallVec, smallvec};

use super::roles::{Interface, Part, Role};
use crate::run::Conversion;
use crate::subject::{Element, Kind, Node, Slot, Stream, Subject, Uses};

/// What a slot is given. The numbers are those of roles.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Source {
    /// A scalar, plus an offset.
    Scalar(usize, i8),
    /// The length of a collection, plus an offset.
    Length(usize, i8),
    Half(usize),
    /// The first element of what is read as input.
    First(usize),
    /// A pointer to the start of a collection.
    Start(usize),
    Last(usize),
    End(usize),
    /// A node that holds no element, and links to a list.
    Header(usize),
    /// A node or a string that holds one key.
    Holder(usize),
    Constant(i64),
    /// Something that changes from input to input, so code that depends on it does not match.
    Noise,
}

/// The choices that hold for all slots.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct Style {
    /// The index of an array's first element.
    pub origin: u8,
    /// Elements are in the opposite order of value, or flags start set.
    pub reversed: bool,
    /// Which of a node's links is the next or the left, and which the right.
    pub links: [usize; 2],
    pub circular: bool,
    pub comparator_is_test: bool,
    /// The role that is read as input.
    pub streamed: Option<usize>,
    /// What follows the last element of the input.
    pub sentinel: Option<i64>,
}

#[derive(Clone, Debug, Default)]
pub(super) struct Binding {
    /// One for each slot.
    pub sources: SmallVec<[Source; 8]>,
    pub style: Style,
}

type Sources = SmallVec<[Source; 12]>;

impl Source {
    /// The role that it passes on whole.
    pub fn role(self) -> Option<usize> {
        match self {
            Self::Scalar(role, _) | Self::Start(role) | Self::Header(role) | Self::Holder(role) => Some(role),
            Self::Last(role) | Self::End(role) => Some(role),
            _ => None,
        }
    }
}

pub(super) struct Binder<'a> {
    pub interface: &'a Interface,
    pub subject: &'a Subject<'a>,
    pub either_order: bool,
    pub repeats: bool,
}

/// The state of a walk through the bindings of one style.
struct Walk {
    /// The slots with their options, collections first, since a wrong choice for one of those is soonest seen.
    options: SmallVec<[(usize, Sources); 8]>,
    /// For each of those, the roles that it and the later ones could take.
    reach: SmallVec<[u32; 16]>,
    binding: Binding,
    steps_left: u32,
}

/// The choices, dead ends included, that may be made for one style.
const MOST_STEPS: u32 = 2000;

fn bit(role: Option<usize>) -> u32 {
    role.map_or(0, |role| 1 << role)
}

impl Binder<'_> {
    /// Visits the bindings that give each needed role to something, the likeliest first.
    pub fn each<B>(&self, visit: &mut impl FnMut(&Binding) -> ControlFlow<B>) -> ControlFlow<B> {
        let slots = &self.subject.slots;
        let needed = self.interface.roles.iter().enumerate().filter(|(_, role)| role.is_needed());
        let needed = needed.fold(0, |set, (index, _)| set | bit(Some(index)));
        for style in self.styles() {
            let mut options: SmallVec<[_; 8]> = (0..).zip(slots).map(|(n, it)| (n, self.options(it, style))).collect();
            options.sort_by_key(|&(slot, _)| matches!(slots[slot].kind, Kind::Number { .. } | Kind::Literal(..)));
            let mut reach: SmallVec<_> = smallvec![0; slots.len() + 1];
            for (depth, (_, sources)) in options.iter().enumerate().rev() {
                reach[depth] = sources.iter().fold(reach[depth + 1], |set, source| set | bit(source.role()));
            }
            let binding = Binding { sources: smallvec![Source::Noise; slots.len()], style };
            let mut walk = Walk { options, reach, binding, steps_left: MOST_STEPS };
            self.extend(&mut walk, 0, needed & !bit(style.streamed), visit)?;
        }
        ControlFlow::Continue(())
    }

    fn extend<B>(
        &self,
        walk: &mut Walk,
        depth: usize,
        needed: u32,
        visit: &mut impl FnMut(&Binding) -> ControlFlow<B>,
    ) -> ControlFlow<B> {
        let slots_left = walk.options.len() - depth;
        if needed & !walk.reach[depth] != 0 || needed.count_ones() as usize > slots_left || walk.steps_left == 0 {
            return ControlFlow::Continue(());
        } else if slots_left == 0 {
            return visit(&walk.binding);
        }
        walk.steps_left -= 1;
        for choice in 0..walk.options[depth].1.len() {
            let (slot, source) = (walk.options[depth].0, walk.options[depth].1[choice]);
            let mut earlier = walk.options[..depth].iter().map(|&(slot, _)| (slot, walk.binding.sources[slot]));
            if earlier.all(|taken| self.agree(taken, (slot, source))) {
                walk.binding.sources[slot] = source;
                self.extend(walk, depth + 1, needed & !bit(source.role()), visit)?;
            }
        }
        ControlFlow::Continue(())
    }

    /// Whether two slots can have these sources at once.
    fn agree(&self, (a, first): (usize, Source), (b, second): (usize, Source)) -> bool {
        let Some(role) = first.role().filter(|&role| second.role() == Some(role)) else { return true };
        match (&self.subject.slots[a].kind, &self.subject.slots[b].kind) {
            (Kind::Array { class: a, .. }, Kind::Array { class: b, .. })
            | (Kind::Linked { class: a, .. }, Kind::Linked { class: b, .. }) => a == b,
            (Kind::Linked { .. } | Kind::Array { .. }, _) | (_, Kind::Linked { .. } | Kind::Array { .. }) => {
                self.interface.roles[role].part == Part::Key
            }
            _ => first != second || self.interface.roles[role].part == Part::Size,
        }
    }

    fn node(&self) -> Option<&Node> {
        let nodes = self.subject.slots.iter().filter_map(|slot| match &slot.kind {
            Kind::Linked { node, .. } => Some(node),
            _ => None,
        });
        nodes.max_by_key(|node| node.links.len())
    }

    fn styles(&self) -> SmallVec<[Style; 8]> {
        fn vary<T>(
            styles: &mut SmallVec<[Style; 8]>,
            choices: impl IntoIterator<Item = T>,
            set: impl Fn(&mut Style, &T),
        ) {
            let plain = std::mem::take(styles);
            for choice in choices {
                styles.extend(plain.iter().copied().map(|mut style| {
                    set(&mut style, &choice);
                    style
                }));
            }
        }
        let has = |wanted: fn(&Layout) -> bool| self.interface.roles.iter().filter_map(|it| it.layout()).any(wanted);
        let mut styles = smallvec![Style::default()];
        if self.either_order && has(|_| true) || has(|it| matches!(it, Layout::Flags(_))) {
            vary(&mut styles, [false, true], |style, &reversed| style.reversed = reversed);
        }
        if self.subject.has_comparator {
            vary(&mut styles, [false, true], |style, &is_test| style.comparator_is_test = is_test);
        }
        if let Some(node) = self.node() {
            let followed = || (0..node.links.len()).filter(|&link| node.links[link].uses.intersects(Uses::READ));
            if has(|it| *it == Layout::Tree) {
                let pairs = followed().flat_map(|left| followed().map(move |right| [left, right]));
                vary(&mut styles, pairs.filter(|[left, right]| left != right), |style, &links| style.links = links);
            } else if has(|it| matches!(it, Layout::List | Layout::Sequence(_))) || node.rekeyed {
                vary(&mut styles, followed(), |style, &next| style.links = [next; 2]);
                vary(&mut styles, 0..=u8::from(self.subject.compares_nodes), |style, &ring| style.circular = ring == 1);
            }
        }
        if let Some(stream) = self.subject.stream {
            let streamable = |(index, role): (usize, &Role)| {
                matches!(role.layout(), Some(Layout::Sequence(_) | Layout::String) if !role.is_written).then_some(index)
            };
            let sentinels: &[_] = match stream {
                Stream::Numbers => &[None, Some(0), Some(-1)],
                Stream::Characters => &[None, Some(b'\n'.into())],
            };
            vary(&mut styles, self.interface.collections().filter_map(streamable), |style, &role| {
                style.streamed = Some(role)
            });
            vary(&mut styles, sentinels, |style, &&sentinel| style.sentinel = sentinel);
        } else if self.subject.may_count_from_one
            && self.interface.distinctive
            && has(|it| matches!(it, Layout::Array(_) | Layout::Sequence(_)))
        {
            vary(&mut styles, [0, 1], |style, &origin| style.origin = origin);
        }
        styles
    }

    fn options(&self, slot: &Slot, style: Style) -> Sources {
        let roles = || self.interface.roles.iter().enumerate().filter(|&(index, _)| Some(index) != style.streamed);
        let keys = || roles().filter(|(_, role)| role.part == Part::Key).map(|(index, _)| Source::Holder(index));
        let mut sources = Sources::new();
        match &slot.kind {
            // What is only written starts at a value that shows whether it was.
            Kind::Number { conversion: Conversion::Bool, .. } if slot.uses == Uses::WRITTEN => {
                sources.extend([0, 1].map(Source::Constant))
            }
            Kind::Number { .. } if slot.uses == Uses::WRITTEN => sources.push(Source::Constant(2)),
            Kind::Number { is_index, is_element, .. } => {
                self.numbers(slot.uses, *is_index, *is_element, style, &mut sources)
            }
            Kind::Literal(_, value) => {
                self.sizes(style, &mut sources);
                for (index, role) in roles() {
                    match role.part {
                        Part::Size if *value < 64 => sources.push(Source::Half(index)),
                        Part::Number if self.repeats => sources.extend([0, -1].map(|by| Source::Scalar(index, by))),
                        _ => {}
                    }
                }
                sources.push(Source::Constant(*value));
            }
            Kind::Array { class, element, elements, .. } => {
                let same_class = |it: &&Slot| matches!(&it.kind, Kind::Array { class: other, .. } if other == class);
                let may_be_end = !slot.uses.contains(Uses::RISES)
                    && (slot.uses.contains(Uses::FALLS) || self.subject.slots.iter().filter(same_class).count() > 1);
                for (index, role) in roles().filter(|(_, role)| role.is_array()) {
                    let is_matrix = matches!(role.layout(), Some(Layout::Matrix(..)));
                    if (!role.is_written || elements.contains(Uses::WRITTEN))
                        && (!role.is_read || elements.intersects(Uses::MATTERS))
                        && (is_matrix || !role.holds_characters || !matches!(element, Element::Row(..)))
                    {
                        sources.push(Source::Start(index));
                        sources.extend([Source::End(index), Source::Last(index)].into_iter().filter(|_| may_be_end));
                    }
                }
                if matches!(element, Element::Number(_))
                    && !elements.contains(Uses::WRITTEN)
                    && self.subject.compares_text
                {
                    sources.extend(keys());
                }
                // A table of remembered results starts empty.
                if self.subject.bulk.recurs
                    && elements.contains(Uses::WRITTEN)
                    && self.interface.collections().next().is_none()
                {
                    sources.extend([0, -1].map(Source::Constant));
                }
                sources.push(Source::Noise);
            }
            Kind::Linked { node, .. } => {
                for (index, role) in roles() {
                    match role.layout() {
                        // Code that moves keys between the nodes of a list treats it as an array.
                        Some(Layout::Array(_)) if node.rekeyed && role.is_written && style.origin == 0 => {
                            sources.push(Source::Start(index))
                        }
                        Some(Layout::List | Layout::Sequence(_)) => {
                            sources.extend([Source::Start(index), Source::Header(index)])
                        }
                        Some(Layout::Tree) => sources.push(Source::Start(index)),
                        Some(Layout::Node) => sources.push(Source::Holder(index)),
                        _ => {}
                    }
                }
                sources.extend(keys().chain([Source::Constant(0), Source::Noise]));
            }
        }
        sources
    }

    /// A bound is a count or a last index.
    fn sizes(&self, style: Style, sources: &mut Sources) {
        let offsets = if style.origin == 0 { [0, -1] } else { [0, 1] };
        for (index, role) in self.interface.scalars().chain(self.interface.collections()) {
            let is_new = |length: &Formula| {
                !matches!(length, Formula::Role(_))
                    && self.interface.roles[..index].iter().all(|it| it.length() != Some(length))
            };
            if role.part == Part::Size {
                sources.extend(offsets.map(|by| Source::Scalar(index, by)));
            } else if role.length().is_some_and(is_new) || role.is_read && role.layout() == Some(&Layout::String) {
                sources.extend(offsets.map(|by| Source::Length(index, by)));
            }
        }
    }

    fn numbers(&self, uses: Uses, is_index: bool, is_element: bool, style: Style, sources: &mut Sources) {
        let origin = i64::from(style.origin);
        if !uses.intersects(Uses::MATTERS) {
            return sources.push(if uses.contains(Uses::SELECTS) { Source::Constant(origin) } else { Source::Noise });
        }
        let (changes, rises, falls) =
            (uses.contains(Uses::WRITTEN), uses.contains(Uses::RISES), uses.contains(Uses::FALLS));
        let has_collection = self.interface.collections().next().is_some();
        let alone = self.interface.roles.len() == 1 && self.repeats;
        for (index, role) in self.interface.scalars().filter(|(_, role)| role.is_read) {
            match role.part {
                Part::Position if is_index => sources.push(Source::Scalar(index, style.origin as i8)),
                Part::Key if is_element => sources.push(Source::Scalar(index, 0)),
                // Code may count its terms from 0 or from 1.
                Part::Number if alone => sources.extend([0, -1, 1].map(|by| Source::Scalar(index, by))),
                Part::Number => sources.push(Source::Scalar(index, 0)),
                _ => {}
            }
        }
        if is_index || !is_element {
            let has_middle =
                self.interface.roles.iter().filter_map(|it| it.length()).any(|it| matches!(it, Formula::Binary(..)));
            if !rises || falls || has_middle {
                self.sizes(style, sources);
            }
            if self.interface.distinctive
                && !uses.intersects(Uses::COPIED | Uses::WRITTEN)
                && !has_middle
                && !self.either_order
            {
                sources.extend(
                    self.interface.scalars().filter(|(_, it)| it.part == Part::Size).map(|(it, _)| Source::Half(it)),
                );
            }
        } else if changes {
            sources.extend(style.streamed.map(Source::First));
        }
        if is_index && has_collection {
            sources.extend((!falls || rises).then_some(Source::Constant(origin)));
            // A stride, an element's width, or an offset that counts from 0 whatever the origin.
            sources.extend((!changes && !uses.contains(Uses::COMPARED)).then_some(Source::Constant(1 - origin)));
            sources.extend((falls && !rises && !uses.contains(Uses::COMPARED)).then_some(Source::Constant(origin)));
        } else if changes && self.repeats {
            let starts = if has_collection && !is_element { 0..1 } else { 0..2 + i64::from(alone) };
            sources.extend(starts.map(Source::Constant));
        } else {
            sources.push(Source::Noise);
            // An option, such as the direction of a sort.
            let is_option = self.either_order && !is_element && !uses.contains(Uses::COPIED);
            sources.extend([0, 1].map(Source::Constant).into_iter().filter(|_| is_option));
        }
    }
}
