//! Finds the code that recurs and has no plan.
//!
//! Every such piece is drafted, and the drafts are made a library and matched against the pieces. So pieces are
//! clustered by what recognition itself goes by: signature, structure and behaviour.

use std::cmp::Reverse;
use std::collections::{BTreeSet, BinaryHeap};
use std::ops::RangeInclusive;
use std::path::Path;
use std::sync::Arc;

use plansight_drafting::measure::{fingerprint, operations, substance};
use plansight_drafting::{Draft, Excerpt, Manner, Text};
use plansight_model::normal::Function;
use plansight_model::plans::Shelved;
use plansight_model::syntax::{Definition, Parsed};
use plansight_parser::Project;
use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use super::fitting::{Piece, Sample};
use super::learning::Proposal;
use super::{Place, writing};
use crate::plans::file::SUFFIX;
use crate::plans::{Catalogue, Entry, Layer, PlanFile};
use crate::recognition::{Recogniser, contained, reported};

/// In expressions. Larger code does several jobs, and is seldom written twice.
const SIZES: RangeInclusive<usize> = 6..=90;

/// Of one function, loops first. Each draft is tried on the whole function, and a generated parser has thousands.
const MOST_PIECES: usize = 24;

/// The least [`substance`] of a loop, and the fewest [`operations`] of a conditional, which has no loop to tell it by.
const LEAST_SUBSTANCE: [usize; 2] = [2, 3];

/// A loop is more often a whole job than a conditional is.
const LOOP_WEIGHT: usize = 3;

/// Beyond this, saying more makes a draft no more useful.
const ENOUGH_SUBSTANCE: usize = 6;

/// A draft that is more often than this a mere part of other code is too general to mean anything.
const STRAYS_PER_PLACE: usize = 2;

const EXAMPLES: usize = 2;
const PLACES_NAMED: usize = 3;
const FAMILY: &str = "mined";

/// Drafts lie nearer than any library.
pub const DRAFTS: Layer = Layer::Named(usize::MAX);

pub struct Settings<'a> {
    pub top: usize,
    /// In how many functions a piece must be found.
    pub least: usize,
    pub lints: bool,
    pub folder: &'a Path,
}

pub struct Mined {
    pub file: PlanFile,
    pub summary: String,
    /// The code that it explains and no better draft does.
    pub places: Vec<Place>,
}

/// A piece that has no plan, and its draft.
struct Lode {
    function: usize,
    piece: Piece,
    place: Place,
    entry: Arc<Entry>,
    text: Text,
    title: String,
    summary: String,
    fingerprint: u64,
    substance: usize,
}

pub struct Mine<'a> {
    project: &'a Project,
    all: &'a [Definition],
    catalogue: &'a Catalogue,
    lodes: Vec<Lode>,
}

impl<'a> Mine<'a> {
    /// Drafts every piece that has no plan. `done` is called once for each function.
    pub fn survey(
        project: &'a Project,
        all: &'a [Definition],
        catalogue: &'a Catalogue,
        done: impl Fn() + Sync,
    ) -> Self {
        let recogniser = Recogniser::new(project, &catalogue.library);
        let of_function = |(index, definition): (usize, &Definition)| {
            let parsed = project.parse(definition).ok()?;
            let mut excerpts = excerpts(&parsed, definition);
            excerpts.retain(|it| SIZES.contains(&it.size()) && !it.is_one_macro());
            let board = excerpts.first().map(|_| recogniser.board(definition).0)?;
            let (_, function) = board.first::<Function>()?;
            let mut known = reported(&board, &catalogue.library);
            known.retain(|it| !catalogue.library.plans[it.plan()].header.trivial);
            excerpts.retain(|excerpt| !known.iter().any(|it| Piece::of(excerpt).holds(function, it)));
            let samples =
                excerpts.into_iter().take(MOST_PIECES).map(|excerpt| Sample { definition, parsed: &parsed, excerpt });
            Some(samples.enumerate().filter_map(|(number, it)| Lode::new(index, number, &it)).collect::<Vec<_>>())
        };
        let lodes = all.par_iter().enumerate().map(|it| contained(|| of_function(it))).inspect(|_| done());
        Self {
            project,
            all,
            catalogue,
            lodes: lodes.flat_map_iter(|it| it.ok().flatten().unwrap_or_default()).collect(),
        }
    }

    /// How many pieces have no plan and could be drafted.
    pub fn pieces(&self) -> usize {
        self.lodes.len()
    }

    /// The most useful drafts first.
    pub fn drafts(&self, settings: &Settings) -> Vec<Mined> {
        let clusters = self.clusters();
        let mut is_taken = vec![false; self.lodes.len()];
        let mut queue: BinaryHeap<_> = clusters.keys().map(|&lode| (usize::MAX, Reverse(lode))).collect();
        let (mut mined, mut names, mut grown) = (Vec::new(), FxHashSet::default(), None);
        // A draft's worth only falls as others take its places, so it is worked out afresh only at the queue's head.
        while let Some((former, Reverse(lode))) = queue.pop().filter(|_| mined.len() < settings.top) {
            let members: Vec<_> = clusters[&lode].iter().copied().filter(|&it| !is_taken[it]).collect();
            let Some(worth) = self.worth(lode, &members, settings.least) else { continue };
            if worth < former {
                queue.push((worth, Reverse(lode)));
                continue;
            }
            let title = &self.lodes[lode].title;
            let mut wishes = [title.clone()].into_iter().chain((2..).map(|number| format!("{title}-{number}")));
            let name =
                wishes.find(|it| !names.contains(it) && self.catalogue.namesakes(it).is_empty()).unwrap_or_default();
            let bare = self.bare_file(&name, lode, &members, settings.folder);
            let file = match settings.lints {
                false => bare,
                true => {
                    let Some(proposal) = self.linted(grown.as_ref().unwrap_or(self.catalogue), bare, lode, &members)
                    else {
                        continue;
                    };
                    grown = Some(proposal.catalogue);
                    proposal.file
                }
            };
            members.iter().for_each(|&it| is_taken[it] = true);
            names.insert(name);
            let places = members.iter().map(|&it| self.lodes[it].place.clone()).collect();
            mined.push(Mined { file, summary: self.lodes[lode].summary.clone(), places });
        }
        mined
    }

    /// For the first lode of each fingerprint, the lodes that its draft accounts for.
    fn clusters(&self) -> FxHashMap<usize, BTreeSet<usize>> {
        let mut firsts = FxHashMap::default();
        self.lodes.iter().enumerate().for_each(|(index, it)| _ = firsts.entry(it.fingerprint).or_insert(index));
        let by_name: FxHashMap<_, _> = firsts.values().map(|&it| (self.lodes[it].entry.name(), it)).collect();
        let library = Catalogue::of(firsts.values().map(|&it| self.lodes[it].entry.clone()).collect()).library;
        let recogniser = Recogniser::new(self.project, &library);
        let indices: Vec<_> = (0..self.lodes.len()).collect();
        let matches_in = |neighbours: &[usize]| {
            let (board, _) = recogniser.board(&self.all[self.lodes[neighbours[0]].function]);
            let mut pairs = Vec::new();
            for (found, (_, function)) in
                reported(&board, &library).iter().filter_map(|it| Some((it, board.first::<Function>()?)))
            {
                let explained = neighbours.iter().filter(|&&it| self.lodes[it].piece.is_explained_by(function, found));
                let draft = by_name[&found.instance.name];
                pairs.extend(explained.clone().map(|&it| (draft, Some(it))));
                pairs.extend((explained.count() == 0).then_some((draft, None)));
            }
            pairs
        };
        let by_function = indices.par_chunk_by(|&a, &b| self.lodes[a].function == self.lodes[b].function);
        let pairs: Vec<_> = by_function.flat_map_iter(|it| contained(|| matches_in(it)).unwrap_or_default()).collect();
        let mut clusters: FxHashMap<_, _> = firsts.values().map(|&it| (it, BTreeSet::from([it]))).collect();
        let mut strays = FxHashMap::<_, usize>::default();
        for (draft, lode) in pairs {
            clusters.entry(draft).or_default().extend(lode);
            *strays.entry(draft).or_default() += usize::from(lode.is_none());
        }
        clusters
            .retain(|draft, members| strays.get(draft).is_none_or(|&it| it <= STRAYS_PER_PLACE * (members.len() + 1)));
        clusters
    }

    /// A draft is worth more for each further function and file that it explains, and for saying more of them.
    fn worth(&self, lode: usize, members: &[usize], least: usize) -> Option<usize> {
        let members = || members.iter().map(|&it| &self.lodes[it]);
        // Copies of one function, for several systems or programs, are one place.
        let functions = members().map(|it| &it.place.function).collect::<FxHashSet<_>>().len();
        let files = members().map(|it| &it.place.file).collect::<FxHashSet<_>>().len();
        let own = &self.lodes[lode];
        let weight = own.substance.min(ENOUGH_SUBSTANCE) * if own.piece.is_loop() { LOOP_WEIGHT } else { 1 };
        (functions >= least.max(1)).then(|| (functions + files.min(functions) - 1) * weight)
    }

    fn bare_file(&self, name: &str, lode: usize, members: &[usize], folder: &Path) -> PlanFile {
        let named = members.iter().take(PLACES_NAMED).map(|&it| &self.lodes[it].place);
        let remarks: Vec<_> = named.map(|it| format!("Found in `{}`, at {it}.", it.function)).collect();
        let Lode { summary, text, .. } = &self.lodes[lode];
        PlanFile::named(
            name,
            &folder.join(format!("{name}{SUFFIX}")),
            writing::plan(summary, FAMILY, &[], &remarks, text),
        )
    }

    /// The file with other spellings from its cluster as examples, if it passes lint.
    fn linted(&self, catalogue: &Catalogue, bare: PlanFile, lode: usize, members: &[usize]) -> Option<Proposal> {
        let passing = |file| Some(Proposal::new(catalogue, DRAFTS, file)).filter(|it| it.problems.is_empty());
        let mut proposal = passing(bare)?;
        let mut spellings = FxHashSet::from_iter([&self.lodes[lode].text.function]);
        let others = members.iter().map(|&it| &self.lodes[it]).filter(|it| spellings.insert(&it.text.function));
        for other in others.take(EXAMPLES) {
            let file = &proposal.file;
            let richer =
                self.example(other, &file.text()).map(|it| writing::with_function(&file.source.bytes, "", &it));
            proposal =
                richer.and_then(|it| passing(PlanFile::named(&file.name, &file.source.path, it))).unwrap_or(proposal);
        }
        Some(proposal)
    }

    fn example(&self, lode: &Lode, earlier: &str) -> Option<Text> {
        let definition = &self.all[lode.function];
        let parsed = self.project.parse(definition).ok()?;
        let excerpt = excerpts(&parsed, definition).into_iter().find(|it| it.span() == lode.piece.span)?;
        Some(Draft::new(&excerpt, Manner::FAITHFUL).ok()?.text(&format!("example_{}", definition.name), earlier))
    }
}

fn excerpts<'a>(parsed: &'a Parsed, definition: &'a Definition) -> Vec<Excerpt<'a>> {
    [Excerpt::loops, Excerpt::conditionals].iter().flat_map(|find| find(parsed, &definition.file)).collect()
}

impl Lode {
    fn new(function: usize, number: usize, sample: &Sample) -> Option<Self> {
        let (name, piece) = (format!("{function}-{number}"), Piece::of(&sample.excerpt));
        let (entry, draft) = sample.fitting_drafts(&name, Manner::keeping_callees()).ok()?.next()?;
        let values = &entry.plan().forms[0].values;
        let substance = if piece.is_loop() { substance(&entry.plan().header, values) } else { operations(values) };
        (substance >= LEAST_SUBSTANCE[usize::from(!piece.is_loop())]).then(|| Self {
            function,
            piece,
            place: sample.place(),
            text: draft.text("plan", ""),
            title: draft.title(),
            summary: writing::sentence(&draft.description()),
            fingerprint: fingerprint(values),
            substance,
            entry: entry.clone(),
        })
    }
}
