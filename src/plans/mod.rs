//! From plan files to a library: finds them, takes what the store has, compiles the rest, and lays layer over layer.

mod compile;
mod entry;
pub mod file;
mod header;
pub mod layer;
pub mod lint;
mod overlaps;
pub mod relations;
mod shelf;
mod stack;

use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;
use std::sync::Arc;

use plansight_library::{Key, Library, Store};
use plansight_model::index::SignatureIndex;
use plansight_model::plan::{PlanId, Plans};

pub use entry::{Effect, Entry};
pub use file::{Part, PlanFile, Problem};
pub use layer::Layer;

use crate::{Skipped, cache, files, report};

/// The plans of a layer with more files than this are a crowd, of which a chunk is run against only the nearest.
const CROWD: usize = 500;

/// A library, with the files that it came from.
pub struct Catalogue {
    pub library: Library,
    /// Ordered by name, and then by layer. Those that are broken or replaced are here too.
    pub entries: Vec<Arc<Entry>>,
    /// Why some files are left out.
    pub problems: Vec<Problem>,
    /// The hash of its files, if it is as it was loaded.
    pub key: Option<Key>,
}

impl Catalogue {
    /// The built-in plans, if wanted, the user's, the project's and those under `folders`. A later one wins.
    pub fn load(built_in: bool, folders: &[PathBuf]) -> Result<Self, Skipped> {
        Self::load_through(cache::folder(), built_in, folders)
    }

    /// The same, with the store in this cache folder. With none, every plan is compiled afresh.
    pub fn load_through(cache: Option<PathBuf>, built_in: bool, folders: &[PathBuf]) -> Result<Self, Skipped> {
        let named: Vec<_> = folders.iter().enumerate().map(|(at, it)| (Layer::Named(at), files::shown(it))).collect();
        let standing = [(Layer::User, layer::user_folder()), (Layer::Project, Some(layer::project_folder()))];
        let is_wanted = |folder: &PathBuf| {
            folder
                .canonicalize()
                .is_ok_and(|real| folders.iter().all(|it| it.canonicalize().ok().as_ref() != Some(&real)))
        };
        let mut layers = Vec::from_iter(built_in.then(|| (Layer::BuiltIn, PathBuf::new())));
        layers.extend(standing.into_iter().filter_map(|(layer, folder)| Some((layer, folder.filter(is_wanted)?))));
        layers.extend(named);
        let store = cache.zip(cache::build_identity()).map(|(cache, build)| Store::new(cache.join("plans"), build));
        let (entries, key) = shelf::read(&layers, store.as_ref())?;
        Ok(Self { key: Some(Key::of((key, built_in))), ..Self::of(entries.into_iter().map(Arc::new).collect()) })
    }

    pub fn of(mut entries: Vec<Arc<Entry>>) -> Self {
        let mut sizes = BTreeMap::<_, usize>::new();
        entries.iter().for_each(|it| *sizes.entry(it.layer).or_default() += 1);
        entries.sort_by(|a, b| (a.name(), a.layer).cmp(&(b.name(), b.layer)).then_with(|| a.path.cmp(&b.path)));
        let (mut problems, mut in_crowd) = (Vec::new(), Vec::new());
        let plans = entries.chunk_by(|a, b| a.name() == b.name()).filter_map(|namesakes| {
            let files = stack::in_force(namesakes, &mut problems);
            let layer = files.first()?.layer;
            in_crowd.push(layer != Layer::BuiltIn && sizes[&layer] > CROWD);
            Some(stack::merged(&files))
        });
        let plans: Plans = plans.collect();
        let index = SignatureIndex::new(&plans, |plan| in_crowd[plan.index()]);
        Self { library: Library { plans, index, has_crowd: in_crowd.contains(&true) }, entries, problems, key: None }
    }

    /// As it would be with this file in a layer, in place of any of its name there.
    pub fn with(&self, layer: Layer, file: PlanFile) -> Self {
        self.with_entries(&[Arc::new(Entry::compiled(layer, file))])
    }

    pub fn with_entries(&self, new: &[Arc<Entry>]) -> Self {
        let replaced: BTreeSet<_> = new.iter().map(|it| (it.name(), it.layer)).collect();
        let kept = self.entries.iter().filter(|it| !replaced.contains(&(it.name(), it.layer)));
        Self::of(kept.chain(new).cloned().collect())
    }

    /// A library of one of its plans.
    pub fn only(&self, plan: PlanId) -> Library {
        Self::of(self.namesakes(&self.library.plans.card(plan).name).to_vec()).library
    }

    /// One layer's file of a name, whatever it does.
    pub fn own_file(&self, name: &str, layer: Layer) -> Option<&Arc<Entry>> {
        self.namesakes(name).iter().find(|it| it.layer == layer)
    }

    /// Why a file is left out.
    pub fn problems_in(&self, entry: &Entry) -> Vec<Problem> {
        let own = |it: &&Problem| it.plan == *entry.name() && it.file == entry.path.to_string_lossy();
        self.problems.iter().filter(own).cloned().collect()
    }

    /// Every file of this name, farthest first.
    pub fn namesakes(&self, name: &str) -> &[Arc<Entry>] {
        let rest = &self.entries[self.entries.partition_point(|it| it.name().as_str() < name)..];
        &rest[..rest.partition_point(|it| it.name() == name)]
    }

    /// The file that defines a plan, and then those that extend it.
    pub fn files(&self, name: &str) -> Vec<&Arc<Entry>> {
        stack::in_force(self.namesakes(name), &mut Vec::new())
    }

    /// The file that disables a plan, if one does.
    pub fn disabler(&self, name: &str) -> Option<&Arc<Entry>> {
        self.namesakes(name)
            .iter()
            .rfind(|it| it.effect == Effect::Disables)
            .filter(|_| self.library.find(name).is_none())
    }

    /// The plan of this name, or a message that helps to find it.
    pub fn plan(&self, name: &str) -> anyhow::Result<PlanId> {
        self.library.find(name).ok_or_else(|| match (self.disabler(name), self.namesakes(name)) {
            (Some(file), _) => anyhow::anyhow!(
                "{} disables the plan `{name}`; `plansight plans add {name}` brings it back",
                file.path.display()
            ),
            (_, []) => anyhow::anyhow!(self.unknown(name)),
            _ => anyhow::anyhow!("the plan `{name}` did not compile; `plansight plans lint {name}` says why"),
        })
    }

    pub fn unknown(&self, name: &str) -> String {
        match report::nearest(name, self.entries.iter().map(|it| it.name().as_str())) {
            Some(nearest) => format!("no plan is named `{name}`; did you mean `{nearest}`?"),
            None => format!("no plan is named `{name}`; `plansight plans list` names them all"),
        }
    }
}
