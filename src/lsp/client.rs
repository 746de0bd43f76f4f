//! The connection to the editor, and what the editor can do.

use std::cell::{Cell, RefCell};
use std::io::{self, ErrorKind};
use std::path::PathBuf;
use std::sync::mpsc::{self, Receiver, Sender};
use std::time::Duration;

use gen_lsp_types::{MessageType, Notification, ShowMessageNotification, ShowMessageParams};
use lsp_server::{ErrorCode, Message, Request, RequestId, Response};
use rustc_hash::FxHashSet;
use serde_json::{Value, json};
use url::Url;

use super::ranking::DISMISS;
use super::text::Encoding;
use crate::report;

pub enum Event {
    Message(Message),
    /// The editor has gone.
    Gone,
    /// Time is up, or the pool has finished its work.
    Nothing,
}

pub struct Client {
    events: Receiver<Event>,
    /// Ends a wait for the next event.
    pub waker: Sender<Event>,
    /// The parameters of its `initialize`. They are read where they are needed, so that no oddity in others matters.
    greeting: Value,
    /// Its process, if that is this one's parent.
    parent: Option<u32>,
    is_deaf: Cell<bool>,
    requests_sent: Cell<i32>,
    warnings: RefCell<FxHashSet<String>>,
}

impl Client {
    /// Answers `initialize`, and moves to the workspace's folder. `None` if the editor leaves first.
    pub fn greet() -> io::Result<Option<Self>> {
        let (sender, events) = mpsc::channel();
        let mut client = Self {
            events,
            waker: sender.clone(),
            greeting: Value::Null,
            parent: None,
            is_deaf: Cell::default(),
            requests_sent: Cell::default(),
            warnings: RefCell::default(),
        };
        std::thread::Builder::new().spawn(move || listen(&sender))?;
        let id = loop {
            let Ok(Event::Message(message)) = client.events.recv() else { return Ok(None) };
            match message {
                Message::Request(Request { id, method, params }) if method == "initialize" => {
                    client.greeting = params;
                    break id;
                }
                Message::Request(it) => client.refuse(it.id, ErrorCode::ServerNotInitialized, "initialize first"),
                Message::Notification(it) if it.method == "exit" => return Ok(None),
                _ => {}
            }
        };
        client.parent = parent().filter(|&parent| client.greeting["processId"] == parent);
        client.send(Response::new_ok(id, client.welcome()));
        if let Some(root) = client.root()
            && let Err(error) = std::env::set_current_dir(&root)
        {
            client.warn(format!("{}: {error}; this workspace's own plans are not used", root.display()));
        }
        Ok(Some(client))
    }

    fn welcome(&self) -> Value {
        json!({
            "serverInfo": {"name": "plansight", "version": env!("CARGO_PKG_VERSION")},
            "capabilities": {
                "positionEncoding": self.encoding().name(),
                "textDocumentSync": {"openClose": true, "change": 2, "save": true},
                "inlayHintProvider": true,
                "hoverProvider": true,
                "documentSymbolProvider": {"label": "plansight"},
                "codeActionProvider": {"codeActionKinds": ["quickfix"]},
                "executeCommandProvider": {"commands": [DISMISS]},
            },
        })
    }

    pub fn root(&self) -> Option<PathBuf> {
        let uri = self.greeting["workspaceFolders"][0]["uri"].as_str().or(self.greeting["rootUri"].as_str())?;
        path_of(&Url::parse(uri).ok()?)
    }

    fn lists(&self, capability: &str, item: &str) -> bool {
        let list = self.greeting["capabilities"].pointer(capability).and_then(Value::as_array);
        list.is_some_and(|list| list.iter().any(|it| it == item))
    }

    fn can(&self, capability: &str) -> bool {
        self.greeting["capabilities"].pointer(capability).is_some_and(|it| it == true)
    }

    pub fn encoding(&self) -> Encoding {
        if self.lists("/general/positionEncodings", Encoding::Utf8.name()) { Encoding::Utf8 } else { Encoding::Utf16 }
    }

    pub fn reads_markdown(&self) -> bool {
        self.lists("/textDocument/hover/contentFormat", "markdown")
    }

    pub fn nests_symbols(&self) -> bool {
        self.can("/textDocument/documentSymbol/hierarchicalDocumentSymbolSupport")
    }

    pub fn receive(&self, patience: Duration) -> Event {
        // A child of the editor's may hold the pipes open after the editor has died.
        if self.is_deaf.get() || self.parent.is_some_and(|it| parent() != Some(it)) {
            return Event::Gone;
        }
        self.events.recv_timeout(patience).unwrap_or(Event::Nothing)
    }

    pub fn send(&self, message: impl Into<Message>) {
        if message.into().write(&mut io::stdout().lock()).is_err() {
            self.is_deaf.set(true);
        }
    }

    pub fn refuse(&self, id: RequestId, code: ErrorCode, cause: impl ToString) {
        self.send(Response::new_err(id, code as i32, cause.to_string()));
    }

    pub fn notify<N: Notification>(&self, params: N::Params) {
        self.send(lsp_server::Notification::new(N::METHOD.as_str().into(), params));
    }

    /// Shows a message to the user, once.
    pub fn warn(&self, message: String) {
        if self.warnings.borrow_mut().insert(message.clone()) {
            let message = format!("plansight: {message}");
            self.notify::<ShowMessageNotification>(ShowMessageParams { kind: MessageType::Warning, message });
        }
    }

    /// Has the editor ask for its hints again, if it can be told to.
    pub fn refresh_hints(&self) {
        if self.can("/workspace/inlayHint/refreshSupport") {
            let id = self.requests_sent.replace(self.requests_sent.get().wrapping_add(1));
            self.send(Request::new(id.into(), "workspace/inlayHint/refresh".into(), ()));
        }
    }
}

/// Other schemes have paths too, which are not the disk's.
pub fn path_of(uri: &Url) -> Option<PathBuf> {
    uri.to_file_path().ok().filter(|_| uri.scheme() == "file")
}

fn parent() -> Option<u32> {
    #[cfg(unix)]
    return Some(std::os::unix::process::parent_id());
    #[cfg(not(unix))]
    None
}

/// Passes messages on until the input ends.
fn listen(events: &Sender<Event>) {
    let mut input = io::stdin().lock();
    loop {
        match Message::read(&mut input) {
            Ok(Some(message)) => drop(events.send(Event::Message(message))),
            Err(error) if error.kind() == ErrorKind::InvalidData => {
                report::warning(format_args!("a message is left out: {:.200}", error.to_string()));
            }
            Ok(None) | Err(_) => return drop(events.send(Event::Gone)),
        }
    }
}
