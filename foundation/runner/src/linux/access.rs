//! Which files a confined process may touch, as Landlock rules.

use std::path::{Path, PathBuf};
use std::{env, fs};

use landlock::{
    ABI, Access, AccessFs, AccessNet, CompatLevel, Compatible, Ruleset, RulesetAttr, RulesetCreated,
    RulesetCreatedAttr, RulesetError, Scope, path_beneath_rules,
};
use plansight_model::testing::Toolchain;

use crate::toolchain::{paths_after, words};
use crate::{Error, Result};

/// The newest rules that are asked for. What an older kernel lacks, the rulings on system calls make up for.
const NEWEST: ABI = ABI::V6;

const SYSTEM: [&str; 17] = [
    "/usr",
    "/bin",
    "/sbin",
    "/lib",
    "/lib32",
    "/lib64",
    "/nix/store",
    "/gnu/store",
    "/etc/ld.so.cache",
    "/etc/ld.so.conf",
    "/etc/ld.so.conf.d",
    "/etc/clang",
    "/etc/localtime",
    "/sys/devices/system/cpu",
    "/dev/zero",
    "/dev/random",
    "/dev/urandom",
];

/// Rules to read the system's folders and `readable`, and to write in `writable`. Of the folder `hidden`, only what
/// `readable` names inside it can be read.
pub fn rules(readable: impl IntoIterator<Item = PathBuf>, writable: &Path, hidden: &Path) -> Result<RulesetCreated> {
    let mut granted = Vec::new();
    for path in SYSTEM.into_iter().map(PathBuf::from).chain(readable).filter_map(|path| path.canonicalize().ok()) {
        grant_all_but(hidden, path, &mut granted);
    }
    ruleset(&granted, &[writable], true)
}

/// Rules to read anything, and to write in some folders. Ports are left to the rulings on system calls.
pub fn open_rules(writable: &[&Path]) -> Result<RulesetCreated> {
    ruleset(&["/".into()], &[writable, &["/dev/zero".as_ref(), "/dev/full".as_ref()]].concat(), false)
}

fn ruleset(granted: &[PathBuf], writable: &[&Path], closes_ports: bool) -> Result<RulesetCreated> {
    let writable = writable.iter().copied().chain([Path::new("/dev/null")]);
    let build = || -> std::result::Result<_, RulesetError> {
        let devices = AccessFs::MakeChar | AccessFs::MakeBlock;
        let files = Ruleset::default()
            .set_compatibility(CompatLevel::HardRequirement)
            .handle_access(AccessFs::from_all(ABI::V1))?
            .set_compatibility(CompatLevel::BestEffort)
            .handle_access(AccessFs::from_all(NEWEST))?;
        if closes_ports { files.handle_access(AccessNet::from_all(NEWEST))? } else { files }
            .scope(Scope::from_all(NEWEST))?
            .create()?
            .add_rules(path_beneath_rules(granted, AccessFs::from_read(NEWEST)))?
            .add_rules(path_beneath_rules(writable, AccessFs::from_all(NEWEST) & !devices))
    };
    build().map_err(|_| Error::CannotConfine("it needs Linux 5.13 or later, with Landlock switched on".into()))
}

/// Landlock has no rule that takes away, so a folder above the hidden one is granted piece by piece.
fn grant_all_but(hidden: &Path, path: PathBuf, granted: &mut Vec<PathBuf>) {
    if !hidden.starts_with(&path) {
        granted.push(path);
    } else if path != hidden {
        let entries = fs::read_dir(&path).into_iter().flatten().flatten();
        for entry in entries.filter(|entry| entry.file_type().is_ok_and(|kind| !kind.is_symlink())) {
            grant_all_but(hidden, entry.path(), granted);
        }
    }
}

/// The folders that a list such as `$PATH` names.
pub fn listed_in(variable: &str) -> Vec<PathBuf> {
    let list = env::var_os(variable).unwrap_or_default();
    env::split_paths(&list).filter(|path| !path.as_os_str().is_empty()).collect()
}

/// Where a compiler that is not the system's keeps its tools, headers and libraries.
pub fn installation(compiler: &Path) -> Vec<PathBuf> {
    let mut folders = Vec::new();
    for program in [Ok(compiler.into()), compiler.canonicalize()].into_iter().flatten() {
        let bin = program.parent().filter(|folder| folder.ends_with("bin"));
        for entry in
            bin.and_then(Path::parent).and_then(|prefix| fs::read_dir(prefix).ok()).into_iter().flatten().flatten()
        {
            let name = entry.file_name().to_string_lossy().into_owned();
            if ["bin", "include", "lib", "lib64", "libexec"].contains(&name.as_str()) || name.contains("-linux-") {
                folders.push(entry.path());
            }
        }
        folders.push(program);
    }
    folders
}

/// The files and folders from which the user asks for libraries.
pub fn libraries(toolchain: &Toolchain) -> Vec<PathBuf> {
    let mut paths = paths_after(toolchain, "-L");
    for word in words(toolchain).map(|word| word.to_string_lossy()) {
        let pieces = word.split([',', '=', ':']).filter(|piece| !piece.starts_with('-')).map(PathBuf::from);
        paths.extend(pieces.filter(|path| path.is_file() || word.starts_with("-Wl,") || word.starts_with("--sysroot")));
    }
    paths.extend(listed_in("LD_LIBRARY_PATH"));
    paths
}
