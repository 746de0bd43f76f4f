//! An editor's text, and positions in it.
//!
//! Results count lines from 0 and columns in bytes. Only the protocol has other units.

use std::ops::RangeInclusive;
use std::time::{Duration, Instant};

use gen_lsp_types::{Position, Range};
use line_index::{LineCol, LineIndex, WideEncoding};
use similar::{Algorithm, DiffOp};

/// Two texts that take longer than this to compare have little in common.
const COMPARING: Duration = Duration::from_millis(30);

/// What the editor counts columns in.
#[derive(Clone, Copy)]
pub enum Encoding {
    Utf8,
    Utf16,
}

impl Encoding {
    pub fn name(self) -> &'static str {
        match self {
            Self::Utf8 => "utf-8",
            Self::Utf16 => "utf-16",
        }
    }

    fn measure(self, text: &str) -> u32 {
        match self {
            Self::Utf8 => text.len() as u32,
            Self::Utf16 => WideEncoding::Utf16.measure(text) as u32,
        }
    }
}

pub struct Text {
    text: String,
    index: LineIndex,
    encoding: Encoding,
}

impl Text {
    pub fn new(text: String, encoding: Encoding) -> Self {
        // To the protocol a carriage return on its own ends a line too, and to the index it does not.
        let index = if text.match_indices('\r').all(|(at, _)| text[at..].starts_with("\r\n")) {
            LineIndex::new(&text)
        } else {
            LineIndex::new(&text.replace("\r\n", " \n").replace('\r', "\n"))
        };
        Self { text, index, encoding }
    }

    pub fn as_str(&self) -> &str {
        &self.text
    }

    /// Replaces a range, or with none the whole.
    pub fn change(&mut self, range: Option<Range>, new: &str) {
        let (start, end) = range.map_or((0, self.text.len()), |it| (self.offset(it.start), self.offset(it.end)));
        self.text.replace_range(start.min(end)..end.max(start), new);
        *self = Self::new(std::mem::take(&mut self.text), self.encoding);
    }

    /// As the protocol asks, a position past the end of its line is at the end.
    fn offset(&self, Position { line, character }: Position) -> usize {
        let Some(range) = self.index.line(line) else { return self.text.len() };
        let mut column = 0;
        let before = self.line(line).chars().take_while(|it| {
            column += self.encoding.measure(it.encode_utf8(&mut [0; 4]));
            column <= character
        });
        usize::from(range.start()) + before.map(char::len_utf8).sum::<usize>()
    }

    /// Without its line break. Empty past the end.
    pub fn line(&self, line: u32) -> &str {
        self.index.line(line).map_or("", |range| self.text[range].trim_end_matches(['\n', '\r']))
    }

    pub fn line_break(&self) -> &str {
        let first = self.index.line(0).map_or("", |range| &self.text[range]);
        Some(&first[self.line(0).len()..]).filter(|it| !it.is_empty()).unwrap_or("\n")
    }

    pub fn position(&self, LineCol { line, col }: LineCol) -> Position {
        let text = self.line(line);
        let end = (0..=text.len().min(col as usize)).rfind(|&end| text.is_char_boundary(end)).unwrap_or(0);
        Position { line, character: self.encoding.measure(&text[..end]) }
    }

    pub fn range(&self, [start, end]: [LineCol; 2]) -> Range {
        Range { start: self.position(start), end: self.position(end) }
    }

    pub fn end_of(&self, line: u32) -> Position {
        self.position(LineCol { line, col: u32::MAX })
    }

    pub fn indent(&self, line: u32) -> &str {
        let text = self.line(line);
        &text[..text.len() - text.trim_start_matches([' ', '\t']).len()]
    }

    /// Some lines, without the first one's indent.
    pub fn extent(&self, lines: &RangeInclusive<u32>) -> Range {
        let (line, last) = (*lines.start(), *lines.end());
        Range { start: Position { line, character: self.indent(line).len() as u32 }, end: self.end_of(last) }
    }
}

/// Where the lines of one text are in a later one.
pub struct Moves(Vec<DiffOp>);

impl Moves {
    /// Each text is given by the hashes of its lines.
    pub fn between(old: &[u64], new: &[u64]) -> Self {
        Self(similar::capture_diff_slices_deadline(Algorithm::Myers, old, new, Some(Instant::now() + COMPARING)))
    }

    /// How far some lines have moved, if they are unchanged and still together.
    pub fn of(&self, lines: RangeInclusive<u32>) -> Option<i32> {
        let holds =
            |op: &&DiffOp| [lines.start(), lines.end()].iter().all(|it| op.old_range().contains(&(**it as usize)));
        match *self.0.iter().find(holds)? {
            DiffOp::Equal { old_index, new_index, .. } => Some(new_index as i32 - old_index as i32),
            _ => None,
        }
    }
}
