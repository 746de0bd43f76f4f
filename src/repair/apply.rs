//! Makes a patch's changes in the user's files.

use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};

use anyhow::{Context, ensure};
use tempfile::NamedTempFile;

use super::RepairPatch;

impl RepairPatch {
    /// Changes all of its files or none. Each is replaced in one step, and keeps its permissions and the links to its
    /// name.
    pub fn apply(&self) -> anyhow::Result<()> {
        let mut ready = Vec::new();
        for [old, new] in &self.files {
            let prepare = || {
                let real = old.path.canonicalize()?;
                ensure!(fs::read(&real)? == old.bytes, "it has changed since it was read; run this again");
                ensure!(!real.metadata()?.permissions().readonly(), "it is read-only");
                Ok((beside(&real, &new.bytes)?, beside(&real, &old.bytes)?, real))
            };
            ready.push(prepare().with_context(|| format!("no file was changed, as {} cannot be", old.path.display()))?);
        }
        let mut done: Vec<(NamedTempFile, PathBuf)> = Vec::new();
        for (new, old, real) in ready {
            if let Err(error) = new.persist(&real) {
                for (old, real) in done {
                    old.persist(&real)
                        .with_context(|| format!("{} has been changed, and cannot be put back", real.display()))?;
                }
                return Err(error.error)
                    .with_context(|| format!("no file was changed, as {} cannot be", real.display()));
            }
            done.push((old, real));
        }
        Ok(())
    }
}

/// A file that can take another's place.
fn beside(path: &Path, bytes: &[u8]) -> std::io::Result<NamedTempFile> {
    let mut file = NamedTempFile::new_in(path.parent().unwrap_or(path))?;
    file.write_all(bytes)?;
    file.as_file().set_permissions(path.metadata()?.permissions())?;
    file.as_file().sync_all()?;
    Ok(file)
}
