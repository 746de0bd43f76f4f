//! Moves plan files into and out of a library.

use std::io::Read;
use std::path::{Path, PathBuf};

use anyhow::{Context, anyhow, bail, ensure};
use plansight_model::plans::Shelved;
use plansight_model::{Name, input};
use schemars::JsonSchema;
use serde::Serialize;

use super::keeper::{Keeper, Over, is_plain};
use super::writing;
use crate::plans::file::{self, SUFFIX};
use crate::plans::{Catalogue, Effect, Entry, Layer, PlanFile};

/// Of an archive.
const MOST_MIB: u64 = 256;

/// A library that is being changed, among the others.
pub struct Target {
    pub keeper: Keeper,
    pub layer: Layer,
    pub catalogue: Catalogue,
}

#[derive(Serialize, JsonSchema)]
pub struct Done {
    pub plan: Name,
    pub deed: Deed,
    pub file: PathBuf,
}

#[derive(Clone, Copy, PartialEq, Serialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Deed {
    Written,
    Unchanged,
    Removed,
    Disabled,
    Enabled,
}

impl Deed {
    pub fn of_write(has_changed: bool) -> Self {
        if has_changed { Self::Written } else { Self::Unchanged }
    }
}

impl Target {
    /// Where this library has a plan's file, or would put it.
    pub fn path_for(&self, name: &str, family: &str) -> anyhow::Result<PathBuf> {
        ensure!(is_plain(name), "`{name}` cannot name a plan; use letters, digits and `-`");
        Ok(self
            .catalogue
            .own_file(name, self.layer)
            .map_or_else(|| self.keeper.path_for(name, family), |it| it.path.clone()))
    }

    pub fn add(&mut self, entry: &Entry, over: Over) -> anyhow::Result<Done> {
        entry.breakage().map_or(Ok(()), |problem| Err(anyhow!("{problem}")))?;
        let file = self.path_for(entry.name(), &entry.plan().header.family)?;
        let deed = Deed::of_write(self.keeper.write(&file, &entry.file().source.bytes, over)?);
        Ok(Done { plan: entry.name().clone(), deed, file })
    }

    /// Deletes the library's own file of a plan or, where it has none, disables the farther one.
    pub fn remove(&mut self, name: &str) -> anyhow::Result<Done> {
        let done = |deed, file: &Path| Ok(Done { plan: name.into(), deed, file: file.into() });
        match self.catalogue.own_file(name, self.layer) {
            Some(own) if own.effect == Effect::Disables => done(Deed::Unchanged, &own.path),
            Some(own) => self.keeper.remove(&own.path).and_then(|()| done(Deed::Removed, &own.path)),
            None => {
                self.catalogue.plan(name)?;
                let first = self.catalogue.files(name)[0];
                ensure!(first.layer < self.layer, "{} is in a nearer library; remove it there", first.path.display());
                let file = self.path_for(name, "")?;
                self.keeper.write(&file, writing::layering("disabled").as_bytes(), Over::Nothing)?;
                done(Deed::Disabled, &file)
            }
        }
    }

    pub fn enable(&mut self, name: &str) -> anyhow::Result<Done> {
        match (self.catalogue.own_file(name, self.layer), self.catalogue.disabler(name)) {
            (Some(own), _) if own.effect == Effect::Disables => self.keeper.remove(&own.path).map(|()| Done {
                plan: name.into(),
                deed: Deed::Enabled,
                file: own.path.clone(),
            }),
            (_, Some(other)) => {
                bail!("{} disables `{name}`; choose its library with --user or --into", other.path.display())
            }
            _ => bail!("{name}: no such file or folder, and no disabled plan has this name"),
        }
    }
}

/// The plan files in a folder or a tar archive, or the one that `path` is. Each may be unreadable on its own.
pub fn read(path: &Path) -> anyhow::Result<Vec<anyhow::Result<PlanFile>>> {
    if path.exists() && !path.is_dir() && file::name_of(path).is_none() {
        let advice = || {
            format!(
                "{}: this is neither a tar archive of plan files, nor a file whose name ends in {SUFFIX}",
                path.display()
            )
        };
        let bytes = input::read(path, MOST_MIB).with_context(|| format!("{}: cannot be read", path.display()))?;
        return unpack(path, &bytes).ok().filter(|it| !it.is_empty()).with_context(advice);
    }
    let one = |path: PathBuf| {
        let bytes = Layer::User.read(&path).map_err(|cause| anyhow!("{}: {cause}", path.display()))?;
        Ok(PlanFile::named(&file::name_of(&path).unwrap_or_default(), &path, bytes))
    };
    let mut paths = file::named(path)?;
    paths.sort();
    Ok(paths.into_iter().map(one).collect())
}

/// Only a member's last name is used, so an archive cannot say where it goes.
fn unpack(archive: &Path, bytes: &[u8]) -> std::io::Result<Vec<anyhow::Result<PlanFile>>> {
    let mut files = Vec::new();
    for member in tar::Archive::new(bytes).entries()? {
        let mut member = member?;
        let shown = PathBuf::from(format!("{}/{}", archive.display(), member.path()?.display()));
        let is_file = member.header().entry_type().is_file();
        let Some(name) = file::name_of(&shown).filter(|it| is_file && !it.starts_with('.')) else { continue };
        let (mut bytes, size) = (Vec::new(), member.size());
        (&mut member).take(file::MOST_MIB << 20).read_to_end(&mut bytes)?;
        files.push(match bytes.len() as u64 == size {
            true => Ok(PlanFile::named(&name, &shown, bytes)),
            false => Err(anyhow!("{}: it is cut short, or too large for a plan file", shown.display())),
        });
    }
    Ok(files)
}

/// A tar archive of some files, which is the same bytes for the same files.
pub fn pack(entries: &[&Entry]) -> std::io::Result<Vec<u8>> {
    let mut archive = tar::Builder::new(Vec::new());
    for entry in entries {
        let (bytes, mut header) = (&entry.file().source.bytes, tar::Header::new_gnu());
        header.set_size(bytes.len() as u64);
        header.set_mode(0o644);
        header.set_mtime(0);
        archive.append_data(&mut header, format!("{}{SUFFIX}", entry.name()), bytes.as_slice())?;
    }
    archive.into_inner()
}
