//! The layers of the library, and where their folders are.

use std::fmt;
use std::path::{Path, PathBuf};

use schemars::JsonSchema;

use crate::files;

/// A project keeps its plans and its drafts under this folder.
const PROJECT_FOLDER: &str = ".plansight";

/// Farthest first. A nearer layer wins.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, JsonSchema)]
#[schemars(with = "String", description = "`built-in`, `user`, `project` or `named`.")]
pub enum Layer {
    BuiltIn,
    User,
    Project,
    /// One of the folders that a command names, by its position.
    Named(usize),
}

impl fmt::Display for Layer {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(match self {
            Self::BuiltIn => "built-in",
            Self::User => "user",
            Self::Project => "project",
            Self::Named(_) => "named",
        })
    }
}

impl serde::Serialize for Layer {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}

/// `$PLANSIGHT_PLANS`, or else plansight's part of the user's configuration folder.
pub fn user_folder() -> Option<PathBuf> {
    match std::env::var_os("PLANSIGHT_PLANS").filter(|folder| !folder.is_empty()) {
        Some(folder) => Some(folder.into()),
        None => Some(dirs::config_dir()?.join("plansight").join("plans")),
    }
}

pub fn project_folder() -> PathBuf {
    in_project("plans")
}

pub fn drafts_folder() -> PathBuf {
    in_project("drafts")
}

fn in_project(part: &str) -> PathBuf {
    let here = std::env::current_dir().unwrap_or_default();
    files::shown(&project_root(&here).unwrap_or(&here).join(PROJECT_FOLDER).join(part))
}

/// The nearest folder, from this one up, that has plansight's folder or is a repository.
pub fn project_root(folder: &Path) -> Option<&Path> {
    folder.ancestors().find(|it| it.join(PROJECT_FOLDER).is_dir() || it.join(".git").exists())
}
