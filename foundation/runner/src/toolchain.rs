//! The user's compiler and flags.

use std::collections::BTreeSet;
use std::env;
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use plansight_model::source::SourceFile;
use plansight_model::testing::Toolchain;

use crate::{Error, Result};

/// Reads `$CC`, `$CFLAGS` and `$LDLIBS` as a shell would split them. They default to `cc`, nothing and `-lm`.
pub fn toolchain_from_environment() -> Result<Toolchain> {
    let words = |name: &'static str, default: &str| {
        let value = env::var_os(name).unwrap_or_else(|| default.into());
        let words = shlex::split(&value.to_string_lossy()).ok_or(Error::Variable(name))?;
        Ok::<Vec<OsString>, Error>(words.into_iter().map(OsString::from).collect())
    };
    let compiler = Some(words("CC", "")?).filter(|words| !words.is_empty()).unwrap_or_else(|| vec!["cc".into()]);
    Ok(Toolchain { compiler, flags: words("CFLAGS", "")?, libraries: words("LDLIBS", "-lm")? })
}

/// Lets each file include the others by their names alone. `-I` would let the compiler read all of their folders.
pub fn search_beside(toolchain: &mut Toolchain, files: &[Arc<SourceFile>]) {
    let folders: BTreeSet<_> = files.iter().map(|file| Path::new(".").join(&file.path).with_file_name("")).collect();
    for folder in folders {
        toolchain.flags.extend(["-iprefix".into(), folder.into(), "-iwithprefix".into(), ".".into()]);
    }
}

/// Every word but the compiler's own name.
pub(crate) fn words(toolchain: &Toolchain) -> impl Iterator<Item = &OsString> {
    toolchain.compiler[1..].iter().chain(&toolchain.flags).chain(&toolchain.libraries)
}

/// The paths that follow an option, in the same word (`-Iinclude`) or the next.
pub(crate) fn paths_after(toolchain: &Toolchain, option: &str) -> Vec<PathBuf> {
    let mut words = words(toolchain);
    let mut paths = Vec::new();
    while let Some(word) = words.next() {
        match word.to_string_lossy().strip_prefix(option) {
            Some("") => paths.extend(words.next().map(PathBuf::from)),
            Some(path) => paths.push(path.into()),
            None => {}
        }
    }
    paths
}

/// The options that name folders of the project's own headers, in the order in which a compiler searches them.
pub(crate) const INCLUDE_OPTIONS: [&str; 2] = ["-iquote", "-I"];
