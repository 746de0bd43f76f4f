//! Reports for a browser: one file each, which needs no network.
//!
//! The templates draw a result as an overview, and as further pages that the script shows on demand. Source text is
//! too large for that, so it travels as JSON in an [`Atlas`], and the script draws only what is looked at.

mod atlas;
mod batch;
mod check;
mod diff;
mod highlight;
mod locate;
mod marks;
mod plans;
mod recognize;

use std::io;

use askama::Template;
use regex::Regex;

pub use batch::batch;
pub use check::check;
pub use locate::{locate, repair};
pub use plans::plans;
pub use recognize::recognize;

use atlas::{Atlas, Sheet};

const STYLES: [&str; 5] = [
    include_str!("style/frame.css"),
    include_str!("style/results.css"),
    include_str!("style/tables.css"),
    include_str!("style/code.css"),
    include_str!("style/media.css"),
];

/// Each after those that it imports.
const MODULES: [&str; 11] = [
    include_str!("script/dom.js"),
    include_str!("script/atlas.js"),
    include_str!("script/code.js"),
    include_str!("script/graph.js"),
    include_str!("script/pieces.js"),
    include_str!("script/tables.js"),
    include_str!("script/source.js"),
    include_str!("script/router.js"),
    include_str!("script/search.js"),
    include_str!("script/keys.js"),
    include_str!("script/main.js"),
];

/// What `page.html`, which every report extends, needs.
struct Frame {
    command: &'static str,
    /// The result in a line.
    title: String,
    sheets: Vec<Sheet>,
}

impl Frame {
    fn new(command: &'static str, title: String, atlas: Atlas) -> Self {
        Self { command, title, sheets: atlas.finish() }
    }

    fn style(&self) -> String {
        STYLES.concat()
    }

    /// A page that stands alone can import nothing, so the modules are joined into one.
    fn script(&self) -> String {
        Regex::new(r"(?m)^import [^;]*;").expect("it is valid").replace_all(&MODULES.concat(), "").into()
    }

    /// The user's files, by folder.
    fn folders(&self) -> Vec<(&str, Vec<&Sheet>)> {
        let mut own: Vec<_> = self.sheets.iter().filter(|sheet| !sheet.is_plan).collect();
        own.sort_by_key(|sheet| split_path(&sheet.path));
        let folders = own.chunk_by(|a, b| split_path(&a.path).0 == split_path(&b.path).0);
        folders.map(|sheets| (split_path(&sheets[0].path).0, sheets.to_vec())).collect()
    }
}

/// The folder, which may be empty, and the name.
fn split_path(path: &str) -> (&str, &str) {
    path.rsplit_once(std::path::is_separator).unwrap_or(("", path))
}

/// For the length of a bar, from 0 to 100.
fn share(part: usize, whole: usize) -> String {
    format!("{:.1}", 100.0 * part as f64 / whole.max(1) as f64)
}

fn print(page: &impl Template) -> anyhow::Result<()> {
    super::deliver(io::stdout().lock(), |out| Template::write_into(page, out))
}
