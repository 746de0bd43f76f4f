//! The files that are open in the editor, each with its headers and its analysis.

use std::cell::{OnceCell, RefCell};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::{Duration, Instant};

use gen_lsp_types::Range;
use plansight_library::Key;
use plansight_model::source::SourceFile;
use plansight_parser::{Project, places_of_commands};
use url::Url;

use super::analysis::{Analysis, Results, Stage};
use super::client::{Client, path_of};
use super::mending::Mender;
use super::study::Team;
use super::text::Text;
use super::watch::Watch;
use crate::files::MAX_FILE_MIB;

/// Typing has paused when no key has come for this long.
pub const PAUSE: Duration = Duration::from_millis(250);

/// Checking a whole file again waits this long, and longer for a large one, so that it takes a small share of the time.
const REST: Duration = Duration::from_millis(750);
const REST_PER_BYTE: Duration = Duration::from_micros(2);

pub struct Document {
    pub uri: Url,
    /// Its real path, if it is a file.
    pub path: Option<PathBuf>,
    pub version: i32,
    pub text: Text,
    pub edited: Instant,
    mender: Mender,
    /// The mended text.
    source: OnceCell<Arc<SourceFile>>,
    index: Option<Index>,
    /// Where its headers and its compiler's command were looked for, in vain or not.
    needs: Vec<PathBuf>,
    disk: Watch,
    analysis: Analysis,
    /// Since when the analysis has been of another text or other headers, or the time from which that matters.
    outdated: Option<Instant>,
    /// The analysis has come far enough to answer from.
    is_ready: bool,
    pub results: Results,
}

struct Index {
    project: Project,
    /// A hash of all its files but the first.
    headers: Key,
}

pub struct Work {
    analysis: Analysis,
    index: Index,
}

impl Work {
    pub fn advance(&mut self, goal: Stage, team: &Team) {
        self.analysis.advance(goal, &self.index.project, team);
    }
}

impl Document {
    pub fn open(uri: Url, version: i32, text: Text) -> Self {
        Self {
            path: path_of(&uri).map(|path| real(&path)),
            uri,
            version,
            edited: Instant::now(),
            mender: Mender::new(text.as_str().as_bytes()),
            text,
            source: OnceCell::new(),
            index: None,
            needs: Vec::new(),
            disk: Watch::default(),
            analysis: Analysis::default(),
            outdated: Some(Instant::now()),
            is_ready: false,
            results: Results::default(),
        }
    }

    pub fn change(&mut self, range: Option<Range>, new: &str) {
        self.text.change(range, new);
        self.source.take();
        self.edited = Instant::now();
        (self.outdated, self.is_ready) = (Some(self.edited), false);
    }

    /// Has its headers looked for and read again, after a while.
    pub fn reindex(&mut self, delay: Duration) {
        let is_urgent = self.outdated.is_some_and(|since| since == self.edited);
        self.outdated = Some(if is_urgent { self.edited } else { Instant::now() + delay });
        (self.index, self.is_ready) = (None, false);
    }

    /// Starts afresh, as for other plans.
    pub fn forget(&mut self) {
        self.analysis = Analysis::default();
        self.reindex(Duration::ZERO);
    }

    /// Gives up the index of its headers, which is most of its memory, unless there is work left for that.
    pub fn rest(&mut self) {
        if self.next_work().is_none() {
            self.index = None;
        }
    }

    pub fn look_at_disk(&mut self) {
        if self.disk.has_changed(&self.needs) {
            self.reindex(Duration::ZERO);
        }
    }

    /// Whether it includes another, or would if that were saved.
    pub fn includes(&self, other: &Self) -> bool {
        self.needs.iter().any(|path| other.is_at(path))
    }

    fn is_at(&self, path: &Path) -> bool {
        self.path.as_ref().is_some_and(|own| own.file_name() == path.file_name() && *own == real(path))
    }

    /// Its results are of its text and its headers as they now are.
    pub fn is_ready(&self) -> bool {
        self.is_ready
    }

    /// The next stage of its analysis, and when that is due.
    pub fn next_work(&self) -> Option<(Stage, Instant)> {
        match self.analysis.stage().filter(|_| self.is_ready) {
            None => Some((Stage::Typing, self.outdated.unwrap_or(self.edited))),
            Some(Stage::Typing) => Some((Stage::Paused, self.edited + PAUSE)),
            Some(Stage::Paused) => {
                Some((Stage::Settled, self.edited + REST + REST_PER_BYTE * self.text.as_str().len() as u32))
            }
            Some(Stage::Settled) => None,
        }
    }

    /// Takes its analysis out, to be worked on while the document goes on answering. Nothing may change until it is back.
    pub fn lend(&mut self, others: &[Self], client: &Client) -> Work {
        let index = match (self.outdated.take(), self.index.take()) {
            (None, Some(index)) => index,
            (_, index) => {
                let index = self.revised(index, others, client);
                self.analysis.revise(&index.project, index.headers);
                index
            }
        };
        Work { analysis: std::mem::take(&mut self.analysis), index }
    }

    /// If the work has reached its goal, gives the results that it had before.
    pub fn take_back(&mut self, Work { analysis, index }: Work, goal: Stage, team: &Team) -> Option<Results> {
        (self.analysis, self.index) = (analysis, Some(index));
        (self.analysis.stage() >= Some(goal)).then(|| {
            self.is_ready = true;
            std::mem::replace(&mut self.results, self.analysis.results(team))
        })
    }

    /// After a fault of plansight's own, it has no results until it changes.
    pub fn give_up(&mut self) {
        (self.analysis, self.results) = Default::default();
        (self.index, self.outdated, self.is_ready) = (None, None, true);
    }

    fn is_too_large(&self) -> bool {
        self.text.as_str().len() as u64 > MAX_FILE_MIB << 20
    }

    fn source(&self) -> &Arc<SourceFile> {
        self.source.get_or_init(|| {
            let text = if self.is_too_large() { Vec::new() } else { self.mender.mend(self.text.as_str().as_bytes()) };
            // Includes are looked for beside the path that the editor has, as a compiler would.
            Arc::new(SourceFile::new(path_of(&self.uri).unwrap_or_else(|| self.uri.path().into()), text))
        })
    }

    fn revised(&mut self, index: Option<Index>, others: &[Self], client: &Client) -> Index {
        let source = self.source().clone();
        if self.is_too_large() {
            client.warn(format!("{} is larger than the limit of {MAX_FILE_MIB} MiB", source.path.display()));
        }
        if let Some(Index { project, headers }) = index.filter(|_| !self.disk.has_changed(&self.needs))
            && let Some(project) = project.revised(0, source.clone())
        {
            return Index { project, headers };
        }
        if self.path.is_none() {
            return Index { project: Project::isolated(source), headers: Key::of(()) };
        }
        let needs = RefCell::new(Vec::from_iter(places_of_commands(&source.path)));
        let project = Project::with_unsaved(vec![source], &|path| {
            needs.borrow_mut().push(path.into());
            others.iter().find(|it| it.is_at(path)).map(|it| it.source().bytes.clone())
        });
        project.warning().into_iter().for_each(|warning| client.warn(warning.into()));
        self.needs = needs.into_inner();
        self.disk = Watch::of(&self.needs);
        Index {
            headers: Key::of(project.sources().skip(1).map(|it| (&it.path, &it.bytes)).collect::<Vec<_>>()),
            project,
        }
    }
}

/// Without symbolic links, even if the file itself has not been saved yet.
pub fn real(path: &Path) -> PathBuf {
    let in_real_folder = || Some(path.parent()?.canonicalize().ok()?.join(path.file_name()?));
    path.canonicalize().ok().or_else(in_real_folder).unwrap_or_else(|| path.into())
}
