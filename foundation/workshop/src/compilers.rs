//! The wrappers that stand in for the compilers. They switch warnings off, which probes would draw and flags may make
//! errors of, and keep the messages of a compilation that fails.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::sync::LazyLock;
use std::{env, fs, io};

use regex::Regex;

static COMPILER: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"^(\w+-linux-\w+-)?(cc|c89|c99|gcc|clang|c\+\+|g\+\+|clang\+\+)(-\d+)?$").expect("it is valid")
});

/// Holds more flags for every compilation and link.
pub const FLAGS_VARIABLE: &str = "PLANSIGHT_FLAGS";

/// What a configure step compiles to try the compiler is left alone, as its warnings are its answer.
const SCRIPT: &str = r#"
[ -z "$PLANSIGHT_FLAGS" ] || set -- "$@" $PLANSIGHT_FLAGS
case "$PWD $*" in
*conftest* | *CMakeTmp* | *CMakeScratch* | *CompilerId* | *meson-private*) exec "$compiler" "$@" ;;
*.c | *.c\ * | *.cc* | *.cpp* | *.cxx*) ;;
*) exec "$compiler" "$@" ;;
esac
{ messages=$("$compiler" "$@" -w -fdiagnostics-color=never 2>&1 >&3); status=$?; } 3>&1
[ -z "$messages" ] || printf '%s\n' "$messages" >&2
[ $status = 0 ] || printf '%s\n' "$messages" >>"$errors"
exit $status
"#;

/// Writes the wrappers into a folder, and gives the variables that make a build use them.
pub fn wrap(folder: &Path, errors: &Path) -> io::Result<Vec<(OsString, OsString)>> {
    fs::create_dir_all(folder)?;
    let searched: Vec<_> = env::split_paths(&env::var_os("PATH").unwrap_or_default()).collect();
    let write = |name: &str, compiler: &Path| {
        let quoted = |path: &Path| shlex::try_quote(&path.to_string_lossy()).unwrap_or_default().into_owned();
        let script = format!("#!/bin/sh\ncompiler={} errors={}{SCRIPT}", quoted(compiler), quoted(errors));
        let wrapper = folder.join(name);
        if fs::read_to_string(&wrapper).ok().as_ref() != Some(&script) {
            fs::write(&wrapper, script)?;
            #[cfg(unix)]
            fs::set_permissions(&wrapper, std::os::unix::fs::PermissionsExt::from_mode(0o700))?;
        }
        io::Result::Ok(wrapper)
    };
    let mut compilers = std::collections::BTreeMap::new();
    for entry in searched.iter().filter_map(|it| fs::read_dir(it).ok()).flatten().flatten() {
        let name = entry.file_name().to_string_lossy().into_owned();
        if COMPILER.is_match(&name) {
            compilers.entry(name).or_insert(std::path::absolute(entry.path())?);
        }
    }
    compilers.iter().try_for_each(|(name, compiler)| write(name, compiler).map(drop))?;

    let path = env::join_paths([folder.to_owned()].into_iter().chain(searched)).map_err(io::Error::other)?;
    let mut variables = vec![("PATH".into(), path), ("CCACHE_DISABLE".into(), "1".into())];
    for variable in ["CC", "CXX"] {
        if let Some(compiler) = env::var_os(variable).map(PathBuf::from).filter(|it| it.is_absolute() && it.is_file()) {
            variables.push((variable.into(), write(&format!("own-{variable}"), &compiler)?.into()));
        }
    }
    Ok(variables)
}

/// A compiler names a file from wherever it was started. Each line that begins with one of `files` gets that path.
pub fn with_paths_among(files: &[PathBuf], messages: &str) -> String {
    let with_path = |line: &str| {
        let (named, rest) = line.split_once(':')?;
        let named: PathBuf = Path::new(named).iter().skip_while(|it| *it == "." || *it == "..").collect();
        named.extension()?;
        let exact = files.iter().find(|it| **it == named);
        let file = exact.or_else(|| files.iter().find(|it| it.ends_with(&named) || named.ends_with(it)))?;
        Some(format!("{}:{rest}\n", file.display()))
    };
    messages.lines().map(|line| with_path(line).unwrap_or_else(|| format!("{line}\n"))).collect()
}
