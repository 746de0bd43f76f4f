//! Role bindings: the ways in which a plan's input could be given to a piece of code.

use std::ops::ControlFlow;

use plansight_model::shape::{Formula, Layout};
use smallvec::{SmallVec, smallvec};

use super::roles::{Interface, Part};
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

impl Binder<'_> {
    /// Visits every binding that gives each needed role to something, the likeliest first.
    pub fn each<B>(&self, visit: &mut impl FnMut(&Binding) -> ControlFlow<B>) -> ControlFlow<B> {
        let needed = self.interface.roles.iter().enumerate().filter(|(_, role)| role.is_needed());
        let needed = needed.fold(0u32, |set, (index, _)| set | 1 << index);
        for style in self.styles() {
            let options: SmallVec<[Sources; 8]> =
                self.subject.slots.iter().map(|slot| self.options(slot, style)).collect();
            // For each slot, the roles that it and the later ones could take.
            let mut reach: SmallVec<[u32; 16]> = smallvec![0; options.len() + 1];
            for (slot, sources) in options.iter().enumerate().rev() {
                reach[slot] =
                    sources.iter().filter_map(|it| it.role()).fold(reach[slot + 1], |set, role| set | 1 << role);
            }
            let mut binding = Binding { sources: SmallVec::new(), style };
            let needed = needed & !style.streamed.map_or(0, |role| 1 << role);
            self.extend(&mut binding, needed, &options, &reach, visit)?;
        }
        ControlFlow::Continue(())
    }

    fn extend<B>(
        &self,
        binding: &mut Binding,
        needed: u32,
        options: &[Sources],
        reach: &[u32],
        visit: &mut impl FnMut(&Binding) -> ControlFlow<B>,
    ) -> ControlFlow<B> {
        let slot = binding.sources.len();
        if needed & !reach[slot] != 0 || needed.count_ones() as usize > options.len() - slot {
            return ControlFlow::Continue(());
        }
        let Some(sources) = options.get(slot) else { return visit(binding) };
        for &source in sources {
            if binding.sources.iter().enumerate().all(|(earlier, &taken)| self.agree((earlier, taken), (slot, source)))
            {
                binding.sources.push(source);
                self.extend(binding, needed & !source.role().map_or(0, |role| 1 << role), options, reach, visit)?;
                binding.sources.pop();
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
            } else if has(|it| matches!(it, Layout::List | Layout::Sequence(_))) {
                vary(&mut styles, followed(), |style, &next| style.links = [next; 2]);
                vary(&mut styles, [false, true], |style, &circular| style.circular = circular);
            }
        }
        if let Some(stream) = self.subject.stream {
            let streamable = |(index, role): (usize, &super::roles::Role)| {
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
        } else if self.subject.may_count_from_one && has(|it| matches!(it, Layout::Array(_) | Layout::Sequence(_))) {
            vary(&mut styles, [0, 1], |style, &origin| style.origin = origin);
        }
        styles
    }

    fn options(&self, slot: &Slot, style: Style) -> Sources {
        let roles = || self.interface.roles.iter().enumerate().filter(|&(index, _)| Some(index) != style.streamed);
        let keys = || roles().filter(|(_, role)| role.part == Part::Key).map(|(index, _)| Source::Holder(index));
        let mut sources = Sources::new();
        match &slot.kind {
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
                sources.push(Source::Noise);
            }
            Kind::Linked { .. } => {
                for (index, role) in roles() {
                    match role.layout() {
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
        for (index, role) in self.interface.roles.iter().enumerate() {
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
        } else if changes {
            sources.extend(style.streamed.map(Source::First));
        }
        if is_index && has_collection {
            sources.extend((!falls || rises).then_some(Source::Constant(origin)));
            // A stride, an element's width, or an offset that counts from 0 whatever the origin.
            sources.extend((!changes && !uses.contains(Uses::COMPARED)).then_some(Source::Constant(1 - origin)));
            sources.extend((falls && !rises && !uses.contains(Uses::COMPARED)).then_some(Source::Constant(origin)));
        } else if changes && self.repeats {
            let starts = if has_collection && !is_element { 0..1 } else { 0..2 + i64::from(rises && alone) };
            sources.extend(starts.map(Source::Constant));
        } else {
            sources.push(Source::Noise);
        }
    }
}
