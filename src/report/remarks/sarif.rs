//! Remarks as a log in SARIF 2.1.0.

use std::path::Path;

use plansight_model::source::{SourceFile, Span, normalised};
use plansight_rewrite::Edit;
use rustc_hash::FxHashMap;
use serde_json::{Value, json};
use url::Url;
use xxhash_rust::xxh3::xxh3_64;

use super::{FileEdit, Place, Remark, Remarks, before};

const SCHEMA: &str = "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json";
/// Stands for the working folder, whose path is left out so that a log is the same on any machine.
const ROOT: &str = "%SRCROOT%";

pub fn log(Remarks { remarks, rules, caveats, .. }: &Remarks) -> Value {
    let rule = |(id, text): (_, &String)| {
        let description = message(text);
        json!({ "id": id, "shortDescription": description, "fullDescription": description, "help": description })
    };
    let mut twins = FxHashMap::<_, usize>::default();
    let results = remarks.iter().map(|remark| {
        let hash = fingerprint(remark);
        let occurrence = twins.entry(hash).and_modify(|count| *count += 1).or_insert(1);
        result(remark, format!("{hash:016x}:{occurrence}"))
    });
    let notifications = Vec::from_iter(caveats.iter().map(|it| json!({ "level": "warning", "message": message(it) })));
    let (version, rules) = (env!("CARGO_PKG_VERSION"), Vec::from_iter(rules.iter().map(rule)));
    json!({
        "$schema": SCHEMA,
        "version": "2.1.0",
        "runs": [{
            "tool": { "driver": { "name": "plansight", "semanticVersion": version, "rules": rules } },
            "invocations": [{ "executionSuccessful": true, "toolExecutionNotifications": notifications }],
            "originalUriBaseIds": { ROOT: { "description": { "text": "The folder that plansight ran in." } } },
            "columnKind": "utf16CodeUnits",
            "results": Vec::from_iter(results),
        }],
    })
}

/// It stays the same when the code moves or is laid out anew. Changing it reopens every user's alerts.
fn fingerprint(Remark { rule, place, function, .. }: &Remark) -> u64 {
    let code: String = place.code.split_whitespace().collect();
    xxh3_64([&place.file.replace('\\', "/"), function.as_str(), rule, &code].join("\0").as_bytes())
}

fn result(remark: &Remark, fingerprint: String) -> Value {
    let Remark { rule, level, place, function, details, fix, .. } = remark;
    let text = [&remark.message].into_iter().chain(details).map(String::as_str).collect::<Vec<_>>().join("\n");
    let mut result = json!({
        "ruleId": rule,
        "level": <&str>::from(level),
        "message": message(&text),
        "locations": [{ "physicalLocation": physical(place) }],
        "partialFingerprints": { "plansight/v1": fingerprint },
    });
    if !function.is_empty() {
        result["locations"][0]["logicalLocations"] = json!([{ "name": function, "kind": "function" }]);
    }
    if let Some(changes) = fix.iter().map(change).collect::<Option<Vec<_>>>().filter(|it| !it.is_empty()) {
        result["fixes"] = json!([{ "description": message(&remark.message), "artifactChanges": changes }]);
    }
    result
}

/// In a message, brackets make a link and braces a placeholder.
fn message(text: &str) -> Value {
    json!({ "text": text.replace('{', "{{").replace('}', "}}").replace("](", "\\](") })
}

fn physical(place: &Place) -> Value {
    let lines = || json!({ "startLine": place.line, "endLine": place.end_line });
    let region = place.bytes.as_ref().map_or_else(lines, |(source, span)| region(source, *span));
    json!({ "artifactLocation": artifact(place.file.as_ref()), "region": region })
}

/// `None` if the new bytes are not text.
fn change(FileEdit { source, replacements }: &FileEdit) -> Option<Value> {
    let replacement = |Edit { span, text }: &Edit<Vec<u8>>| {
        Some(
            json!({ "deletedRegion": region(source, *span), "insertedContent": { "text": str::from_utf8(text).ok()? } }),
        )
    };
    let replacements = replacements.iter().map(replacement).collect::<Option<Vec<_>>>()?;
    Some(json!({ "artifactLocation": artifact(&source.path), "replacements": replacements }))
}

fn region(source: &SourceFile, Span { start, end }: Span) -> Value {
    let column = |offset| 1 + String::from_utf8_lossy(before(source, offset)).encode_utf16().count();
    json!({
        "startLine": source.line(start), "startColumn": column(start),
        "endLine": source.line(end), "endColumn": column(end),
        "byteOffset": start, "byteLength": end - start,
    })
}

fn artifact(path: &Path) -> Value {
    let here = std::env::current_dir().unwrap_or_default();
    let Ok(url) = Url::from_file_path(normalised(&here.join(path))) else { return json!({}) };
    // The `url` crate leaves these as they are, though a URI's path may not have them, nor a relative one start so.
    let strict = |uri: &str, unsafe_ones: &str| -> String {
        uri.chars().map(|it| if unsafe_ones.contains(it) { format!("%{:02X}", it as u8) } else { it.into() }).collect()
    };
    let root = Url::from_directory_path(&here).ok();
    match root.and_then(|root| url.as_str().strip_prefix(root.as_str())) {
        Some(inside) => json!({ "uri": strict(inside, "[]|^:"), "uriBaseId": ROOT }),
        None => json!({ "uri": strict(url.as_str(), "[]|^") }),
    }
}
