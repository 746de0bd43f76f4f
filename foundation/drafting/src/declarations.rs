//! Spells types, and gathers the includes, records and prototypes that a draft needs.

use std::cell::RefCell;
use std::collections::{BTreeMap, BTreeSet};

use plansight_model::Name;
use plansight_model::libc::{self, Effect};
use plansight_model::syntax::ExprKind;
use plansight_model::types::Type;

use crate::roles::{Cast, is_word};
use crate::tree;
use crate::typing::{Types, decayed};

/// For an array whose length is not known.
const SOME_LENGTH: u32 = 64;

pub struct Declarations<'a> {
    cast: &'a Cast<'a>,
    types: &'a Types,
    /// The text of the file so far.
    earlier: &'a str,
    /// The records that have been spelt.
    records: RefCell<Vec<Name>>,
}

impl<'a> Declarations<'a> {
    pub fn new(cast: &'a Cast<'a>, types: &'a Types, earlier: &'a str) -> Self {
        Self { cast, types, earlier, records: RefCell::default() }
    }

    /// Declares a name, or with none spells the type.
    pub fn declare(&self, ty: &Type, name: &str) -> String {
        let enclosed = || if name.starts_with('*') { format!("({name})") } else { name.into() };
        let base = match *ty {
            Type::Pointer(ref element) => return self.declare(element, &format!("*{name}")),
            Type::Array(ref element, length) => {
                return self.declare(element, &format!("{}[{}]", enclosed(), length.unwrap_or(SOME_LENGTH)));
            }
            Type::Function(ref result) => return self.declare(result, &format!("{}()", enclosed())),
            Type::Record(ref record) => self.record(record),
            Type::Void => "void".into(),
            Type::Bool => "_Bool".into(),
            Type::Float { bits: 32 } => "float".into(),
            Type::Float { .. } => "double".into(),
            Type::Int { bits: 32, signed: false } => "unsigned".into(),
            Type::Int { bits, signed } => {
                let width =
                    [(8, "char"), (16, "short"), (32, "int")].iter().find(|it| it.0 == bits).map_or("long", |it| it.1);
                format!("{}{width}", if signed { "" } else { "unsigned " })
            }
            Type::Unknown => "int".into(),
        };
        format!("{base} {name}").trim_end().into()
    }

    fn record(&self, name: &Name) -> String {
        if !self.records.borrow().contains(name) {
            self.records.borrow_mut().push(name.clone());
        }
        if name == "FILE" {
            return name.to_string();
        }
        // A record with no tag is known by a hash.
        let is_tag = name.starts_with(|it: char| it.is_ascii_alphabetic() || it == '_') && is_word(name);
        let position = self.records.borrow().iter().position(|it| it == name).unwrap_or_default();
        let tag = if is_tag { format!("struct {name}") } else { format!("struct part{position}") };
        let numbered = (2..).map(|number| format!("{tag}_{number}"));
        [tag.clone()]
            .into_iter()
            .chain(numbered)
            .find(|it| !self.earlier.contains(&format!("{it} ")))
            .unwrap_or_default()
    }

    /// To be asked for once the function has been printed.
    pub fn text(&self) -> String {
        let mut includes = BTreeSet::new();
        let prototypes = self.prototypes(&mut includes);
        let (mut records, mut defined) = (String::new(), Vec::new());
        while let Some(record) = { self.records.borrow().iter().find(|it| !defined.contains(*it)).cloned() } {
            self.define(&record, &mut defined, &mut records);
        }
        includes.extend(defined.iter().any(|it| it == "FILE").then_some("stdio.h"));
        let includes =
            includes.iter().map(|it| format!("#include <{it}>\n")).filter(|it| !self.earlier.contains(it.trim_end()));
        [includes.collect(), records, prototypes]
            .iter()
            .filter(|it| !it.is_empty())
            .map(|it| format!("{it}\n"))
            .collect()
    }

    /// Writes a record after those that it holds.
    fn define(&self, record: &Name, defined: &mut Vec<Name>, out: &mut String) {
        if defined.contains(record) {
            return;
        }
        defined.push(record.clone());
        let mut fields = String::new();
        for (field, ty) in self.types.fields(record) {
            let mut held = ty;
            while let Type::Array(element, _) = held {
                held = element;
            }
            if let Type::Record(inner) = held {
                self.define(inner, defined, out);
            }
            fields += &format!("{}; ", self.declare(ty, field));
        }
        if record != "FILE" {
            *out += &format!(
                "{} {{ {}}};\n",
                self.record(record),
                if fields.is_empty() { "int unused; " } else { &fields }
            );
        }
    }

    fn prototypes(&self, includes: &mut BTreeSet<&'static str>) -> String {
        let Self { cast, types, .. } = self;
        let function = cast.function();
        let mut prototypes = BTreeMap::<Name, (Type, Option<Vec<String>>)>::new();
        let called: Vec<_> = cast.callees().collect();
        for callee in called.iter().filter(|it| !(cast.excerpt.recurs() && it.name == function.name)) {
            let ExprKind::Call { arguments, .. } = cast.kind(callee.call) else { continue };
            let arguments = cast.arguments(callee.call).unwrap_or_else(|| arguments.clone());
            let own = Some(arguments.iter().map(|&it| self.declare(&decayed(types.of(cast, it)), "")).collect());
            let known = prototypes.entry(callee.name.clone()).or_insert((types.of(cast, callee.call), own.clone()));
            // One that is called in several ways is declared to take anything.
            known.1.take_if(|known| Some(&*known) != own.as_ref() || callee.name.starts_with("any_"));
        }
        for &id in &cast.expressions {
            match cast.kind(id) {
                ExprKind::Function(name) if called.iter().all(|it| tree::callee(function, it.call) != Some(name)) => {
                    prototypes.entry(name.clone()).or_default();
                }
                ExprKind::Var(_) if cast.role(id).is_none() => _ = includes.insert("errno.h"),
                _ => {}
            }
        }
        let mut text = String::new();
        for (name, (result, parameters)) in prototypes {
            if let Some(header) = header_of(&name, &result) {
                includes.insert(header);
            } else if !name.starts_with("__builtin_")
                && ![" ", "*"].iter().any(|it| self.earlier.contains(&format!("{it}{name}(")))
            {
                let parameters = parameters.map(|it| if it.is_empty() { "void".into() } else { it.join(", ") });
                text +=
                    &format!("{};\n", self.declare(&result, &format!("{name}({})", parameters.unwrap_or_default())));
            }
        }
        text
    }
}

/// The header of a function of standard C or POSIX.
fn header_of(name: &str, result: &Type) -> Option<&'static str> {
    let starts = |prefixes: &[&str]| prefixes.iter().any(|it| name.starts_with(it));
    Some(match (name, libc::effect(name)?) {
        ("strlcpy" | "strlcat" | "reallocarray" | "readdir" | "recv" | "send" | "scanf_s" | "gets", _) => return None,
        _ if starts(&["__", "hton", "ntoh", "longjmp", "siglongjmp"]) => return None,
        ("assert", _) => "assert.h",
        ("read" | "pread" | "write" | "pwrite" | "_exit", _) => "unistd.h",
        ("isnan" | "isinf" | "isfinite" | "lround" | "lrint" | "lrintf", _) => "math.h",
        _ if starts(&["isw", "tow"]) => "wctype.h",
        _ if starts(&["wcs", "getwchar", "fgetwc"]) => "wchar.h",
        _ if starts(&["is", "to"]) => "ctype.h",
        _ if starts(&["str", "stp", "mem", "bzero"]) => "string.h",
        (_, Effect::Prints | Effect::ReturnsInput | Effect::ReadsInto(_) | Effect::Scans(_)) => "stdio.h",
        _ if name.ends_with("printf") || starts(&["feof", "ferror"]) => "stdio.h",
        _ if result.is_float() && name != "atof" => "math.h",
        _ => "stdlib.h",
    })
}
