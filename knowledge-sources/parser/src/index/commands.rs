//! The include paths and defines of a project's `compile_commands.json`.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use plansight_model::input;
use plansight_model::source::{normalised, without_mark};
use serde::Deserialize;

use super::includes::shared_folders;

/// Where it is looked for, in each folder from a file's own up to the root of its repository.
const PLACES: [&str; 2] = ["compile_commands.json", "build/compile_commands.json"];
const MOST_MIB: u64 = 512;
const FOLDER_OPTIONS: [&str; 3] = ["-I", "-iquote", "-isystem"];

#[derive(Deserialize)]
struct Entry {
    directory: PathBuf,
    file: PathBuf,
    arguments: Option<Vec<String>>,
    #[serde(default)]
    command: String,
}

#[derive(Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Flags {
    pub folders: Vec<PathBuf>,
    /// Its `-D` and `-U`, as C.
    pub directives: String,
}

/// By each file's absolute path.
#[derive(Default)]
pub struct Commands(BTreeMap<PathBuf, Flags>);

/// Where a file's `compile_commands.json` may be, the nearest first.
pub fn places_of_commands(file: &Path) -> impl Iterator<Item = PathBuf> {
    let mut is_inside = true;
    let is_in_repository = move |it: &&Path| std::mem::replace(&mut is_inside, !it.join(".git").exists());
    file.ancestors().skip(1).take_while(is_in_repository).flat_map(|it| PLACES.map(|place| it.join(place)))
}

impl Commands {
    /// Those of the project that a file is in. The error is a warning for the user.
    pub fn around(file: &Path) -> Result<Self, String> {
        let Some(path) = places_of_commands(file).find(|it| it.is_file()) else { return Ok(Self::default()) };
        let read = || {
            let bytes = input::read(&path, MOST_MIB)?;
            std::io::Result::Ok(serde_json::from_str::<Vec<Entry>>(&String::from_utf8_lossy(without_mark(&bytes)))?)
        };
        let entries =
            read().map_err(|cause| format!("{}: {cause}; it is not used until it is made again", path.display()))?;
        // Of a file that is compiled several times, the first counts.
        let flags = entries.into_iter().rev().map(|entry| {
            let folder = path.with_file_name("").join(&entry.directory);
            let words = entry.arguments.or_else(|| shlex::split(&entry.command)).unwrap_or_default();
            (normalised(&folder.join(entry.file)), Flags::of(&words, &folder))
        });
        Ok(Self(flags.collect()))
    }

    /// A header, or any file that is not listed, has those of the nearest one that is.
    pub fn of(&self, file: &Path) -> Option<&Flags> {
        let (before, after) = (
            self.0.range::<Path, _>((std::ops::Bound::Unbounded, std::ops::Bound::Excluded(file))).next_back(),
            self.0.range(file.to_owned()..).next(),
        );
        before.into_iter().chain(after).max_by_key(|(path, _)| shared_folders(path, file)).map(|(_, flags)| flags)
    }
}

impl Flags {
    fn of(words: &[String], folder: &Path) -> Self {
        let (mut flags, mut words) = (Self::default(), words.iter());
        while let Some(word) = words.next() {
            let Some(option) = FOLDER_OPTIONS.iter().chain(&["-D", "-U"]).find(|option| word.starts_with(**option))
            else {
                continue;
            };
            let Some(value) = Some(&word[option.len()..]).filter(|it| !it.is_empty()).or_else(|| Some(words.next()?))
            else {
                break;
            };
            let (name, text) = value.split_once('=').unwrap_or((value, "1"));
            match *option {
                "-D" => flags.directives += &format!("#define {name} {text}\n"),
                "-U" => flags.directives += &format!("#undef {name}\n"),
                _ => flags.folders.push(normalised(&folder.join(value))),
            }
        }
        flags
    }
}
