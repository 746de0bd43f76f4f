//! An editor's side of the protocol, talking to the real binary.

use std::collections::BTreeMap;
use std::io::BufReader;
use std::process::{Child, ChildStdin, Stdio};
use std::sync::mpsc::{self, Receiver};
use std::time::Duration;

use lsp_server::{Message, Notification, Request, ResponseError};
use serde_json::{Value, json};
use url::Url;

use crate::support::Sandbox;

/// Only so that a server which never answers fails its test.
const PATIENCE: Duration = Duration::from_secs(60);

pub struct Editor {
    pub server: Child,
    pub input: Option<ChildStdin>,
    messages: Receiver<Message>,
    root: Url,
    pub welcome: Value,
    is_utf8: bool,
    last_id: i32,
    /// By name: the version and the text.
    pub buffers: BTreeMap<String, (i32, String)>,
    /// Every request and notification from the server.
    pub heard: Vec<(String, Value)>,
    replies: BTreeMap<String, Result<Value, ResponseError>>,
}

pub fn range([line, character]: [u32; 2], [end_line, end_character]: [u32; 2]) -> Value {
    json!({"start": {"line": line, "character": character}, "end": {"line": end_line, "character": end_character}})
}

pub fn start_line(it: &Value) -> u64 {
    it["range"]["start"]["line"].as_u64().unwrap()
}

impl Editor {
    /// One that counts in UTF-16, nests symbols and reads Markdown.
    pub fn start(sandbox: &Sandbox) -> Self {
        let symbols = json!({"hierarchicalDocumentSymbolSupport": true});
        let capabilities = json!({
            "textDocument": {"hover": {"contentFormat": ["markdown"]}, "documentSymbol": symbols},
            "workspace": {"inlayHint": {"refreshSupport": true}},
        });
        Self::start_with(sandbox, capabilities)
    }

    pub fn start_with(sandbox: &Sandbox, capabilities: Value) -> Self {
        let mut editor = Self::launch(sandbox);
        let params = json!({"processId": std::process::id(), "rootUri": editor.root, "capabilities": capabilities});
        editor.welcome = editor.ask("initialize", params).unwrap();
        editor.is_utf8 = editor.welcome["capabilities"]["positionEncoding"] == "utf-8";
        editor.tell("initialized", json!({}));
        editor
    }

    /// The server starts outside the workspace, as some editors start it.
    pub fn launch(sandbox: &Sandbox) -> Self {
        let mut command = sandbox.command(&["lsp", "--stdio"]);
        command.current_dir(sandbox.folder().join("..")).stdin(Stdio::piped()).stdout(Stdio::piped());
        let mut server = command.spawn().unwrap();
        let (mut output, (sender, messages)) = (BufReader::new(server.stdout.take().unwrap()), mpsc::channel());
        std::thread::spawn(move || {
            std::iter::from_fn(|| Message::read(&mut output).unwrap()).try_for_each(|it| sender.send(it).ok())
        });
        Self {
            input: server.stdin.take(),
            server,
            messages,
            root: Url::from_directory_path(sandbox.folder()).unwrap(),
            welcome: Value::Null,
            is_utf8: false,
            last_id: 0,
            buffers: BTreeMap::new(),
            heard: Vec::new(),
            replies: BTreeMap::new(),
        }
    }

    /// A name is a path in the workspace, or a whole URI.
    pub fn uri(&self, name: &str) -> String {
        self.root.join(name).unwrap().into()
    }

    pub fn tell(&mut self, method: &str, params: Value) {
        Message::from(Notification::new(method.into(), params)).write(self.input.as_mut().unwrap()).unwrap();
    }

    /// Sends a request without waiting, and gives its id.
    pub fn request(&mut self, method: &str, params: Value) -> i32 {
        self.last_id += 1;
        let request = Request::new(self.last_id.into(), method.into(), params);
        Message::from(request).write(self.input.as_mut().unwrap()).unwrap();
        self.last_id
    }

    /// The result, or the error's code.
    #[track_caller]
    pub fn reply(&mut self, id: i32) -> Result<Value, i32> {
        self.wait(|editor| editor.replies.contains_key(&id.to_string()));
        self.replies[&id.to_string()].clone().map_err(|error| error.code)
    }

    #[track_caller]
    pub fn ask(&mut self, method: &str, params: Value) -> Result<Value, i32> {
        let id = self.request(method, params);
        self.reply(id)
    }

    #[track_caller]
    pub fn wait(&mut self, is_done: impl Fn(&Self) -> bool) {
        while !is_done(self) {
            let last = &self.heard[self.heard.len().saturating_sub(3)..];
            match self.messages.recv_timeout(PATIENCE).unwrap_or_else(|error| panic!("{error}, after {last:#?}")) {
                Message::Response(it) => {
                    assert!(self.replies.insert(it.id.to_string(), it.response_result).is_none(), "answered twice");
                }
                Message::Notification(Notification { method, params })
                | Message::Request(Request { method, params, .. }) => self.heard.push((method, params)),
            }
        }
    }

    pub fn open(&mut self, name: &str, text: &str) {
        self.buffers.insert(name.into(), (1, text.into()));
        let document = json!({"uri": self.uri(name), "languageId": "c", "version": 1, "text": text});
        self.tell("textDocument/didOpen", json!({"textDocument": document}));
    }

    pub fn close(&mut self, name: &str) {
        self.buffers.remove(name);
        self.tell("textDocument/didClose", json!({"textDocument": {"uri": self.uri(name)}}));
    }

    pub fn text(&self, name: &str) -> &str {
        &self.buffers[name].1
    }

    fn position(&self, name: &str, offset: usize) -> [u32; 2] {
        let before = self.text(name)[..offset].replace("\r\n", "\n").replace('\r', "\n");
        let line = before.rsplit('\n').next().unwrap();
        [before.matches('\n').count(), if self.is_utf8 { line.len() } else { line.encode_utf16().count() }]
            .map(|it| it as u32)
    }

    /// The offsets that a position can stand for.
    pub fn places(&self, name: &str) -> Vec<usize> {
        let text = self.text(name);
        let splits_line_break = |at: usize| text[..at].ends_with('\r') && text[at..].starts_with('\n');
        (0..=text.len()).filter(|&at| text.is_char_boundary(at) && !splits_line_break(at)).collect()
    }

    fn offset(&self, name: &str, position: &Value) -> usize {
        let wanted = ["line", "character"].map(|key| position[key].as_u64().unwrap() as u32);
        self.places(name)
            .into_iter()
            .find(|&at| self.position(name, at) == wanted)
            .expect("the position is in the text")
    }

    fn bytes(&self, name: &str, range: &Value) -> std::ops::Range<usize> {
        self.offset(name, &range["start"])..self.offset(name, &range["end"])
    }

    /// The text in the range of a diagnostic or the like.
    pub fn marked(&self, name: &str, it: &Value) -> &str {
        &self.text(name)[self.bytes(name, &it["range"])]
    }

    pub fn splice(&mut self, name: &str, at: std::ops::Range<usize>, new: &str) {
        let change = json!({"range": range(self.position(name, at.start), self.position(name, at.end)), "text": new});
        let uri = self.uri(name);
        let (version, text) = self.buffers.get_mut(name).unwrap();
        text.replace_range(at, new);
        *version += 1;
        let params = json!({"textDocument": {"uri": uri, "version": version}, "contentChanges": [change]});
        self.tell("textDocument/didChange", params);
    }

    #[track_caller]
    pub fn replace(&mut self, name: &str, old: &str, new: &str) {
        let start = self.text(name).find(old).expect("the text to replace is there");
        self.splice(name, start..start + old.len(), new);
    }

    pub fn apply(&mut self, name: &str, action: &Value) {
        for edit in action["edit"]["changes"][self.uri(name)].as_array().unwrap().iter().rev() {
            self.splice(name, self.bytes(name, &edit["range"]), edit["newText"].as_str().unwrap());
        }
    }

    pub fn whole(&self, name: &str) -> Value {
        json!({"textDocument": {"uri": self.uri(name)}, "range": range([0, 0], [1_000_000, 0])})
    }

    /// Each as its line, counted from 1, and its label.
    #[track_caller]
    pub fn hints(&mut self, name: &str) -> Vec<String> {
        let hints = self.ask("textDocument/inlayHint", self.whole(name)).unwrap();
        let hint =
            |it: &Value| format!("{} {}", it["position"]["line"].as_u64().unwrap() + 1, it["label"].as_str().unwrap());
        hints.as_array().unwrap().iter().map(hint).collect()
    }

    #[track_caller]
    pub fn hover(&mut self, name: &str, code: &str) -> Value {
        let [line, character] = self.position(name, self.text(name).find(code).unwrap());
        let params =
            json!({"textDocument": {"uri": self.uri(name)}, "position": {"line": line, "character": character}});
        self.ask("textDocument/hover", params).unwrap()["contents"].take()
    }

    #[track_caller]
    pub fn symbols(&mut self, name: &str) -> Value {
        self.ask("textDocument/documentSymbol", json!({"textDocument": {"uri": self.uri(name)}})).unwrap()
    }

    #[track_caller]
    pub fn fixes(&mut self, name: &str, diagnostic: &Value) -> Vec<Value> {
        let context = json!({"diagnostics": [diagnostic]});
        let params = json!({"textDocument": {"uri": self.uri(name)}, "range": diagnostic["range"], "context": context});
        self.ask("textDocument/codeAction", params).unwrap().as_array().unwrap().clone()
    }

    fn published(&self, name: &str) -> Option<&[Value]> {
        let is_it = |it: &&(String, Value)| it.0 == "textDocument/publishDiagnostics" && it.1["uri"] == self.uri(name);
        let (_, params) = self.heard.iter().rfind(is_it)?;
        let version = self.buffers.get(name).map(|it| it.0);
        (params["version"] == json!(version)).then(|| &params["diagnostics"].as_array().unwrap()[..])
    }

    /// Those of the buffer's text, or of a file that is not open, once they are as wanted.
    #[track_caller]
    pub fn diagnostics_once(&mut self, name: &str, is_wanted: impl Fn(&[Value]) -> bool) -> Vec<Value> {
        self.wait(|editor| editor.published(name).is_some_and(&is_wanted));
        self.published(name).unwrap().into()
    }

    #[track_caller]
    pub fn diagnostics(&mut self, name: &str) -> Vec<Value> {
        self.diagnostics_once(name, |_| true)
    }

    /// Waits to be told to ask again, until the hints are these.
    #[track_caller]
    pub fn hints_become(&mut self, name: &str, wanted: &[&str]) {
        loop {
            let before = self.heard.len();
            if self.hints(name) == wanted {
                return;
            }
            self.wait(|editor| editor.heard[before..].iter().any(|it| it.0 == "workspace/inlayHint/refresh"));
        }
    }

    #[track_caller]
    pub fn is_warned(&mut self, text: &str) {
        let is_it =
            |it: &(String, Value)| it.0 == "window/showMessage" && it.1["message"].as_str().unwrap().contains(text);
        self.wait(|editor| editor.heard.iter().any(is_it));
    }
}

impl Drop for Editor {
    fn drop(&mut self) {
        let _ = self.server.kill();
        let _ = self.server.wait();
    }
}
