//! Past each limit of `docs/limits.md` a command refuses and says why, and below it the work stays in bounds.

use std::fs::File;
use std::os::unix::fs::symlink;
use std::process::Command;

use crate::locate::add_tests;
use crate::support::{Run, Sandbox};

const SUM: &str = "int last(int *v, int n) {\n int s = 0;\n for (int i = 0; i < n; i++) s += v[i];\n return s;\n}\n";

/// Runs with 2 GB of memory, besides the room for three stacks, and a minute of the processor. Work that grows by the
/// square of these inputs would take many times either.
fn capped(sandbox: &Sandbox, command: &str) -> Run {
    let own = sandbox.command(&[""; 0]);
    let mut shell = Command::new("sh");
    shell.args(["-c", &format!("ulimit -v 2800000 && ulimit -t 60 && timeout 600 \"$0\" --threads 1 {command}")]);
    // The allocator would reserve a gigabyte ahead, which counts.
    shell.env("MIMALLOC_ARENA_RESERVE", "64M");
    shell.envs(own.get_envs().filter_map(|(name, value)| Some((name, value?))));
    Run::of(shell.arg(own.get_program()).current_dir(sandbox.folder()))
}

fn shell(sandbox: &Sandbox, script: &str) {
    Run::of(Command::new("sh").args(["-ec", script]).current_dir(sandbox.folder())).text();
}

fn numbered(count: usize, piece: impl Fn(usize) -> String) -> String {
    (0..count).map(piece).collect()
}

fn function(body: &str) -> String {
    format!("int f(int *v, int n, int a) {{\n int s = 0;\n{body}\n return s;\n}}\n")
}

/// Recognises a monster, which must spare the function after it. Gives the warnings.
fn beside_a_sum(monster: &str) -> String {
    let run = capped(&Sandbox::with("a.c", format!("{monster}{SUM}")), "recognize a.c --format json");
    let last = run.json()["functions"].as_array().unwrap().last().cloned().unwrap();
    assert_eq!((run.status, last["name"].as_str(), last["plans"][0]["plan"].as_str()), (0, Some("last"), Some("sum")));
    run.stderr
}

/// Each reader of a file: the file, a command that reads it, and its limit.
const READERS: [(&str, &str, &str); 11] = [
    ("it.c", "recognize it.c", "32 MiB"),
    ("it.c", "chunks it.c", "32 MiB"),
    ("it.plan.c", "plans lint it.plan.c", "1 MiB"),
    ("tests/a.in", "locate main.c --tests tests", "256 MiB"),
    ("tests/a.out", "locate main.c --tests tests", "256 MiB"),
    ("it.info", "locate main.c --failing it.info", "256 MiB"),
    ("it.csv", "locate main.c --spectra it.csv", "256 MiB"),
    ("it.diff", "repair --rate it.diff", "32 MiB"),
    ("it.json", "recognize --merge it.json", "1024 MiB"),
    ("commands", "locate --commands commands", "32 MiB"),
    ("it.tar", "plans import it.tar", "256 MiB"),
];

/// What a command says of its file, once `make` has put something in its place.
fn refusal(path: &str, command: &str, make: impl Fn(&Sandbox)) -> String {
    let sandbox = Sandbox::with("main.c", "int main(void) { return 0; }\n");
    add_tests(sandbox.write("Makefile", "main: main.c\n").write(".gitignore", "commands\n"), &[("a", "", "")]);
    shell(&sandbox, &format!("rm -f {path}"));
    make(&sandbox);
    let run = capped(&sandbox, command);
    let said = format!("{}{}", run.stdout, run.stderr);
    assert!([1, 2].contains(&run.status) && said.contains(path), "{command}: {run:#?}");
    said
}

#[test]
fn a_file_that_is_too_large_is_not_read() {
    for (path, command, limit) in READERS {
        let said = refusal(path, command, |it| File::create(it.folder().join(path)).unwrap().set_len(5 << 30).unwrap());
        assert!(said.contains(&format!("larger than the limit of {limit}")), "{command}: {said}");
    }
}

#[test]
fn a_pipe_or_a_device_is_not_waited_for() {
    for (path, command, _) in READERS {
        let pipe = refusal(path, command, |it| shell(it, &format!("mkfifo {path}")));
        let device = refusal(path, command, |it| symlink("/dev/zero", it.folder().join(path)).unwrap());
        assert!([&pipe, &device].iter().all(|it| it.contains("a pipe or a device")), "{command}: {pipe}{device}");
    }
}

#[test]
fn settings_have_a_limit() {
    let sandbox = Sandbox::with("plansight.toml", "\n".repeat(2 << 20));
    capped(&sandbox, "recognize .").fails_with("plansight.toml: larger than the limit of 1 MiB");
}

#[test]
fn an_include_cycle_through_links_ends() {
    let sandbox = Sandbox::with("a.h", "#include \"one/a.h\"\n#include \"two/a.h\"\n");
    shell(sandbox.write("a.c", format!("#include \"a.h\"\n{SUM}")), "ln -s . one; ln -s . two");
    assert!(capped(&sandbox, "recognize a.c").text().contains("[sum]"));
}

#[test]
fn a_stream_is_read_up_to_the_limit() {
    let sandbox = Sandbox::with("a.c", SUM);
    assert!(capped(&sandbox, "recognize /dev/stdin <a.c").text().contains("sum"));
    capped(&sandbox, "recognize /dev/stdin </dev/zero").fails_with("larger than the limit of 32 MiB");
    capped(&sandbox, "repair --rate - </dev/zero").fails_with("larger than the limit of 32 MiB");
}

#[test]
fn coverage_is_not_unpacked_beyond_the_limit() {
    let sandbox = Sandbox::with("a.c", SUM);
    shell(&sandbox, "head -c 8000000 /dev/zero | gzip >one; for _ in $(seq 500); do cat one; done >it.gz");
    capped(&sandbox, "locate a.c --failing it.gz").fails_with("it.gz: larger than the limit of 256 MiB");
}

#[test]
fn a_huge_line_number_costs_nothing() {
    let sandbox = Sandbox::with("a.c", SUM);
    sandbox.write("far.info", "SF:a.c\nDA:3,1\nDA:4000000000,1\nDA:4294967295,1\n");
    assert!(capped(&sandbox, "locate a.c --failing far.info").text().contains("a.c:3"));
    sandbox.write("beyond.info", "SF:a.c\nDA:4294967296,1\n");
    capped(&sandbox, "locate a.c --failing beyond.info").fails_with("beyond.info: line 2 is no count");
    capped(&sandbox, "siblings a.c:4000000000").fails_with("a.c has no line 4000000000");
}

#[test]
fn recorded_tests_are_counted() {
    let tests = numbered(1_000_001, |test| format!("TN:{test}\nDA:3,1\n"));
    let sandbox = Sandbox::with("a.c", SUM);
    capped(sandbox.write("it", format!("SF:a.c\n{tests}")), "locate a.c --failing it")
        .fails_with("more tests than the limit of 1000000");
}

#[test]
fn a_plan_file_has_limits_of_its_own() {
    let lint = |header: &str, more: &str| {
        let plan =
            format!("/*---\nsummary = 'A.'\nfamily = 'a'\n{header}\n---*/\n{}{more}", SUM.replace("last", "plan"));
        capped(&Sandbox::with("a.plan.c", plan), "plans lint --no-built-in a.plan.c").stdout
    };
    let variants = numbered(200, |number| format!("void variant_{number}(void) {{}}\n"));
    assert!(lint("", &variants).contains("a.plan.c:210: more functions than the limit of 200"));
    assert!(lint(&format!("requires = ['n > 1{}']", "+1".repeat(400_000)), "").contains("is not a condition"));
    assert!(lint(&format!("uses = {}", "[".repeat(400_000)), "").contains("in the header"));
}

#[test]
fn a_function_that_is_too_large_is_left_out() {
    let tokens = "it has more tokens than the limit of a million";
    assert!(beside_a_sum(&function(&"s++;".repeat(400_000))).contains(tokens));
    let expanded = format!("#define STEPS {}\n{}", "s++;".repeat(20), function(&"STEPS;".repeat(50_000)));
    // It is still read with the macro left as it stands.
    assert_eq!(beside_a_sum(&expanded), "");
    let branches = numbered(40_000, |number| format!("int x{number}; if (a) s++;\n"));
    assert!(beside_a_sum(&function(&branches)).contains("more variables times branches than the limit"));
}

#[test]
fn declarations_of_any_size_take_bounded_memory() {
    let table = format!("int table[] = {{{}}};\n", "1,".repeat(15_000_000));
    assert_eq!(beside_a_sum(&format!("{table}{}", function("s = table[a];"))), "");
    assert_eq!(beside_a_sum(&format!("{};\n", "*".repeat(30_000_000))), "");
}

#[test]
fn deep_nesting_and_macro_bombs_spare_the_rest() {
    let doubling = numbered(60, |number| format!("#define A{} A{number} + A{number}\n", number + 1));
    let pasting = "#define JOIN(x, y) x##y\n#define TWICE(x) JOIN(x, x)\n";
    for monster in [
        function(&format!("s = {}a{};", "(".repeat(100_000), ")".repeat(100_000))),
        function(&format!("{} s++;", "if (a) s--; else ".repeat(20_000))),
        format!("{doubling}#if A60\n#endif\n{}", function("s = A60;")),
        format!("{pasting}{}", function(&format!("s = {}a{};", "TWICE(".repeat(60), ")".repeat(60)))),
        "#include \"a.c\"\n".repeat(1000),
    ] {
        beside_a_sum(&monster);
    }
}

#[test]
fn long_functions_take_no_work_by_the_square() {
    let cases = numbered(20_000, |number| format!("case {number}: s += v[{number}];\n"));
    assert_eq!(beside_a_sum(&function(&format!("switch (a) {{\n{cases}}}"))), "");
    let variables = numbered(6000, |number| format!("int x{number} = a;\n"));
    let labels = numbered(6000, |number| format!("l{number}: if (v[{number}]) goto l{};\n", number * 7919 % 6000));
    assert_eq!(beside_a_sum(&function(&format!("{variables}{labels}"))), "");

    let parameters = numbered(40_000, |number| format!(", int p{number}"));
    let sandbox = Sandbox::with("a.c", format!("int f(int a{parameters}) {{ return a; }}\n"));
    assert_eq!(capped(&sandbox, "check a.c").status, 0);
}

#[test]
fn check_still_reads_the_loops_that_it_does_not_run() {
    let loops = "while (g());\n".repeat(1000);
    let text =
        format!("int f(int *v, int a) {{\n{loops}int s = 0; for (int i = 0; i < a; i--) s += v[i]; return s; }}");
    assert!(capped(&Sandbox::with("a.c", text), "check a.c").stdout.contains("The counter moves away from its bound"));
}

#[test]
fn locate_takes_no_work_by_the_square_of_a_table_or_of_a_macro_s_definitions() {
    let again =
        numbered(20_000, |number| format!("#undef A\n#define A {number}\nint f{number}(void) {{ return A; }}\n"));
    let table = function(&format!("int table[] = {{\n{}}};", "1,\n".repeat(100_000)));
    let sandbox = Sandbox::with("a.c", format!("{table}{again}"));
    let report = capped(sandbox.write("it", "SF:a.c\nDA:3,1\n"), "locate a.c --failing it").text();
    assert!(report.contains("a.c:3") && report.lines().count() < 100, "{report}");
}
