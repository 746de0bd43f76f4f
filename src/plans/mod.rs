//! From plan files to a library: finds them, takes what the store has, and compiles the rest.

mod compile;
mod file;
pub mod lint;
pub mod relations;

use std::collections::BTreeMap;
use std::path::PathBuf;

use plansight_library::{Key, Library, Store, Stored};
use plansight_model::index::SignatureIndex;
use plansight_model::plan::{PlanId, Plans};
use rayon::prelude::*;

pub use file::{Part, PlanFile, Problem};

use crate::{Skipped, cache, report};

/// A library, with the files that it came from.
pub struct Catalogue {
    pub library: Library,
    /// Ordered by name. Those that did not compile are here too.
    pub files: Vec<PlanFile>,
    /// Why some files gave no plan.
    pub problems: Vec<Problem>,
}

impl Catalogue {
    /// The built-in plans, if wanted, and those under `folders`. Of plans with one name, that of the last folder wins.
    pub fn load(built_in: bool, folders: &[PathBuf]) -> Result<Self, Skipped> {
        Self::load_through(cache::folder(), built_in, folders)
    }

    /// The same, with the store in this cache folder. With none, every plan is compiled afresh.
    pub fn load_through(cache: Option<PathBuf>, built_in: bool, folders: &[PathBuf]) -> Result<Self, Skipped> {
        let mut layers = Vec::from_iter(built_in.then(PlanFile::built_in));
        for folder in folders {
            layers.push(PlanFile::under(folder)?);
        }
        Ok(Self::of(layers, cache))
    }

    fn of(layers: Vec<Vec<PlanFile>>, cache: Option<PathBuf>) -> Self {
        let mut problems = Vec::new();
        let mut by_name = BTreeMap::new();
        for layer in layers {
            let mut own: BTreeMap<_, PlanFile> = BTreeMap::new();
            for file in layer {
                match own.get(&file.name) {
                    Some(first) => problems.push(file.problem(
                        1,
                        format!("{} has the same name; rename one of the two files", first.source.path.display()),
                    )),
                    None => _ = own.insert(file.name.clone(), file),
                }
            }
            by_name.append(&mut own);
        }
        let files: Vec<_> = by_name.into_values().collect();
        let library = compiled(&files, cache, &mut problems);
        Self { library, files, problems }
    }

    pub fn file(&self, name: &str) -> Option<&PlanFile> {
        self.files.iter().find(|file| file.name == name)
    }

    /// The plan of this name, or a message that helps to find it.
    pub fn plan(&self, name: &str) -> anyhow::Result<PlanId> {
        self.library.find(name).ok_or_else(|| match self.file(name) {
            Some(_) => anyhow::anyhow!("the plan `{name}` did not compile; `plansight plans lint {name}` says why"),
            None => anyhow::anyhow!(self.unknown(name)),
        })
    }

    pub fn unknown(&self, name: &str) -> String {
        match report::nearest(name, self.files.iter().map(|file| file.name.as_str())) {
            Some(nearest) => format!("no plan is named `{name}`; did you mean `{nearest}`?"),
            None => format!("no plan is named `{name}`; `plansight plans list` names them all"),
        }
    }
}

fn compiled(files: &[PlanFile], cache: Option<PathBuf>, problems: &mut Vec<Problem>) -> Library {
    let keys: Vec<_> = files.iter().map(|file| Key::of((&file.name, &file.source.bytes))).collect();
    let store = cache.zip(cache::build_identity()).map(|(cache, build)| Store::new(cache.join("plans"), build));
    let Stored { mut plans, index } = store.as_ref().map_or_else(|| Stored::nothing(&keys), |store| store.load(&keys));

    let missing = plans.iter().filter(|plan| plan.is_none()).count();
    let failures: Vec<_> = (plans.par_iter_mut().zip(files))
        .filter(|(slot, _)| slot.is_none())
        .filter_map(|(slot, file)| compile::compile(file).map(|plan| *slot = Some(plan)).err())
        .collect();
    let is_stored = missing == failures.len();
    problems.extend(failures);

    let keys_of_plans: Vec<_> =
        keys.iter().zip(&plans).filter(|(_, plan)| plan.is_some()).map(|(&key, _)| key).collect();
    let plans: Plans = plans.into_iter().flatten().collect();
    match index {
        Some(index) if is_stored => Library { plans, index },
        _ => {
            let library = Library { index: SignatureIndex::new(&plans), plans };
            if let Some(store) = store {
                store.save(&keys, &keys_of_plans, &library);
            }
            library
        }
    }
}
