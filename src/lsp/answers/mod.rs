//! Results in the protocol's terms.

mod findings;
mod plans;
mod symbols;

use gen_lsp_types::{CodeActionKind, CodeActionParams, DocumentSymbolParams, HoverParams, InlayHintParams, Range};
use serde_json::{Value, from_value, json};
use url::Url;

pub use findings::{diagnostic, finding};

use super::client::Client;
use super::documents::Document;
use super::ranking::Rankings;

/// What an editor may ask about a document.
pub enum Question {
    Hints(Range),
    Hover {
        line: u32,
    },
    Symbols,
    /// With no range if it wants only other kinds of action.
    Fixes(Option<Range>),
}

impl Question {
    /// `None` for a method that is not offered.
    pub fn read(method: &str, params: Value) -> Option<serde_json::Result<(Url, Self)>> {
        Some(match method {
            "textDocument/inlayHint" => {
                from_value(params).map(|it: InlayHintParams| (it.text_document.uri, Self::Hints(it.range)))
            }
            "textDocument/hover" => {
                from_value(params).map(|HoverParams { text_document_position_params: it, .. }| {
                    (it.text_document.uri, Self::Hover { line: it.position.line })
                })
            }
            "textDocument/documentSymbol" => {
                from_value(params).map(|it: DocumentSymbolParams| (it.text_document.uri, Self::Symbols))
            }
            "textDocument/codeAction" => from_value(params).map(|it: CodeActionParams| {
                let is_wanted = it.context.only.is_none_or(|kinds| kinds.contains(&CodeActionKind::QuickFix));
                (it.text_document.uri, Self::Fixes(is_wanted.then_some(it.range)))
            }),
            _ => return None,
        })
    }

    pub fn answer(self, document: &Document, rankings: &Rankings, client: &Client) -> Value {
        match self {
            Self::Hints(range) => json!(plans::hints(document, range)),
            Self::Hover { line } => json!(plans::hover(document, line, client.reads_markdown())),
            Self::Symbols if client.nests_symbols() => json!(symbols::nested(document)),
            Self::Symbols => json!(symbols::flat(document)),
            Self::Fixes(None) => json!([]),
            Self::Fixes(Some(range)) => {
                let dismissal = document.path.as_ref().and_then(|path| rankings.dismissal(path, &document.text, range));
                findings::fixes(document, range).into_iter().map(|it| json!(it)).chain(dismissal).collect()
            }
        }
    }
}
