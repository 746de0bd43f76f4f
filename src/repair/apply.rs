//! Makes a patch's changes in the user's files.

use std::fs;
use std::path::Path;

use anyhow::{Context, ensure};
use plansight_runner::Janitor;

use super::RepairPatch;
use crate::replacing::beside;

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
                Ok((beside(&real, &new.bytes, Some(&janitor))?, real))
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
