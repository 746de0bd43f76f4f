//! Reads every `.c` and `.h` file under the given paths, and lists each function with what was skipped in it.
//! With `--as-written` first, macros are not expanded. Totals go to standard error.

use std::fmt::Write;
use std::sync::Arc;
use std::time::Instant;

use plansight_model::source::SourceFile;
use plansight_model::syntax::{Function, STACK_BYTES};
use plansight_parser::Project;
use rayon::prelude::*;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    rayon::ThreadPoolBuilder::new().stack_size(STACK_BYTES).build_global()?;
    let start = Instant::now();
    let mut arguments = std::env::args_os().skip(1).peekable();
    let as_written = arguments.next_if(|first| first == "--as-written").is_some();
    let mut files = Vec::new();
    for entry in arguments.flat_map(ignore::Walk::new) {
        let path = entry?.into_path();
        if path.is_file() && path.extension().is_some_and(|extension| extension == "c" || extension == "h") {
            files.push(Arc::new(SourceFile::new(&path, std::fs::read(&path)?)));
        }
    }
    let project = Project::new(files.clone());
    let indexed = start.elapsed().as_secs_f64();
    let lines: Vec<String> = files
        .par_iter()
        .enumerate()
        .flat_map_iter(|(number, file)| {
            let unparsed = |name: &str, cause: &str| format!("{}\t{name}\tunparsed: {cause}", file.path.display());
            if as_written {
                let unit = project.unit(file);
                let failed = unit.unparsed.iter().map(|(definition, why)| unparsed(&definition.name, &why.cause));
                return unit
                    .functions
                    .iter()
                    .map(|function| describe(file, function))
                    .chain(failed)
                    .collect::<Vec<_>>();
            }
            let definitions = project.definitions(number);
            definitions
                .par_iter()
                .map(|definition| match project.parse(definition) {
                    Ok(parsed) => describe(file, &parsed.function),
                    Err(why) => unparsed(&definition.name, &why.cause),
                })
                .collect()
        })
        .collect();
    let seconds = start.elapsed().as_secs_f64();
    println!("{}", lines.join("\n"));
    let count = |word| lines.iter().filter(|line| line.contains(word)).count();
    let (partial, unparsed) = (count("\tskipped"), count("\tunparsed"));
    eprintln!("{} functions, {partial} with skipped parts, {unparsed} unparsed", lines.len());
    eprintln!("{seconds:.3} s, of which {indexed:.3} s to read and index");
    Ok(())
}

fn describe(file: &SourceFile, function: &Function) -> String {
    let lines = file.lines(function.span);
    let mut text = format!("{}\t{}\t{}\t{}", file.path.display(), function.name, lines.start(), lines.end());
    for &span in &function.skipped {
        let excerpt: String = file.text(span).chars().take(60).collect();
        let _ = write!(text, "\tskipped at {}: {excerpt:?}", file.line(span.start));
    }
    text
}
