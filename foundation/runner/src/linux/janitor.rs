//! A process that outlives plansight just long enough to clean up after it, however it dies.

use std::collections::BTreeSet;
use std::fs;
use std::io::{self, Write};
use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::sync::{Mutex, PoisonError};

/// Each line of its input lists the process groups that are running. The input ends when plansight does.
const SCRIPT: &str = r#"
trap '' INT TERM HUP QUIT
while read -r line; do groups=$line; done
for group in $groups; do kill -s KILL -- "-$group"; done
for attempt in 1 2 3; do
    [ -e "$1" ] || exit 0
    rm -rf -- "$1" || chmod -R u+rwx -- "$1"
done
"#;

pub struct Janitor {
    scratch: PathBuf,
    shell: Mutex<(Child, BTreeSet<u32>)>,
}

impl Janitor {
    /// Makes a scratch folder that only this user can enter, and starts the process that will remove it.
    pub fn start() -> io::Result<Self> {
        let private = std::os::unix::fs::PermissionsExt::from_mode(0o700);
        let folder = tempfile::Builder::new().prefix("plansight-").permissions(private).tempdir()?;
        let scratch = folder.path().canonicalize()?;
        let mut command = Command::new("/bin/sh");
        command.args(["-c", SCRIPT, "plansight-janitor"]).arg(&scratch).process_group(0);
        let shell = command.stdin(Stdio::piped()).stdout(Stdio::null()).stderr(Stdio::null()).spawn()?;
        let _ = folder.keep();
        Ok(Self { scratch, shell: Mutex::new((shell, BTreeSet::new())) })
    }

    pub fn scratch(&self) -> &Path {
        &self.scratch
    }

    /// Has a process group killed if plansight dies before [`Self::forget`].
    pub fn watch(&self, group: u32) -> io::Result<()> {
        self.tell(|groups| groups.insert(group))
    }

    pub fn forget(&self, group: u32) -> io::Result<()> {
        self.tell(|groups| groups.remove(&group))
    }

    fn tell(&self, change: impl FnOnce(&mut BTreeSet<u32>) -> bool) -> io::Result<()> {
        let (shell, groups) = &mut *self.shell.lock().unwrap_or_else(PoisonError::into_inner);
        change(groups);
        let line = groups.iter().map(u32::to_string).collect::<Vec<_>>().join(" ") + "\n";
        shell.stdin.as_mut().ok_or(io::ErrorKind::BrokenPipe)?.write_all(line.as_bytes())
    }
}

impl Drop for Janitor {
    fn drop(&mut self) {
        // This is quicker than the script, which gets whatever is left.
        let _ = fs::remove_dir_all(&self.scratch);
        let _ = self.shell.get_mut().unwrap_or_else(PoisonError::into_inner).0.wait();
    }
}
