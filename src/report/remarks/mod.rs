//! Results as remarks on places in the code, which is the shape that editors, code scanning and reviews take them in.

mod lines;
mod markdown;
mod results;
mod sarif;

use std::collections::BTreeMap;
use std::sync::Arc;

use plansight_model::Name;
use plansight_model::source::{SourceFile, Span, without_mark};
use plansight_rewrite::Edit;

use super::Format;

#[derive(Default)]
pub struct Remarks {
    /// The result in a sentence.
    summary: String,
    /// The most important first, or else by file and line.
    remarks: Vec<Remark>,
    /// A sentence on each rule that a remark names.
    rules: BTreeMap<Name, String>,
    /// What was left out, or limits how far the result can be trusted.
    caveats: Vec<String>,
}

/// In all sentences, code is between backticks.
struct Remark {
    rule: Name,
    level: Level,
    place: Place,
    function: Name,
    message: String,
    details: Vec<String>,
    fix: Vec<FileEdit>,
}

#[derive(Clone, Copy, strum::IntoStaticStr)]
#[strum(serialize_all = "lowercase")]
enum Level {
    Warning,
    Note,
}

struct Place {
    file: String,
    line: u32,
    end_line: u32,
    /// What stands on those lines.
    code: String,
    /// The very bytes, where they are known.
    bytes: Option<(Arc<SourceFile>, Span)>,
}

struct FileEdit {
    source: Arc<SourceFile>,
    /// In order, and apart from one another.
    replacements: Vec<Edit<Vec<u8>>>,
}

impl Remarks {
    pub fn print(&self, format: Format) -> anyhow::Result<()> {
        match format {
            Format::Sarif => super::print_json(&sarif::log(self)),
            Format::Markdown => super::print_bytes(markdown::comment(self).as_bytes()),
            _ => super::print(|out| lines::draw(out, self)),
        }
    }
}

impl Place {
    fn of(source: &Arc<SourceFile>, span: Span) -> Self {
        let (line, end_line) = source.lines(span).into_inner();
        let code = &source.bytes[source.line_span(line).join(source.line_span(end_line)).range()];
        let code = String::from_utf8_lossy(without_mark(code)).into();
        Self { file: source.path.display().to_string(), line, end_line, code, bytes: Some((source.clone(), span)) }
    }
}

/// What an editor shows of a line before one of its bytes.
fn before(source: &SourceFile, offset: u32) -> &[u8] {
    without_mark(&source.bytes[source.line_span(source.line(offset)).start as usize..offset as usize])
}
