//! Reads the layers' plan files, and compiles only those that the store does not have as they now are.

use std::fs::Metadata;
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

use plansight_library::{Body, Key, Store};
use plansight_model::plans::Card;
use rayon::prelude::*;
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use super::{Effect, Entry, Layer, PlanFile, file};
use crate::Skipped;

/// Some file systems keep times no finer than this, so a file that is younger could change again unnoticed.
const SETTLING: Duration = Duration::from_secs(2);

/// What the store knows of a file.
#[derive(Serialize, Deserialize)]
struct Record {
    identity: Identity,
    effect: Effect,
    card: Card,
}

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
struct Identity {
    /// Of its path within the folder.
    place: Key,
    /// While this stays the same, the file need not be read.
    stamp: Option<Key>,
    content: Option<Key>,
}

/// The entries of these layers, each of which but the built-in one has a folder, and the hash of all that they hold.
pub fn read(layers: &[(Layer, PathBuf)], store: Option<&Store>) -> Result<(Vec<Entry>, Key), Skipped> {
    let keys: Vec<_> = layers.iter().map(|(_, folder)| Key::of(folder.canonicalize().ok())).collect();
    let (listings, mut stored) = rayon::join(
        || layers.iter().map(|(layer, folder)| list(*layer, folder)).collect::<Result<Vec<_>, _>>(),
        || store.map(|store| store.load(&keys)).unwrap_or_default().into_iter(),
    );
    let (mut entries, mut contents) = (Vec::new(), Vec::new());
    for (((layer, folder), key), listing) in layers.iter().zip(keys).zip(listings?) {
        let stored: Vec<(Record, Body)> = stored.next().unwrap_or_default();
        let before: Vec<_> = stored.iter().map(|(record, _)| record.identity).collect();
        let mut stored: FxHashMap<_, _> = stored.into_iter().map(|it| (it.0.identity.place, Box::new(it))).collect();
        let with_record = |(path, stamp): (PathBuf, _)| {
            let within = &path.as_os_str().as_encoded_bytes()[folder.as_os_str().len()..];
            let place = Key::of(within);
            (path, Identity { place, stamp, content: None }, stored.remove(&place))
        };
        let files: Vec<_> = listing.into_iter().map(with_record).collect();
        let (now, own): (Vec<_>, Vec<_>) = files
            .into_par_iter()
            .filter_map(|(path, identity, old)| refresh(*layer, path, identity, old.map(|it| *it)))
            .unzip();
        contents.push(Key::of(Vec::from_iter(now.iter().map(|it| (it.place, it.content)))));
        if let Some(store) = store.filter(|_| now != before) {
            let record = |(it, identity): (&Entry, Identity)| {
                (Record { identity, effect: it.effect.clone(), card: it.card.clone() }, it.encoded())
            };
            store.save(key, &own.par_iter().zip(now).map(record).collect::<Vec<_>>());
        }
        entries.extend(own);
    }
    Ok((entries, Key::of(contents)))
}

/// Each file's path and stamp.
fn list(layer: Layer, folder: &Path) -> Result<Vec<(PathBuf, Option<Key>)>, Skipped> {
    if layer == Layer::BuiltIn {
        // A build has a store of its own, so these never change.
        return Ok(file::built_in().map(|path| (path, Some(Key::of(())))).collect());
    }
    let paths = if let Layer::Named(_) = layer { file::named(folder)? } else { file::under(folder) };
    let settled = SystemTime::now() - SETTLING;
    let stamped = |path: PathBuf| {
        let stamp = path.metadata().ok().and_then(|metadata| stamp(&metadata, settled));
        (path, stamp)
    };
    Ok(paths.into_par_iter().map(stamped).collect())
}

fn stamp(metadata: &Metadata, settled: SystemTime) -> Option<Key> {
    let modified = metadata.modified().ok()?;
    // Copying can keep a file's time of modification, but not its time of change.
    #[cfg(unix)]
    let changed = {
        use std::os::unix::fs::MetadataExt;
        SystemTime::UNIX_EPOCH + Duration::new(metadata.ctime().try_into().ok()?, metadata.ctime_nsec() as u32)
    };
    #[cfg(not(unix))]
    let changed = modified;
    (changed < settled).then(|| Key::of((metadata.len(), modified, changed)))
}

/// `None` for a file that another command has removed since it was listed.
fn refresh(layer: Layer, path: PathBuf, now: Identity, old: Option<(Record, Body)>) -> Option<(Identity, Entry)> {
    let reuse =
        |path, (record, body): (Record, Body)| Entry::stored(layer, path, record.effect, record.card, Some(body));
    let old = match old {
        Some(old) if now.stamp.is_some() && old.0.identity.stamp == now.stamp => {
            return Some((old.0.identity, reuse(path, old)));
        }
        old => old,
    };
    let name = file::name_of(&path).unwrap_or_default();
    match layer.read(&path) {
        Err(_) if path.symlink_metadata().is_err() => None,
        Err(cause) => Some((Identity { stamp: None, ..now }, Entry::broken(layer, path, name, 1, cause))),
        Ok(bytes) => {
            let content = Some(Key::of(&bytes));
            let entry = match old.filter(|old| old.0.identity.content == content) {
                Some(old) => reuse(path, old),
                None => Entry::compiled(layer, PlanFile::named(&name, &path, bytes)),
            };
            Some((Identity { content, ..now }, entry))
        }
    }
}
