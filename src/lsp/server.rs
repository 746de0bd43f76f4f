//! Which message gets which answer, and what is worked on next.

use std::cmp::Reverse;
use std::path::Path;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use gen_lsp_types::{
    Diagnostic, DidChangeTextDocumentParams, DidCloseTextDocumentParams, DidOpenTextDocumentParams,
    PublishDiagnosticsNotification, PublishDiagnosticsParams, TextDocumentContentChangeEvent as Change,
};
use lsp_server::{ErrorCode, Message, Notification, Request, RequestId, Response};
use plansight_model::source::without_mark;
use rustc_hash::FxHashMap;
use serde_json::from_value;
use url::Url;

use super::Ending;
use super::analysis::Stage;
use super::answers::{self, Question};
use super::client::{Client, Event};
use super::documents::{Document, PAUSE, Work, real};
use super::ranking::{DISMISS, Rankings};
use super::study::Team;
use super::text::Text;
use crate::location::last;
use crate::recognition::contained;
use crate::{Sources, report};

/// The disk is looked at this often, or less often if that would take more than a hundredth of the time.
const LOOKING: Duration = Duration::from_millis(500);
const LOOKING_SHARE: u32 = 100;
const LONGEST_UNLOOKED: Duration = Duration::from_secs(5);

/// So many of the documents that were edited last keep their headers in memory.
const DOCUMENTS_AT_HAND: usize = 4;

pub struct Server<'a> {
    client: &'a Client,
    /// The one that was edited last comes last.
    documents: Vec<Document>,
    /// The requests whose documents are not ready.
    waiting: Vec<(RequestId, Url, Question)>,
    rankings: Rankings,
    /// What the editor shows for each file, and of which version. A file that is not open has none.
    published: FxHashMap<Url, (Option<i32>, Vec<Diagnostic>)>,
    next_look: Instant,
    ending: Ending,
}

impl<'a> Server<'a> {
    pub fn new(client: &'a Client) -> Self {
        Self {
            client,
            documents: Vec::new(),
            waiting: Vec::new(),
            rankings: Rankings::default(),
            published: FxHashMap::default(),
            next_look: Instant::now(),
            ending: Ending::Abandoned,
        }
    }

    /// Serves until the editor leaves or, giving `None`, until the plans change.
    pub fn run(&mut self, team: &Team, mut have_plans_changed: impl FnMut() -> bool) -> Option<Ending> {
        self.documents.iter_mut().for_each(Document::forget);
        loop {
            let due = self.next_work().map_or(self.next_look, |(_, _, due)| due.min(self.next_look));
            let mut event = self.client.receive(due.saturating_duration_since(Instant::now()));
            if let Event::Nothing = event {
                // Work begins only when no message is left, so that a burst of edits is analysed once.
                let now = Instant::now();
                if now >= self.next_look {
                    if have_plans_changed() {
                        return None;
                    }
                    let _ = contained(|| self.look_at_disk());
                    self.next_look = now + (now.elapsed() * LOOKING_SHARE).clamp(LOOKING, LONGEST_UNLOOKED);
                }
                if let Some((index, goal, _)) = self.next_work().filter(|&(_, _, due)| due <= Instant::now()) {
                    event = self.work(index, goal, team);
                }
            }
            match event {
                Event::Gone => return Some(self.ending),
                Event::Message(Message::Notification(it)) if it.method == "exit" => return Some(self.ending),
                Event::Message(message) => self.handle(message),
                Event::Nothing => {}
            }
            self.answer_waiting();
        }
    }

    fn handle(&mut self, message: Message) {
        match message {
            Message::Request(it) => self.ask(it),
            Message::Notification(it) => {
                let method = it.method.clone();
                if let Ok(Err(error)) = contained(|| self.note(it)) {
                    report::warning(format_args!("{method} is left out: {error}"));
                }
            }
            Message::Response(_) => {}
        }
    }

    fn ask(&mut self, Request { id, method, params }: Request) {
        if let Ending::ShutDown = self.ending {
            return self.client.refuse(id, ErrorCode::InvalidRequest, "the server is shutting down");
        }
        if method == "shutdown" {
            self.drop_waiting(ErrorCode::RequestCanceled, "the server is shutting down", |_, _| true);
            (self.ending, self.documents) = (Ending::ShutDown, Vec::new());
            return self.client.send(Response::new_ok(id, ()));
        }
        if method == "workspace/executeCommand" && params["command"] == DISMISS {
            self.next_look = Instant::now();
            return match last::forget(params["arguments"][0].as_str().unwrap_or_default().as_ref()) {
                Ok(()) => self.client.send(Response::new_ok(id, ())),
                Err(error) => self.client.refuse(id, ErrorCode::RequestFailed, error),
            };
        }
        match Question::read(&method, params) {
            Some(Ok((uri, question))) => self.waiting.push((id, uri, question)),
            Some(Err(error)) => self.client.refuse(id, ErrorCode::InvalidParams, error),
            None => self.client.refuse(id, ErrorCode::MethodNotFound, format!("plansight does not offer {method}")),
        }
    }

    fn note(&mut self, Notification { method, mut params }: Notification) -> serde_json::Result<()> {
        match method.as_str() {
            _ if matches!(self.ending, Ending::ShutDown) => {}
            "textDocument/didOpen" => {
                let it = from_value::<DidOpenTextDocumentParams>(params)?.text_document;
                self.take(&it.uri);
                self.put(Document::open(it.uri, it.version, Text::new(it.text, self.client.encoding())));
                self.publish_unopened();
            }
            "textDocument/didChange" => {
                let DidChangeTextDocumentParams { text_document: it, content_changes } = from_value(params)?;
                let Some(mut document) = self.take(&it.text_document_identifier.uri) else { return Ok(()) };
                for change in content_changes {
                    match change {
                        Change::TextDocumentContentChangePartial(it) => document.change(Some(it.range), &it.text),
                        Change::TextDocumentContentChangeWholeDocument(it) => document.change(None, &it.text),
                    }
                }
                document.version = it.version;
                self.put(document);
            }
            "textDocument/didClose" => {
                let uri = from_value::<DidCloseTextDocumentParams>(params)?.text_document.uri;
                if let Some(document) = self.take(&uri) {
                    self.outdate_includers(&document);
                    self.publish(&uri, None, Vec::new());
                    self.publish_unopened();
                }
            }
            "textDocument/didSave" | "workspace/didChangeWatchedFiles" => self.next_look = Instant::now(),
            "$/cancelRequest" => {
                let cancelled: RequestId = from_value(params["id"].take())?;
                self.drop_waiting(ErrorCode::RequestCanceled, "cancelled", |id, _| *id == cancelled);
            }
            _ => {}
        }
        Ok(())
    }

    /// Takes a document out, to be changed or closed. What was asked of its text has no answer now.
    fn take(&mut self, uri: &Url) -> Option<Document> {
        self.drop_waiting(ErrorCode::ContentModified, "the text has changed", |_, about| about == uri);
        Some(self.documents.remove(self.documents.iter().position(|it| it.uri == *uri)?))
    }

    fn put(&mut self, document: Document) {
        self.outdate_includers(&document);
        self.documents.push(document);
    }

    fn outdate_includers(&mut self, header: &Document) {
        self.documents.iter_mut().filter(|it| it.includes(header)).for_each(|it| it.reindex(PAUSE));
    }

    fn drop_waiting(&mut self, code: ErrorCode, cause: &str, is_dropped: impl Fn(&RequestId, &Url) -> bool) {
        for (id, ..) in self.waiting.extract_if(.., |(id, uri, _)| is_dropped(id, uri)) {
            self.client.refuse(id, code, cause);
        }
    }

    fn answer_waiting(&mut self) {
        let document = |uri: &Url| self.documents.iter().find(|it| it.uri == *uri);
        for (id, uri, question) in self.waiting.extract_if(.., |it| document(&it.1).is_none_or(Document::is_ready)) {
            match contained(|| document(&uri).map(|document| question.answer(document, &self.rankings, self.client))) {
                Ok(answer) => self.client.send(Response::new_ok(id, answer)),
                Err(cause) => self.client.refuse(id, ErrorCode::InternalError, cause),
            }
        }
    }

    /// A document, the next stage of its analysis and when that is due. Of those that are due, one that has been asked
    /// about comes first, then the earlier stage, then the one that was edited last.
    fn next_work(&self) -> Option<(usize, Stage, Instant)> {
        let now = Instant::now();
        let work = self.documents.iter().enumerate().filter_map(|(index, document)| {
            let (goal, due) = document.next_work()?;
            let is_asked = self.waiting.iter().any(|(_, uri, _)| *uri == document.uri);
            Some((if is_asked { now } else { due.max(now) }, !is_asked, goal, Reverse(index)))
        });
        work.min().map(|(due, _, goal, Reverse(index))| (index, goal, due))
    }

    /// Gives the event that cut it short, if one did.
    fn work(&mut self, index: usize, goal: Stage, team: &Team) -> Event {
        let mut document = self.documents.remove(index);
        let work = contained(|| document.lend(&self.documents, self.client));
        self.documents.insert(index, document);
        let mut event = Event::Nothing;
        let outcome = work.and_then(|mut work| {
            contained(|| {
                event = self.answer_during(&mut work, index, goal, team);
                self.documents[index].take_back(work, goal, team)
            })
        });
        let document = &mut self.documents[index];
        match &outcome {
            Ok(None) => return event,
            Ok(Some(before)) => {
                // The editor asks again by itself only after an edit.
                let is_shown = self.published.get(&document.uri).is_some_and(|it| it.0 == Some(document.version));
                if is_shown && before.functions != document.results.functions {
                    self.client.refresh_hints();
                }
            }
            Err(cause) => {
                self.client.warn(format!("{} {cause}", document.uri));
                document.give_up();
            }
        }
        let _ = contained(|| self.publish_open(index));
        self.answer_waiting();
        self.documents.iter_mut().rev().skip(DOCUMENTS_AT_HAND).for_each(Document::rest);
        event
    }

    /// Has the pool work on a document until it is done, a document is to change, or another one is needed first.
    fn answer_during(&mut self, work: &mut Work, index: usize, goal: Stage, team: &Team) -> Event {
        let (is_done, waker) = (AtomicBool::new(false), self.client.waker.clone());
        team.interrupt.store(false, Ordering::Relaxed);
        rayon::in_place_scope(|scope| {
            scope.spawn(|_| {
                // Each function contains its own faults.
                work.advance(goal, team);
                is_done.store(true, Ordering::Release);
                let _ = waker.send(Event::Nothing);
            });
            let event = loop {
                match self.client.receive(LOOKING) {
                    Event::Message(message) if changes_nothing(&message) => self.handle(message),
                    Event::Nothing => {}
                    event => break event,
                }
                self.answer_waiting();
                let is_own = |(_, uri, _): &(_, Url, _)| *uri == self.documents[index].uri;
                if is_done.load(Ordering::Acquire) || !self.waiting.is_empty() && !self.waiting.iter().any(is_own) {
                    break Event::Nothing;
                }
            };
            team.interrupt.store(true, Ordering::Relaxed);
            event
        })
    }

    fn look_at_disk(&mut self) {
        self.documents.iter_mut().for_each(Document::look_at_disk);
        if self.rankings.refresh() {
            (0..self.documents.len()).for_each(|index| self.publish_open(index));
            self.publish_unopened();
        }
    }

    fn publish_open(&mut self, index: usize) {
        let Some(document) = self.documents.get(index).filter(|it| it.is_ready()) else { return };
        let flaws = document.results.flaws.iter().map(|flaw| answers::finding(flaw, &document.text));
        let suspects = document.path.iter().flat_map(|path| self.rankings.diagnostics(path, &document.text));
        self.publish(&document.uri.clone(), Some(document.version), flaws.chain(suspects).collect());
    }

    /// The ranking leads to files of the workspace that are not open, too.
    fn publish_unopened(&mut self) {
        let Some(root) = self.client.root().filter(|_| matches!(self.ending, Ending::Abandoned)) else { return };
        let real_root = real(&root);
        let suspects = |path: &Path| {
            let uri = Url::from_file_path(root.join(path.strip_prefix(&real_root).ok()?)).ok()?;
            let text = String::from_utf8_lossy(without_mark(&Sources::read(path).ok()?.bytes)).into_owned();
            Some((uri, self.rankings.diagnostics(path, &Text::new(text, self.client.encoding()))))
        };
        let is_open = |path: &Path| self.documents.iter().any(|it| it.path.as_deref() == Some(path));
        let shown = self.published.iter().filter(|(_, (version, _))| version.is_none());
        let mut all: FxHashMap<_, _> = shown.map(|(uri, _)| (uri.clone(), Vec::new())).collect();
        all.extend(self.rankings.files().filter(|path| !is_open(path)).filter_map(|path| suspects(path)));
        all.into_iter().for_each(|(uri, diagnostics)| self.publish(&uri, None, diagnostics));
    }

    /// Sends what the editor does not have already.
    fn publish(&mut self, uri: &Url, version: Option<i32>, diagnostics: Vec<Diagnostic>) {
        let now = (version, diagnostics);
        let before = self.published.remove(uri).unwrap_or_default();
        if before != now {
            let params = PublishDiagnosticsParams { uri: uri.clone(), version, diagnostics: now.1.clone() };
            self.client.notify::<PublishDiagnosticsNotification>(params);
        }
        if now != Default::default() {
            self.published.insert(uri.clone(), now);
        }
    }
}

/// Whether a message leaves the documents as they are.
fn changes_nothing(message: &Message) -> bool {
    match message {
        Message::Request(it) => it.method != "shutdown",
        Message::Notification(it) => it.method.starts_with("$/"),
        Message::Response(_) => true,
    }
}
