//! Dependencies point one way: commands -> knowledge sources -> foundation.

use std::path::Path;
use std::process::Command;

use serde_json::Value;

use crate::support::{Run, in_repository};

/// The folder of the workspace that a crate's folder is in.
fn layer(folder: &Path) -> &str {
    let within = folder.strip_prefix(in_repository("")).expect("every path dependency is in the workspace");
    within.iter().next().map_or("root", |layer| layer.to_str().unwrap())
}

#[test]
fn only_the_root_depends_on_a_knowledge_source() {
    let mut cargo = Command::new(env!("CARGO"));
    cargo.args(["metadata", "--no-deps", "--offline", "--format-version=1"]).current_dir(in_repository(""));
    let metadata = Run::of(&mut cargo).json();

    let path = |value: &Value| value.as_str().map(|path| Path::new(path).to_owned());
    let mut sources = 0;
    for package in metadata["packages"].as_array().unwrap() {
        let manifest = path(&package["manifest_path"]).unwrap();
        let own = layer(manifest.parent().unwrap());
        assert!(["root", "foundation", "knowledge-sources"].contains(&own), "{} is in no layer", package["name"]);
        sources += usize::from(own == "knowledge-sources");

        // Development and build dependencies are listed too.
        for dependency in package["dependencies"].as_array().unwrap() {
            let pair = format!("{} depends on {}", package["name"], dependency["name"]);
            if let Some(folder) = path(&dependency["path"]) {
                assert!(own == "root" || layer(&folder) == "foundation", "{pair}");
            }
            let is_tree_sitter = dependency["name"].as_str().unwrap().starts_with("tree-sitter");
            assert!(!is_tree_sitter || package["name"] == "plansight-parser", "{pair}");
        }
    }
    assert!(sources >= 7, "only {sources} knowledge sources were seen");
}
