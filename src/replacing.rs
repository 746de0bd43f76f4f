//! Replaces a user's file in one step, so that a full disk or a kill leaves the old one or the new.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::Path;

use plansight_runner::Janitor;
use tempfile::{Builder, NamedTempFile};

/// Writes a file, or a device or pipe.
pub fn write(path: &Path, bytes: &[u8]) -> anyhow::Result<()> {
    let Some(real) = path.canonicalize().ok().filter(|it| it.is_file()) else { return Ok(fs::write(path, bytes)?) };
    // There is none on a system where no test can be run.
    let janitor = Janitor::start().ok();
    Ok(beside(&real, bytes, janitor.as_ref())?.persist(&real).map(drop)?)
}

/// A file that can take another's place.
pub fn beside(path: &Path, bytes: &[u8], janitor: Option<&Janitor>) -> io::Result<NamedTempFile> {
    let create = |name: &Path| janitor.map_or(Ok(()), |it| it.remove_later(name)).and_then(|()| File::create_new(name));
    let (original, file) =
        (path.metadata()?, Builder::new().prefix(".plansight-").make_in(path.parent().unwrap_or(path), create)?);
    #[cfg(unix)]
    {
        use std::os::unix::fs::{MetadataExt, fchown};
        // Only root can keep another's file theirs.
        let _ = fchown(file.as_file(), Some(original.uid()), Some(original.gid()));
    }
    file.as_file().set_permissions(original.permissions())?;
    file.as_file().write_all(bytes)?;
    file.as_file().sync_all()?;
    Ok(file)
}
