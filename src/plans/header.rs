//! Reads the TOML that opens a plan file.

use std::ops::Range;

use plansight_model::plan::Header;
use serde::Deserialize;
use toml::de::{DeTable, Deserializer};
use toml::{Table, Value};

use super::file::{HEADER_END, HEADER_START};
use super::{Effect, PlanFile, Problem};

/// The keys that say what a file does to a farther plan, and nothing of the plan itself.
const LAYERING: [(&str, Effect); 2] = [("extends", Effect::Extends), ("disabled", Effect::Disables)];

/// Where the TOML lies in a file's text.
fn range(file: &PlanFile, text: &str) -> Result<Range<usize>, Problem> {
    let missing = format!("no header; open the file with `{HEADER_START}`, a summary, a family and `{HEADER_END}`");
    let start = text.find(HEADER_START).ok_or_else(|| file.problem(1, missing))? + HEADER_START.len();
    let unclosed = format!("the header is not closed; end it with `{HEADER_END}`");
    let length = text[start..].find(HEADER_END).ok_or_else(|| file.problem(line_at(text, start), unclosed))?;
    Ok(start..start + length)
}

fn line_at(text: &str, offset: usize) -> u32 {
    text[..offset].matches('\n').count() as u32 + 1
}

pub fn read(file: &PlanFile) -> Result<(Effect, Header), Problem> {
    let text = file.text();
    let range = range(file, &text)?;
    let at = |offset: usize, cause: &str| {
        file.problem(line_at(&text, range.start + offset), format!("in the header: {cause}"))
    };
    let mistake = |error: toml::de::Error| at(error.span().map_or(0, |span| span.start), error.message());
    let mut table = DeTable::parse(&text[range.clone()]).map_err(mistake)?;
    let mut effect = Effect::Replaces;
    for (key, meaning) in LAYERING {
        let Some(value) = table.get_mut().remove(key) else { continue };
        if value.get_ref().as_bool().ok_or_else(|| at(value.span().start, &format!("`{key}` must be true or false")))? {
            effect = meaning;
        }
    }
    if effect != Effect::Replaces {
        // The farther plan has these.
        for (key, value) in DeTable::parse("summary = ''\nfamily = ''").map_err(mistake)?.into_inner() {
            table.get_mut().entry(key).or_insert(value);
        }
    }
    let header = Header::deserialize(Deserializer::from(table)).map_err(mistake)?;
    header.validate().map_err(|cause| file.problem(file.line_of_mistake(&cause), format!("in the header: {cause}")))?;
    Ok((effect, header))
}

/// A later file's key replaces an earlier one's, but adds to `shapes` and `calls`.
pub fn merged<'a>(files: impl Iterator<Item = &'a PlanFile>) -> Option<Header> {
    let mut all = Table::new();
    for file in files {
        let text = file.text();
        for (key, value) in text[range(file, &text).ok()?].parse::<Table>().ok()? {
            match (all.get_mut(&key), value) {
                (Some(Value::Table(old)), Value::Table(new)) => old.extend(new),
                (_, value) => _ = all.insert(key, value),
            }
        }
    }
    all.retain(|key, _| LAYERING.iter().all(|it| it.0 != key));
    all.try_into().ok()
}
