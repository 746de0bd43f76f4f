//! The statements that `locate` last suspected, in the text as it now is.

use std::path::{Path, PathBuf};

use gen_lsp_types::{Code, Diagnostic, DiagnosticSeverity, Range};
use plansight_model::source::SourceFile;
use serde_json::{Value, json};

use super::answers::diagnostic;
use super::text::{Moves, Text};
use super::watch::Watch;
use crate::location::last::{self, LastRanking, RankedFile, Suspect, line_keys};
use crate::report::count;

/// Suspects down to this rank are marked plainly, and the rest faintly.
const CHIEF_RANKS: u32 = 3;

/// The command that removes a ranking. Its argument is a file's real path.
pub const DISMISS: &str = "plansight.dismissRanking";

/// The last ranking of each folder, the newest first.
#[derive(Default)]
pub struct Rankings {
    all: Vec<LastRanking>,
    disk: Watch,
    suspected: Watch,
}

impl Rankings {
    /// Says whether a `locate` has finished, or a file with suspects has changed on disk, since this was last asked.
    pub fn refresh(&mut self) -> bool {
        let is_new = self.disk.has_changed(last::folder());
        if is_new {
            self.all = last::read();
        }
        let files: Vec<_> = self.files().cloned().collect();
        self.suspected.has_changed(files) || is_new
    }

    /// Only the newest word on a file counts, wherever `locate` was run.
    fn of(&self, path: &Path) -> Option<(&LastRanking, &RankedFile)> {
        self.all.iter().find_map(|it| Some((it, it.files.get(path)?))).filter(|(_, file)| !file.suspects.is_empty())
    }

    /// The real paths of the files that have suspects.
    pub fn files(&self) -> impl Iterator<Item = &PathBuf> {
        let ranked = self.all.iter().flat_map(|it| &it.files).filter(|(_, file)| !file.suspects.is_empty());
        ranked.map(|(path, _)| path)
    }

    /// A suspect follows its lines, and is gone while they are not as they were.
    pub fn diagnostics(&self, path: &Path, text: &Text) -> Vec<Diagnostic> {
        let Some((ranking, file)) = self.of(path) else { return Vec::new() };
        let moves = Moves::between(&file.lines, &line_keys(&SourceFile::new(path, text.as_str())));
        let follow = |it: &Suspect| {
            let (first, last) = (it.line.checked_sub(1)?, it.end_line.checked_sub(1)?);
            let moved = moves.of(first..=last)?;
            let range = text.extent(&(first.checked_add_signed(moved)?..=last.checked_add_signed(moved)?));
            let is_chief = it.rank <= CHIEF_RANKS;
            let severity = if is_chief { DiagnosticSeverity::Information } else { DiagnosticSeverity::Hint };
            Some(diagnostic(range, severity, Code::String("locate".into()), message(ranking, it)))
        };
        file.suspects.iter().filter_map(follow).collect()
    }

    /// The action that is offered on a suspect's lines, for a fault that has been mended without another `locate`.
    pub fn dismissal(&self, path: &Path, text: &Text, range: Range) -> Option<Value> {
        let is_here = |it: &Diagnostic| it.range.start.line <= range.end.line && range.start.line <= it.range.end.line;
        let suspect = self.diagnostics(path, text).into_iter().find(is_here)?;
        let title = "Dismiss the last ranking";
        let command = json!({"title": title, "command": DISMISS, "arguments": [path]});
        Some(json!({"title": title, "kind": "quickfix", "diagnostics": [suspect], "command": command}))
    }
}

fn message(ranking: &LastRanking, suspect: &Suspect) -> String {
    let Suspect { rank, failing, passing, reasons, .. } = suspect;
    let (failed, passed) = (count(ranking.failed, "failing test"), ranking.passed);
    let heading = format!(
        "Suspect {rank} of the last `locate`: run by {failing} of {failed}, and {passing} of {passed} passing."
    );
    [&heading].into_iter().chain(reasons).map(String::as_str).collect::<Vec<_>>().join("\n")
}
