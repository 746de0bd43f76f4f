//! Remarks as compilers give them, a line each.

use std::io::{self, Write};

use super::{Remark, Remarks, before};
use crate::report::printable;

pub fn draw(out: &mut dyn Write, remarks: &Remarks) -> io::Result<()> {
    for Remark { rule, level, place, message, .. } in &remarks.remarks {
        // Columns count bytes, as Clang's do.
        let column = 1 + place.bytes.as_ref().map_or(0, |(source, span)| before(source, span.start).len());
        let line = format!("{}:{}:{column}: {}: {message} [{rule}]", place.file, place.line, <&str>::from(level));
        writeln!(out, "{}", printable(&line))?;
    }
    Ok(())
}
