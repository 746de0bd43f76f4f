//! Reports for a browser: one file each, which needs no network.

use askama::Template;
use plansight_model::syntax::Definition;
use plansight_parser::Project;
use serde::Serialize;

use crate::batch::{BatchOptions, Class, Marked};
use crate::location::Located;
use crate::plans::Catalogue;
use crate::{Check, Location, Recognition, Repair};

#[derive(Template)]
#[template(ext = "html", source = "<!doctype html><meta charset=utf-8><title>plansight</title><pre>{{ text }}</pre>")]
struct Page {
    text: String,
}

fn print(result: &impl Serialize) -> anyhow::Result<()> {
    super::print_bytes(Page { text: serde_json::to_string_pretty(result)? }.render()?.as_bytes())
}

pub fn recognize(
    recognition: &Recognition,
    _code: Option<(&[Definition], &Project)>,
    _: &Catalogue,
    _is_summary: bool,
) -> anyhow::Result<()> {
    print(recognition)
}

pub fn check(check: &Check, _all: &[Definition], _: &Project, _: &Catalogue) -> anyhow::Result<()> {
    print(check)
}

pub fn locate(location: &Location, located: &Located<Catalogue>) -> anyhow::Result<()> {
    let _ = (&located.files, &located.catalogue);
    print(location)
}

pub fn repair(repair: &Repair, _: &Located<Catalogue>, _is_applied: bool) -> anyhow::Result<()> {
    print(repair)
}

pub fn batch(class: &Class, _: &[Marked], _: &BatchOptions, _: &Catalogue) -> anyhow::Result<()> {
    print(class)
}
