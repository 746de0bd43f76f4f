//! plansight's own file of spectra.

use std::collections::BTreeMap;
use std::path::PathBuf;

use plansight_model::source::SourceFile;
use plansight_model::spectra::Spectra;
use plansight_model::testing::{Failure, Suite};
use serde::{Deserialize, Serialize};

use super::Runs;
use super::atlas::{Atlas, Position, position};

const FORMAT: u32 = 1;

#[derive(Deserialize)]
struct Version {
    plansight_spectra: u32,
}

#[derive(Serialize, Deserialize)]
struct Saved {
    plansight_spectra: u32,
    /// Each with the CRC-32 of its text.
    files: BTreeMap<PathBuf, u32>,
    /// Each a file, by its place among them, and where the statement begins.
    statements: Vec<(usize, Position)>,
    tests: Vec<SavedTest>,
}

#[derive(Serialize, Deserialize)]
struct SavedTest {
    name: String,
    failure: Option<String>,
    /// Places among the statements.
    covered: Vec<u32>,
}

/// Line ends do not count.
fn checksum(file: &SourceFile) -> u32 {
    let mut crc = flate2::Crc::new();
    file.bytes.split(|&byte| byte == b'\r').for_each(|piece| crc.update(piece));
    crc.sum()
}

/// As JSON.
pub fn save(spectra: &Spectra, suite: &Suite) -> serde_json::Result<Vec<u8>> {
    let executable = &spectra.statements.raw[..spectra.executable()];
    let files: BTreeMap<_, _> = executable.iter().map(|it| (&it.routine.file.path, &it.routine.file)).collect();
    let paths: Vec<_> = files.keys().copied().collect();
    let place = |path| paths.partition_point(|&it| it < path);
    let tests = suite.tests.iter().zip(&spectra.runs).map(|(test, run)| SavedTest {
        name: test.name.clone(),
        failure: run.failure.as_ref().map(Failure::to_string),
        covered: run.covered.ones().take_while(|&it| it < executable.len()).map(|it| it as u32).collect(),
    });
    serde_json::to_vec(&Saved {
        plansight_spectra: FORMAT,
        files: files.iter().map(|(&path, file)| (path.to_string_lossy().as_ref().into(), checksum(file))).collect(),
        statements: executable
            .iter()
            .map(|it| (place(&it.routine.file.path), position(&it.routine.file, it.span.start)))
            .collect(),
        tests: tests.collect(),
    })
}

pub fn read(text: &str, atlas: &Atlas, runs: &mut Runs) -> Result<(), String> {
    let unknown = |cause| {
        format!("these are not spectra that --save wrote ({cause}); give other JSON with --passing or --failing")
    };
    if serde_json::from_str::<Version>(text).map_err(unknown)?.plansight_spectra > FORMAT {
        return Err("a later plansight saved these; use that one".into());
    }
    let Saved { files, statements, tests, .. } = serde_json::from_str(text).map_err(unknown)?;
    let mut pages = Vec::new();
    for (name, sum) in files {
        let name = name.to_string_lossy();
        let page = atlas.page(&name);
        if page.is_some_and(|page| checksum(page.file) != sum) {
            return Err(format!(
                "{name} has changed since these were saved; put it back as it was, or run the tests again"
            ));
        }
        pages.push(page);
    }
    for SavedTest { name, failure, covered: indices } in tests {
        let covered = runs.afresh(name, failure.map(Failure::Recorded))?;
        for index in indices {
            let place = statements.get(index as usize).and_then(|&(file, at)| Some((pages.get(file)?, at)));
            let (page, (line, column)) = place.ok_or("it is damaged; run the tests again")?;
            page.inspect(|page| page.mark((line, column)..(line, column.saturating_add(1)), covered));
        }
    }
    Ok(())
}
