//! What a search for a patch gives. The JSON is these as they stand.

use std::sync::Arc;

use diffy::DiffOptions;
use plansight_blackboard::Board;
use plansight_model::source::{SourceFile, normalised};
use plansight_model::spectra::Spectra;
use plansight_repair::{Explained, Patch};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize, Serializer};

use crate::TestCounts;

/// What a search for a patch found.
#[derive(Debug, Serialize, JsonSchema)]
pub struct Repair {
    /// How the tests go with no patch.
    pub tests: TestCounts,
    /// The best first. Each passes every test, which does not make it correct.
    pub patches: Vec<RepairPatch>,
    pub edits_tried: usize,
    /// The fewest tests that any version failed.
    pub fewest_failed: usize,
    /// Why the search ended with edits still to try, if it found no patch.
    pub cut_short: Option<&'static str>,
}

#[derive(Debug, Serialize, JsonSchema)]
pub struct RepairPatch {
    pub edits: Vec<RepairEdit>,
    pub sanitizers: Sanitizers,
    /// A unified diff, in the encoding of the files.
    #[serde(serialize_with = "as_text")]
    #[schemars(with = "String")]
    pub diff: Vec<u8>,
    /// Each file that changes, as it is and as it would be.
    #[serde(skip)]
    pub(crate) files: Vec<[Arc<SourceFile>; 2]>,
}

#[derive(Debug, Serialize, Deserialize, JsonSchema)]
pub struct RepairEdit {
    pub file: String,
    /// Of the file as it is.
    pub lines: Vec<u32>,
    pub sentence: String,
}

/// How some of the tests go under the address and undefined-behaviour sanitizers, with the patch.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Sanitizers {
    Clean,
    Tripped,
    NotRun,
}

fn as_text<S: Serializer>(bytes: &[u8], serializer: S) -> Result<S::Ok, S::Error> {
    serializer.serialize_str(&String::from_utf8_lossy(bytes))
}

impl Repair {
    pub(super) fn read(board: &Board, alternatives: usize, cut_short: Option<&'static str>) -> Self {
        let (passed, failed) = board.first::<Spectra>().map_or((0, 0), |(_, it)| (it.passed(), it.failed()));
        let patches: Vec<_> = Patch::all(board).into_iter().take(1 + alternatives).map(RepairPatch::new).collect();
        let (edits_tried, fewest_failed) = plansight_repair::effort(board);
        Self {
            tests: TestCounts { passed, failed },
            edits_tried,
            fewest_failed: fewest_failed.unwrap_or(failed),
            cut_short: cut_short.filter(|_| patches.is_empty()),
            patches,
        }
    }
}

impl RepairPatch {
    fn new(Patch { files, edits, is_clean, .. }: &Patch) -> Self {
        let edit = |Explained { path, lines, sentence }: &Explained| RepairEdit {
            file: path.display().to_string(),
            lines: lines.clone(),
            sentence: sentence.clone(),
        };
        let mut edits: Vec<_> = edits.iter().map(edit).collect();
        edits.sort_by(|a, b| (&a.file, &a.lines).cmp(&(&b.file, &b.lines)));
        let sanitizers = match is_clean {
            Some(true) => Sanitizers::Clean,
            Some(false) => Sanitizers::Tripped,
            None => Sanitizers::NotRun,
        };
        Self { edits, sanitizers, diff: files.iter().flat_map(diff).collect(), files: files.clone() }
    }
}

fn diff([old, new]: &[Arc<SourceFile>; 2]) -> Vec<u8> {
    // git takes no `.` in a path.
    let path = if old.path.starts_with("..") { old.path.clone() } else { normalised(&old.path) };
    let mut options = DiffOptions::new();
    options
        .set_original_filename(format!("a/{}", path.display()))
        .set_modified_filename(format!("b/{}", path.display()));
    let diff = options.create_patch_bytes(&old.bytes, &new.bytes).to_bytes();
    // `patch` takes a name to end at its first space, unless a tab follows it.
    let end: &[u8] = if path.to_string_lossy().contains(' ') { b"\t\n" } else { b"\n" };
    let mut parts: Vec<_> = diff.splitn(3, |&byte| byte == b'\n').collect();
    // A name that is not UTF-8 keeps its bytes.
    let names = [b"--- a/", b"+++ b/"].map(|side| [side, path.as_os_str().as_encoded_bytes()].concat());
    if path.to_str().is_none() {
        parts.splice(..2, names.iter().map(Vec::as_slice));
    }
    parts.join(end)
}
