//! Makes a patch's changes in the user's files.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::Path;

use anyhow::{Context, ensure};
use plansight_runner::Janitor;
use tempfile::{Builder, NamedTempFile};

use super::RepairPatch;

impl RepairPatch {
    /// Changes all of its files or none, even if the process is killed meanwhile. Each is replaced in one step, and keeps
    /// its permissions and the symbolic links to its name.
    pub fn apply(&self) -> anyhow::Result<()> {
        let janitor = Janitor::start().context("no file was changed")?;
        let failure = |path: &Path| format!("no file was changed, as {} cannot be", path.display());
        let mut ready = Vec::new();
        for [old, new] in &self.files {
            let prepare = || {
                let real = old.path.canonicalize()?;
                ensure!(fs::read(&real)? == old.bytes, "it has changed since it was read; run this again");
                ensure!(!real.metadata()?.permissions().readonly(), "it is read-only");
                Ok((beside(&real, &new.bytes, &janitor)?, real))
            };
            ready.push(prepare().with_context(|| failure(&old.path))?);
        }
        let needs_undoing = ready.len() > 1;
        for (new, real) in ready {
            let noted = if needs_undoing { janitor.restore_later(&real) } else { Ok(()) };
            noted.and_then(|()| Ok(new.persist(&real)?)).with_context(|| failure(&real))?;
        }
        janitor.keep_changes().context("no file was changed")
    }
}

/// A file that can take another's place.
fn beside(path: &Path, bytes: &[u8], janitor: &Janitor) -> io::Result<NamedTempFile> {
    let create = |name: &Path| janitor.remove_later(name).and_then(|()| File::create_new(name));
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
