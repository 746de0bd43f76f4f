//! `plansight.toml`. Its keys are the long options, so it is read by adding them to the command line.

use std::any::TypeId;
use std::ffi::OsString;
use std::path::{Path, PathBuf};

use anyhow::{Context, bail};
use clap::error::ErrorKind;
use clap::{Arg, ArgAction, ArgMatches, Command};
use plansight_model::input;
use plansight_model::source::without_mark;
use toml::{Table, Value};

use crate::{files, report};

pub const FILE: &str = "plansight.toml";
const MOST_MIB: u64 = 1;

/// A project that was just cloned must not choose what is overwritten, or what its tests may do.
const COMMAND_LINE_ONLY: [&str; 4] = ["apply", "out", "save", "unconfined"];

/// One key of the file, as arguments.
struct Setting {
    key: String,
    words: Vec<OsString>,
}

/// Parses a command line with the nearest settings. Errors of the command line itself end the process, as usual.
pub fn matches(mut command: Command, given: Vec<OsString>) -> anyhow::Result<ArgMatches> {
    // This hands the global options down.
    command.build();
    let parse = |settings: &[&Setting]| {
        let (options, rest) = given.split_at(given.iter().position(|it| it == "--").unwrap_or(given.len()));
        let words = options.iter().chain(settings.iter().flat_map(|it| &it.words)).chain(rest);
        command.clone().try_get_matches_from(words)
    };
    let bare = parse(&[]);
    let chosen = match &bare {
        Ok(matches) => matches.clone(),
        // The settings may have what is missing.
        Err(error) if error.kind() == ErrorKind::MissingRequiredArgument => {
            command.clone().ignore_errors(true).get_matches_from(&given)
        }
        Err(error) => error.exit(),
    };
    let is_wanted = !given.iter().take_while(|it| *it != "--").any(|it| it == "--no-settings");
    let (Some(name), Some(path)) = (chosen.subcommand_name(), nearest().filter(|_| is_wanted)) else {
        return Ok(bare.unwrap_or_else(|error| error.exit()));
    };
    let in_file = || files::shown(&path).display().to_string();
    let all = read(&path, &command, name).with_context(in_file)?;

    let mut kept = Vec::new();
    for setting in &all {
        let Err(error) = parse(&[&kept[..], &[setting]].concat()) else {
            kept.push(setting);
            continue;
        };
        match error.kind() {
            ErrorKind::MissingRequiredArgument => kept.push(setting),
            // The command line wins, and then the command's own table.
            ErrorKind::ArgumentConflict => {}
            _ => bail!("{}: `{}`: {}", in_file(), setting.key, cause(&error)),
        }
    }
    // Settings for another way to run the command, as `tests` is when no file is named, do not apply.
    if bare.is_ok() && parse(&kept).is_err() {
        kept.retain(|it| parse(&[it]).is_ok());
    }
    Ok(parse(&kept).unwrap_or_else(|error| error.exit()))
}

/// From the working folder up to the root of its repository.
fn nearest() -> Option<PathBuf> {
    let here = std::env::current_dir().ok()?;
    let folder = here.ancestors().find(|it| it.join(FILE).is_file() || it.join(".git").exists())?;
    Some(folder.join(FILE)).filter(|it| it.is_file())
}

/// The settings of one command, its own first. The whole file is checked, so that a slip shows at once.
fn read(path: &Path, root: &Command, name: &str) -> anyhow::Result<Vec<Setting>> {
    let table: Table = String::from_utf8_lossy(without_mark(&input::read(path, MOST_MIB)?)).parse()?;
    let (mut own, mut shared) = (Vec::new(), Vec::new());
    let folder = path.parent().unwrap_or(path);
    let of = |commands: &[&Command], key: &str, value| {
        let mut found = None;
        for command in commands {
            let Some(option) = options(command).find(|it| it.get_long() == Some(key)) else { continue };
            let words = words(option, value, folder).with_context(|| format!("`{key}`"))?;
            let setting = (command.get_name() == name).then(|| Setting { key: key.into(), words });
            found = Some(found.flatten().or(setting));
        }
        let known = commands.iter().flat_map(|it| options(it)).filter_map(Arg::get_long);
        found.with_context(|| unknown("option", key, known))
    };
    for (key, value) in &table {
        match (value, root.find_subcommand(key)) {
            (Value::Table(table), Some(command)) => {
                for (key, value) in table {
                    own.extend(of(&[command], key, value).with_context(|| format!("[{}]", command.get_name()))?);
                }
            }
            (Value::Table(_), None) => bail!(unknown("command", key, root.get_subcommands().map(Command::get_name))),
            _ => shared.extend(of(&Vec::from_iter(root.get_subcommands()), key, value)?),
        }
    }
    // A flag that the command's table sets to `false` has no words to conflict with.
    shared.retain(|it| own.iter().all(|other| other.key != it.key || !other.words.is_empty()));
    own.append(&mut shared);
    Ok(own)
}

fn options(command: &Command) -> impl Iterator<Item = &Arg> {
    command.get_arguments().filter(|it| !matches!(it.get_action(), ArgAction::Help | ArgAction::Version))
}

fn unknown<'a>(kind: &str, key: &str, known: impl Iterator<Item = &'a str>) -> String {
    match report::nearest(key, known) {
        Some(nearest) => format!("no {kind} is named `{key}`; did you mean `{nearest}`?"),
        None => format!("no {kind} is named `{key}`; --help lists them"),
    }
}

fn words(option: &Arg, value: &Value, folder: &Path) -> anyhow::Result<Vec<OsString>> {
    let key = option.get_long().unwrap_or_default();
    if COMMAND_LINE_ONLY.contains(&key) {
        bail!("only the command line may give this; take it out, and pass --{key}");
    }
    let word = |value: &Value| {
        let mut word = OsString::from(format!("--{key}="));
        match value {
            Value::String(text) => word.push(seen_from_here(option, text, folder)),
            Value::Integer(_) | Value::Float(_) => word.push(value.to_string()),
            _ => bail!("give a string or a number"),
        }
        Ok(word)
    };
    match (option.get_action(), value) {
        (ArgAction::SetTrue, Value::Boolean(is_set)) => Ok(Vec::from_iter(is_set.then(|| format!("--{key}").into()))),
        (ArgAction::SetTrue, _) => bail!("give true or false"),
        (ArgAction::Append, Value::Array(values)) => values.iter().map(word).collect(),
        _ => Ok(vec![word(value)?]),
    }
}

/// Paths in the file are relative to its folder.
fn seen_from_here(option: &Arg, text: &str, folder: &Path) -> OsString {
    let is_here = files::shown(folder) == Path::new(".");
    if option.get_value_parser().type_id() == TypeId::of::<PathBuf>() {
        files::shown(&folder.join(text)).into()
    } else if option.get_long() == Some("exclude") && !is_here && !text.starts_with('*') {
        Path::new(&globset::escape(&folder.to_string_lossy())).join(text).into()
    } else {
        text.into()
    }
}

/// What clap says of a value, without its label and its advice.
fn cause(error: &clap::Error) -> String {
    let text = error.to_string();
    text.lines().take_while(|it| !it.is_empty()).map(str::trim).collect::<Vec<_>>().join(" ").replacen("error: ", "", 1)
}
