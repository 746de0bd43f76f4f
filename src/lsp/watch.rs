//! Notices that files have changed by looking at them, since not every editor says.

use std::path::Path;
use std::time::Duration;

use plansight_library::Key;

/// Some file systems keep times no finer than this, so a younger file could change again unnoticed.
const SETTLING: Duration = Duration::from_secs(2);

/// The state of some files or folders, any of which may be missing.
#[derive(Default, PartialEq)]
pub struct Watch(Option<Key>);

impl Watch {
    pub fn of(paths: impl IntoIterator<Item = impl AsRef<Path>>) -> Self {
        let stamp = |path: &Path| {
            let metadata = path.metadata().ok()?;
            let modified = metadata.modified().ok()?;
            // A young file seems to change once more as it settles.
            Some((Key::of(path), metadata.len(), modified, modified.elapsed().is_ok_and(|age| age < SETTLING)))
        };
        let stamps: Vec<_> = paths.into_iter().filter_map(|path| stamp(path.as_ref())).collect();
        Self((!stamps.is_empty()).then(|| Key::of(stamps)))
    }

    /// Whether they have changed since this was last asked.
    pub fn has_changed(&mut self, paths: impl IntoIterator<Item = impl AsRef<Path>>) -> bool {
        std::mem::replace(self, Self::of(paths)) != *self
    }
}
