//! The baseline for speed: parses every `.c` and `.h` file under the given paths with tree-sitter alone, on all
//! cores, and prints the seconds that took.

use std::path::PathBuf;
use std::time::Instant;

use rayon::prelude::*;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let start = Instant::now();
    let mut paths: Vec<PathBuf> = Vec::new();
    for root in std::env::args_os().skip(1) {
        for entry in ignore::Walk::new(root) {
            paths.push(entry?.into_path());
        }
    }
    paths.retain(|path| {
        path.is_file() && path.extension().is_some_and(|extension| extension == "c" || extension == "h")
    });
    let new_parser = || {
        let mut parser = tree_sitter::Parser::new();
        parser.set_language(&tree_sitter_c::LANGUAGE.into()).expect("the grammar is built for this tree-sitter");
        parser
    };
    paths
        .par_iter()
        .try_for_each_init(new_parser, |parser, path| std::fs::read(path).map(|text| drop(parser.parse(text, None))))?;
    println!("{:.3}", start.elapsed().as_secs_f64());
    Ok(())
}
