//! Inputs of any size.

use std::fs;
use std::path::Path;

use anyhow::ensure;
use fastrand::Rng;
use plansight::Sources;
use plansight::model::source::SourceFile;

fn write(folder: &Path, path: impl AsRef<Path>, content: impl AsRef<[u8]>) -> anyhow::Result<()> {
    let path = folder.join(path);
    path.parent().map(fs::create_dir_all).transpose()?;
    Ok(fs::write(path, content)?)
}

/// Files from all through the real C, and one with a statement to ask about.
pub fn tree(folder: &Path, real: &Path, lines: usize) -> anyhow::Result<()> {
    let real = real.canonicalize()?;
    let files = Sources::find(std::slice::from_ref(&real)).files;
    let length = |file: &SourceFile| file.line(file.bytes.len() as u32) as usize;
    let (all, mut seen, mut written) = (files.iter().map(|it| length(it)).sum::<usize>(), 0, 0);
    ensure!(all >= lines, "{} has {all} lines, and {lines} are needed; see --sizes", real.display());
    for file in files {
        seen += length(&file);
        if (written + length(&file)) * all <= seen * lines {
            write(folder, std::path::absolute(&file.path)?.strip_prefix(&real)?, &file.bytes)?;
            written += length(&file);
        }
    }
    write(
        folder,
        "asked.c",
        "void clear(char *buf, int len) {\n    int i;\n    for (i = 0; i <= len; i++)\n        buf[i] = 0;\n}\n",
    )
}

/// Stages of ten lines, of which one in the middle has a fault.
pub fn long_function(folder: &Path, _: &Path, lines: usize) -> anyhow::Result<()> {
    let stages = lines as i64 / 10;
    let mut code = "#include <stdio.h>\nint main(void) {\n    long a[8], total = 0, top, i;\n".to_owned();
    code += "    for (i = 0; i < 8; i++) scanf(\"%ld\", &a[i]);\n";
    for stage in 0..stages {
        let (slot, bound) = (stage % 8, 40 + stage % 23);
        let test = if stage == stages / 2 { ">=" } else { ">" };
        code += &format!(
            "    /* Stage {stage}. */\n    top = a[0];\n    for (i = 1; i < 8; i++)\n        if (a[i] > top)\n            top = a[i];\n\
             \x20   if (a[{slot}] {test} {bound})\n        total += top;\n    else\n        total -= {slot};\n\
             \x20   a[{slot}] = (a[{slot}] + 1) % 100;\n"
        );
    }
    write(folder, "main.c", code + "    printf(\"%ld\\n\", total);\n    return 0;\n}\n")?;
    // Between them, the tests bring each value to each stage.
    for first in 0..100 {
        let input = [0, 1, 2, 3, 4, 5, 6, 7].map(|at| (first + 13 * at) % 100);
        let (mut a, mut total) = (input, 0);
        for stage in 0..stages {
            let slot = stage as usize % 8;
            total += if a[slot] > 40 + stage % 23 { a.into_iter().max().unwrap_or(0) } else { -(slot as i64) };
            a[slot] = (a[slot] + 1) % 100;
        }
        test(folder, first as usize, &input, total)?;
    }
    Ok(())
}

fn test(folder: &Path, number: usize, input: &[i64], output: i64) -> anyhow::Result<()> {
    write(folder, format!("tests/{number}.in"), String::from_iter(input.iter().map(|it| format!("{it}\n"))))?;
    write(folder, format!("tests/{number}.out"), format!("{output}\n"))
}

/// It counts the numbers that are above their mean. Each of `choices` is one part, in a right spelling or a wrong one.
fn program(name: &str, choices: [usize; 4]) -> String {
    let start = ["0", "0", "0", "1"][choices[0]];
    let sum = [
        "for (i = 0; i < n; i++) sum += @[i];",
        "i = n; while (i-- > 0) sum = sum + @[i];",
        "for (long *p = @; p < @ + n; p++) sum += *p;",
        "for (i = 1; i < n; i++) sum += @[i];",
    ][choices[1]];
    let test = ["@[i] * n > sum", "sum < n * @[i]", "@[i] > (double)sum / n", "@[i] * n >= sum"][choices[2]];
    let end = ["", "", "", " - 1"][choices[3]];
    let body = format!(
        "#include <stdio.h>\nint main(void) {{\n    long @[64], sum = 0, above = {start};\n    int i, n = 0;\n\
         \x20   while (n < 64 && scanf(\"%ld\", &@[n]) == 1) n++;\n    {sum}\n    for (i = 0; i < n{end}; i++)\n\
         \x20       if ({test}) above++;\n    printf(\"%ld\\n\", above);\n    return 0;\n}}\n"
    );
    body.replace('@', name)
}

fn tests(folder: &Path, count: usize) -> anyhow::Result<()> {
    let mut dice = Rng::with_seed(1);
    (0..count).try_for_each(|number| {
        let input: Vec<_> = (0..dice.usize(1..8)).map(|_| dice.i64(0..9)).collect();
        let (sum, length) = (input.iter().sum::<i64>(), input.len() as i64);
        test(folder, number, &input, input.iter().filter(|&it| it * length > sum).count() as i64)
    })
}

pub fn many_tests(folder: &Path, _: &Path, count: usize) -> anyhow::Result<()> {
    write(folder, "main.c", program("a", [0, 0, 3, 0]))?;
    tests(folder, count)
}

/// No two are the same text, and about two in three are wrong.
pub fn class(folder: &Path, _: &Path, submissions: usize) -> anyhow::Result<()> {
    let mut dice = Rng::with_seed(2);
    for number in 0..submissions {
        write(folder, format!("class/{number}.c"), program(&format!("v{number}"), [(); 4].map(|()| dice.usize(..4))))?;
    }
    tests(folder, 10)
}

pub fn library(folder: &Path, _: &Path, plans: usize) -> anyhow::Result<()> {
    (0..plans).try_for_each(|number| {
        let plan = format!(
            "/*---\nsummary = \"Takes total {number} of {{items}}.\"\nfamily = \"made\"\n---*/\n\
             int plan(const int *items, int count) {{\n    int total = 0;\n\
             \x20   for (int i = 0; i < count; i++) total = step{number}(total, items[i]);\n    return total;\n}}\n"
        );
        write(folder, format!(".plansight/plans/total-{number}.plan.c"), plan)
    })
}
