//! Finds the functions of test code that are tests, with no knowledge of any framework.
//!
//! A test is a block that a macro with a test-like name heads, or a function that leads to the project's code and is
//! neither a fixture nor a suite. A helper is marked too, and counts only where it is called outside any test.

use std::sync::LazyLock;

use plansight_model::syntax::{ExprKind, Function, Storage, Unit};
use regex::bytes::Regex;
use rustc_hash::{FxHashMap, FxHashSet};

fn pattern(text: &str) -> Regex {
    Regex::new(text).expect("the pattern is valid")
}

static HEADED: LazyLock<Regex> = LazyLock::new(|| {
    pattern(r#"(?m-u)^[ \t]*(\w*TEST\w*|Test|SCENARIO)\s*\(((?:[^(){};"]|"(?:[^"\\]|\\.)*")*)\)\s*\{"#)
});
static NO_TEST: LazyLock<Regex> = LazyLock::new(|| pattern("(?i-u)set_?up|tear_?down|GROUP|SUITE$|CLASS|FIXTURE$"));
static FIXTURE: LazyLock<Regex> = LazyLock::new(|| pattern("(?i-u)(^|_)(set_?up|tear_?down)$"));

pub struct TestFunction {
    pub name: String,
    /// Just inside its opening brace.
    pub body: u32,
    /// Where a plain function begins.
    pub start: Option<u32>,
}

/// It reads C++ too.
pub fn headed(text: &[u8]) -> Vec<TestFunction> {
    let test = |found: regex::bytes::Captures| {
        let arguments = String::from_utf8_lossy(&found[2]);
        let name = match arguments.trim().strip_prefix('"') {
            Some(quoted) => quoted.split('"').next().unwrap_or_default().into(),
            None => arguments.split(',').map(str::trim).collect::<Vec<_>>().join("."),
        };
        (!NO_TEST.is_match(&found[1])).then(|| TestFunction { name, body: found.get_match().end() as u32, start: None })
    };
    HEADED.captures_iter(text).filter_map(test).collect()
}

type Names<'a> = FxHashSet<&'a [u8]>;

/// Which names of test code lead to the project's.
pub struct Reach<'a> {
    /// What each macro and table of test code names.
    constants: FxHashMap<&'a [u8], Names<'a>>,
    reaching: Names<'a>,
}

impl<'a> Reach<'a> {
    pub fn new(ranked: &[&'a Unit], tests: &[&'a Unit]) -> Self {
        let defined = ranked.iter().flat_map(|unit| {
            let macros = unit.constants.iter().filter(|it| !it.parameters.is_empty()).map(|it| &it.name);
            unit.functions.iter().map(|it| &it.name).chain(macros)
        });
        let mut reach =
            Self { constants: FxHashMap::default(), reaching: defined.map(|name| name.as_bytes()).collect() };
        reach.reaching.remove(&b"main"[..]);
        for Unit { file, constants, .. } in tests {
            for constant in constants {
                let names = constant.value.iter().map(|token| &file.bytes[token.range()]);
                reach.constants.entry(constant.name.as_bytes()).or_default().extend(names);
            }
        }
        let functions = tests.iter().flat_map(|unit| &unit.functions).filter(|it| it.name != "main");
        let mut waiting: Vec<_> = functions.map(|it| (it.name.as_bytes(), reach.named_by(it))).collect();
        loop {
            let reached: Vec<_> = waiting.extract_if(.., |(_, names)| !names.is_disjoint(&reach.reaching)).collect();
            if reached.is_empty() {
                return reach;
            }
            reach.reaching.extend(reached.into_iter().map(|(name, _)| name));
        }
    }

    /// Directly, or through one macro or table.
    fn named_by(&self, function: &'a Function) -> Names<'a> {
        let names = function.expressions.iter().filter_map(|it| match &it.kind {
            ExprKind::Function(name) => Some(name),
            &ExprKind::Var(var) => {
                Some(&function.variables[var]).filter(|it| it.storage == Storage::Global).map(|it| &it.name)
            }
            _ => None,
        });
        let with_parts = |name: &'a [u8]| self.constants.get(name).into_iter().flatten().copied().chain([name]);
        names.flat_map(|name| with_parts(name.as_bytes())).collect()
    }

    pub fn tests_of(&self, unit: &'a Unit) -> Vec<TestFunction> {
        let mut tests = headed(&unit.file.bytes);
        let headed: FxHashSet<_> = tests.iter().map(|test| test.body).collect();
        let named: Vec<_> = unit.functions.iter().map(|function| self.named_by(function)).collect();
        let mut namers: FxHashMap<_, u32> = FxHashMap::default();
        named.iter().flatten().for_each(|&name| *namers.entry(name).or_default() += 1);
        let reaches = |function: &Function| self.reaching.contains(function.name.as_bytes());
        let members = unit.functions.iter().filter(|it| reaches(it) && it.parameters.is_empty());
        let members: Names = members.map(|it| it.name.as_bytes()).filter(|name| namers.get(name) == Some(&1)).collect();
        // A suite runs several functions that nothing else does, or another suite.
        let mut suites = Names::default();
        for _ in 0..2 {
            let all = unit.functions.iter().zip(&named);
            let found =
                all.filter(|(_, names)| names.intersection(&members).count() > 1 || !names.is_disjoint(&suites));
            suites = found.map(|(function, _)| function.name.as_bytes()).collect();
        }
        for function in unit.functions.iter().filter(|it| reaches(it) && !suites.contains(it.name.as_bytes())) {
            let body = function.statements[function.body].span.start + 1;
            let is_macro = !function.name.contains(char::is_lowercase) || headed.contains(&body);
            if !is_macro && !FIXTURE.is_match(function.name.as_bytes()) && unit.file.bytes[body as usize - 1] == b'{' {
                tests.push(TestFunction { name: function.name.to_string(), body, start: Some(function.span.start) });
            }
        }
        tests
    }
}
