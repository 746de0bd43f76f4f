//! The interpreter does what the C compiler does, and says so where C leaves behaviour undefined.

mod programs;

use std::process::Command;
use std::sync::Arc;

use plansight_analysis::normalise::normalise;
use plansight_interpreter::run::{Fault, Machine, Program, Value};
use plansight_model::normal::Function;
use plansight_model::source::SourceFile;
use plansight_parser::Project;
use programs::{PRELUDE, Writer};

use crate::support::{Run, Sandbox};

/// The normal form of each function in some C.
pub fn functions(code: &str) -> Vec<Function> {
    let project = Project::isolated(Arc::new(SourceFile::new("test.c", code)));
    project.definitions(0).iter().map(|definition| normalise(&project.parse(definition).unwrap())).collect()
}

/// Calls a function, and gives what it returns and what it prints.
fn call(function: &Function, arguments: &[i64], input: &str) -> Result<(Option<Value>, String), Fault> {
    let (program, mut machine) = (Program::of_function(function), Machine::default());
    machine.reset(&program, 200_000);
    machine.streams.input.extend(input.bytes());
    function.parameters.iter().zip(arguments).for_each(|(&var, &n)| machine.set(&program, var, Value::integer(n)));
    let returned = machine.run(&program).map_err(|halt| halt.fault)?;
    Ok((returned, String::from_utf8(machine.streams.output).unwrap()))
}

fn run(body: &str, input: &str) -> Result<String, Fault> {
    let code = format!("struct node {{ int key; struct node *next; }};\nint f(int n) {{ {body} }}");
    call(&functions(&code)[0], &[3], input).map(|(_, printed)| printed)
}

#[test]
fn agrees_with_the_compiler_on_generated_programs() {
    const ARGUMENTS: [[i64; 2]; 3] = [[0, 1], [5, 4_000_000_000], [-77, 12345]];
    let sources: Vec<_> = (0..120).map(|seed| Writer::function(&format!("f{seed}"), seed)).collect();
    let calls = (0..sources.len()).flat_map(|n| ARGUMENTS.map(|[a, b]| format!("printf(\"%ld;\", f{n}({a}, {b}));\n")));
    let code = format!("{PRELUDE}{}int main(void) {{ {} }}", sources.concat(), calls.collect::<String>());

    let sandbox = Sandbox::with("all.c", &code);
    let flags = ["-w", "-fwrapv", "-fsigned-char", "-ffp-contract=off", "all.c", "-o", "all"];
    Run::of(Command::new("cc").args(flags).current_dir(sandbox.folder())).text();
    let compiled = Run::of(&mut Command::new(sandbox.folder().join("all"))).text();

    let mut expected = compiled.split_terminator(';');
    for (function, source) in functions(&code)[1..].iter().zip(&sources) {
        for arguments in ARGUMENTS {
            let interpreted = call(function, &arguments, "").map(|outcome| match outcome {
                (Some(Value::Int(digest, _)), printed) => format!("{printed}{digest}"),
                other => format!("{other:?}"),
            });
            assert_eq!(interpreted.as_deref(), Ok(expected.next().unwrap()), "{arguments:?} to\n{source}\n{function}");
        }
    }
    assert_eq!(expected.next(), None);
}

#[test]
fn names_each_fault() {
    for (body, fault) in [
        ("int a[3]; a[n] = 1;", Fault::OutOfBounds),
        ("int a[3] = {0}; return a[2 - n];", Fault::OutOfBounds),
        ("int *p = malloc(n * sizeof *p); p[2] = 1; p[3] = 1;", Fault::OutOfBounds),
        ("char s[3] = \"abc\"; return strlen(s);", Fault::OutOfBounds),
        ("struct node *p = calloc(1, sizeof *p); return p->next->key;", Fault::NullPointer),
        ("struct node *p = calloc(1, sizeof *p); free(p); return p->key;", Fault::UseAfterFree),
        ("char *p = malloc(1); free(p); free(p);", Fault::UseAfterFree),
        ("int sum, copy = sum + 1; if (copy) return 1;", Fault::Uninitialised),
        ("struct node *p = malloc(sizeof *p); while (p->next) p = p->next;", Fault::Uninitialised),
        ("return 1 / (n - 3);", Fault::DivisionByZero),
        ("while (n) n |= 1;", Fault::OutOfFuel),
        ("return f(n) - f(n);", Fault::OutOfFuel),
        ("assert(n < 0);", Fault::Exited),
        ("if (elsewhere(n)) return 1;", Fault::Unknowable),
        ("int word = 1; return *(char *)&word;", Fault::Unsupported),
    ] {
        assert_eq!(run(body, ""), Err(fault), "{body}");
    }
}

#[test]
fn what_nothing_depends_on_is_no_fault() {
    let body =
        "int unset, copy = unset, far = elsewhere(n); static char huge[1 << 30]; report(far + 1); puts(\"done\");";
    assert_eq!(run(body, "").unwrap(), "done\n");
}

#[test]
fn reads_input_as_the_library_does() {
    let body = "int x; double y; char word[8], c;
        while (scanf(\"%d,%lf %3s%c\", &x, &y, word, &c) == 4) printf(\"%+d %.1f %s %c|\", x, y, word, c);
        printf(\"%d %d\", getchar(), scanf(\"%d\", &x));";
    assert_eq!(run(body, " 12,2.5 abcd\n-3,1e2 x ?").unwrap(), "+12 2.5 abc d|-3 100.0 x  |63 -1");
}

#[test]
fn runs_part_of_a_function_and_traces_its_memory() {
    let function = &functions("void f(int *a) { elsewhere(); a[0] = a[2]; a[1] = 9; }")[0];
    let (program, mut machine) = (Program::of_statements(function, &[function.body[1]]), Machine::default());
    machine.reset(&program, 10);
    let array = machine.memory.array([1, 2, 3].map(Value::int), 4);
    machine.set(&program, function.parameters[0], Value::Pointer(array.at(0)));
    machine.memory.trace = Some(Vec::new());
    machine.run(&program).unwrap();

    let trace: Vec<_> = machine.memory.trace.iter().flatten().map(|it| (it.address.index, it.writes)).collect();
    assert_eq!(trace, [(2, false), (0, true)]);
    assert_eq!([0, 1].map(|index| machine.memory.peek(array.at(index)).unwrap()), [3, 2].map(Value::int));
}
