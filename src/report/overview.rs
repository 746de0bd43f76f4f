//! A large tree at a glance: one row a folder.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use super::{HEADING, PLAN, paint, percent};
use crate::recognition::Function;

/// Deep folders are counted with those above them until the table is no longer than this.
const MAX_ROWS: usize = 50;

const COMMONEST: usize = 3;

pub fn overview(out: &mut dyn Write, functions: &[Function]) -> io::Result<()> {
    let deepest = functions.iter().map(|function| Path::new(&function.file).components().count()).max().unwrap_or(0);
    let mut folders = by_folder(functions, deepest);
    for depth in (1..deepest).rev() {
        if folders.len() <= MAX_ROWS {
            break;
        }
        // A table of one row would say no more than the summary does.
        match by_folder(functions, depth) {
            coarser if coarser.len() > 1 => folders = coarser,
            _ => break,
        }
    }

    let width = folders.keys().map(|folder| folder.chars().count()).chain(["Folder".len()]).max().unwrap_or(0);
    let title = format!("{:<width$}  Functions  Loops  Explained  Commonest plans", "Folder");
    writeln!(out, "{}", paint(HEADING, title))?;
    for (folder, functions) in folders {
        let loops = functions.iter().map(|function| function.loops).sum();
        let explained = functions.iter().map(|function| function.loops_explained()).sum();
        let row = format!(
            "{folder:<width$}  {:>9}  {loops:>5}  {:>9}  {}",
            functions.len(),
            percent(explained, loops),
            commonest(&functions)
        );
        writeln!(out, "{}", row.trim_end())?;
    }
    writeln!(out)
}

fn by_folder(functions: &[Function], depth: usize) -> BTreeMap<String, Vec<&Function>> {
    let mut folders = BTreeMap::<_, Vec<_>>::new();
    for of_one_file in functions.chunk_by(|a, b| a.file == b.file) {
        let parent = Path::new(&of_one_file[0].file).parent().into_iter();
        let folder: PathBuf = parent.flat_map(Path::components).take(depth).collect();
        let name = if folder.as_os_str().is_empty() { ".".into() } else { folder.display().to_string() };
        folders.entry(name).or_default().extend(of_one_file);
    }
    folders
}

fn commonest(functions: &[&Function]) -> String {
    let mut counts = BTreeMap::<_, usize>::new();
    for found in functions.iter().flat_map(|function| function.telling_plans()) {
        *counts.entry(&found.plan).or_default() += 1;
    }
    let mut counts: Vec<_> = counts.into_iter().collect();
    counts.sort_by_key(|&(_, count)| Reverse(count));
    let commonest = counts.iter().take(COMMONEST).map(|(plan, count)| format!("{} {count}", paint(PLAN, plan)));
    commonest.collect::<Vec<_>>().join(", ")
}
