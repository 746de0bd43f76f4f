//! Where results that can always be made again are kept between runs.

use std::path::PathBuf;

use plansight_library::Key;

/// `$PLANSIGHT_CACHE`, or else plansight's part of the user's cache folder.
pub fn folder() -> Option<PathBuf> {
    match std::env::var_os("PLANSIGHT_CACHE").filter(|folder| !folder.is_empty()) {
        Some(folder) => Some(folder.into()),
        None => Some(dirs::cache_dir()?.join("plansight")),
    }
}

/// Tells this build from every other, so that nobody has to remember to raise a version when an analysis changes.
pub fn build_identity() -> Option<Key> {
    let executable = std::env::current_exe().ok()?;
    let metadata = executable.metadata().ok()?;
    Some(Key::of((executable, metadata.len(), metadata.modified().ok()?)))
}
