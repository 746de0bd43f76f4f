//! The manual is true: its commands run and print what it shows, its links lead somewhere, and its generated pages are
//! up to date. `UPDATE_EXPECT=1 cargo test --test suite manual` writes those again.

use std::collections::BTreeSet;
use std::fmt::Write;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use expect_test::expect_file;
use regex::Regex;

use crate::support::{Run, Sandbox, in_repository};

fn pages() -> Vec<(PathBuf, String)> {
    let docs = ignore::Walk::new(in_repository("docs")).flatten().map(ignore::DirEntry::into_path);
    let pages = docs.filter(|it| it.extension().is_some_and(|it| it == "md"));
    let all = pages.chain(["README.md", "CHANGELOG.md"].map(in_repository));
    all.map(|path| (path.clone(), fs::read_to_string(path).unwrap())).collect()
}

fn captured<'a>(pattern: &str, text: &'a str) -> Vec<&'a str> {
    Regex::new(pattern).unwrap().captures_iter(text).map(|it| it.get(1).unwrap().as_str()).collect()
}

/// Each `console` block starts in a new folder that has `examples`. A line of `...` stands for any lines.
#[test]
fn each_session_prints_what_is_shown() {
    let mut commands = 0;
    for (page, text) in pages() {
        for block in captured(r"(?s)```console\n(.*?)```", &text) {
            let sandbox = Sandbox::new();
            Run::of(Command::new("cp").arg("-R").args([in_repository("examples"), sandbox.folder()])).text();
            let mut folder = sandbox.folder();
            for exchange in format!("\n{}", block.trim_end()).split("\n$ ").skip(1) {
                let (command, shown) = exchange.split_once('\n').unwrap_or((exchange, ""));
                if let Some(within) = command.strip_prefix("cd ") {
                    folder.push(within);
                    continue;
                }
                let run = Run::of(sandbox.shell(command).current_dir(&folder));
                let line = |it: &str| if it == "..." { "(.*\n)*".into() } else { regex::escape(it) + " *\n" };
                let expected = Regex::new(&format!("^{}\n*$", String::from_iter(shown.lines().map(line)))).unwrap();
                let is_right = run.status < 2 && expected.is_match(&run.stdout);
                assert!(is_right, "{}: $ {command}\n{}{}", page.display(), run.stdout, run.stderr);
                commands += 1;
            }
        }
    }
    assert!(commands >= 15, "only {commands} commands were found");
}

/// Those that need files of the reader's own cannot run, but their options can be read.
#[test]
fn each_other_command_is_understood() {
    let mut commands = BTreeSet::new();
    for (_, text) in pages() {
        let found = captured(r"(?m)(?:^ *|`|\| |run: )(plansight [a-z]+(?: [^`|>#\n]*)?)(?:[`|>#]|$)", &text);
        commands.extend(found.into_iter().map(|it| it.split("  ").next().unwrap().trim().to_owned()));
    }
    // Prose, and synopses with placeholders.
    let is_command = Regex::new(&format!(r"^plansight ({})\b", subcommands(&help(&[])).join("|"))).unwrap();
    commands.retain(|it| is_command.is_match(it) && !it.contains("OPTIONS"));
    assert!(commands.len() >= 50, "only {} commands were found", commands.len());
    let sandbox = Sandbox::new();
    for command in commands {
        let run = Run::of(&mut sandbox.shell(&format!("{} --help", command.split(" -- ").next().unwrap())));
        assert!(run.status == 0, "{command}\n{}", run.stderr);
    }
}

#[test]
fn each_link_leads_somewhere() {
    let anchor =
        |title: &str| title.to_lowercase().replace(' ', "-").replace(|it: char| !it.is_alphanumeric() && it != '-', "");
    for (page, text) in pages() {
        for link in captured(r"\]\(([\w./#-]+)\)", &text) {
            let (file, fragment) = link.split_once('#').unwrap_or((link, ""));
            let target = if file.is_empty() { page.clone() } else { page.with_file_name(file) };
            let has_heading = |it: &Path| {
                captured(r"(?m)^#+ (.*)", &fs::read_to_string(it).unwrap()).into_iter().any(|it| anchor(it) == fragment)
            };
            assert!(target.exists() && (fragment.is_empty() || has_heading(&target)), "{}: {link}", page.display());
        }
    }
}

fn help(words: &[&str]) -> String {
    Sandbox::new().run(&[words, &["-h"]].concat()).text()
}

fn subcommands(help: &str) -> Vec<&str> {
    let listed = help.lines().skip_while(|&it| it != "Commands:").skip(1).map_while(|it| it.split_whitespace().next());
    listed.filter(|&it| it != "help").collect()
}

#[test]
fn the_command_reference_is_up_to_date() {
    fn describe(page: &mut String, words: &[&str]) {
        let help = help(words);
        let title = [&["plansight"], words].concat().join(" ");
        write!(page, "\n## {title}\n\n```text\n{}\n```\n", help.trim_end()).unwrap();
        subcommands(&help).into_iter().for_each(|word| describe(page, &[words, &[word]].concat()));
    }
    let mut page = "# Commands\n\nThis page is generated from `-h`.\n".to_owned();
    describe(&mut page, &[]);
    expect_file![in_repository("docs/commands.md")].assert_eq(&page);
}

#[test]
fn the_plan_reference_is_up_to_date() {
    let listing = Sandbox::new().run(&["plans", "list", "--format", "json"]).json();
    let mut plans = listing["plans"].as_array().unwrap().clone();
    plans.sort_by_key(|it| it["family"].to_string());
    let mut page = format!("# The built-in plans\n\nThis page is generated from the {} plan files.\n", plans.len());
    for family in plans.chunk_by(|a, b| a["family"] == b["family"]) {
        let name = family[0]["family"].as_str().unwrap();
        write!(page, "\n## {name}\n\n| Plan | What it does |\n|---|---|\n").unwrap();
        for plan in family {
            let [id, file, summary] = ["id", "file", "summary"].map(|key| plan[key].as_str().unwrap());
            writeln!(page, "| [{id}](../{file}) | {} |", summary.replace(['{', '}'], "`").replace('|', "\\|")).unwrap();
        }
    }
    expect_file![in_repository("docs/built-in-plans.md")].assert_eq(&page);
}
