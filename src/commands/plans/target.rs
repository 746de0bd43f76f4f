//! Which library a command changes.

use std::path::PathBuf;

use anyhow::Context;

use crate::commands::LibraryArgs;
use crate::curation::exchange::Target;
use crate::curation::keeper::Keeper;
use crate::files;
use crate::plans::{Layer, file, layer};

#[derive(clap::Args)]
pub(super) struct TargetArgs {
    /// Use your own library, which every project sees, and not the project's
    #[arg(long, conflicts_with = "into")]
    user: bool,
    /// Use the library in this folder, and not the project's
    #[arg(long, value_name = "DIR")]
    into: Option<PathBuf>,
}

impl TargetArgs {
    /// Waits for other commands that change the library, and then loads the plans.
    pub fn open(self, mut library: LibraryArgs) -> anyhow::Result<Target> {
        let (layer, folder) = match self.into {
            Some(folder) => (None, files::shown(&folder)),
            None if self.user => {
                (Some(Layer::User), layer::user_folder().context("you have no home folder; set PLANSIGHT_PLANS")?)
            }
            None => (Some(Layer::Project), layer::project_folder()),
        };
        let keeper = Keeper::new(folder.clone());
        let real = folder.canonicalize().ok();
        let named = library.library.iter().rposition(|it| real.is_some() && it.canonicalize().ok() == real);
        let layer = named.map(Layer::Named).or(layer).unwrap_or_else(|| {
            let last = Layer::Named(library.library.len());
            library.library.extend(file::named(&folder).is_ok().then_some(folder));
            last
        });
        Ok(Target { keeper, layer, catalogue: library.load()? })
    }
}
