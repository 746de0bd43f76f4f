//! Programs built and run through the crate's interface. Every guard is tried on files, sockets and processes that the
//! test itself has made.
#![cfg(can_run)]

use std::fs;
use std::net::{TcpListener, UdpSocket};
use std::os::unix::fs::PermissionsExt;
use std::os::unix::net::UnixListener;
use std::path::PathBuf;
use std::process::Command;
use std::time::Duration;

use plansight_model::testing::{Comparison, Ending, Limits, TestFolder, TestSetup, Toolchain};
use plansight_runner::{Error, Janitor, Replacement, Sandbox, probe, read_suite};
use tempfile::TempDir;

const HEADERS: &str = "#include <dirent.h>\n#include <fcntl.h>\n#include <netinet/in.h>\n#include <pthread.h>\n\
    #include <signal.h>\n#include <stdio.h>\n#include <stdlib.h>\n#include <string.h>\n#include <sys/mman.h>\n\
    #include <sys/socket.h>\n#include <sys/stat.h>\n#include <sys/un.h>\n#include <sys/wait.h>\n#include <unistd.h>\n";

const FUEL: u64 = 1000;

struct Bench {
    folder: TempDir,
    setup: TestSetup,
}

#[derive(Debug, PartialEq)]
struct Outcome {
    ending: Ending,
    output: String,
    counts: Vec<u32>,
}

impl Bench {
    fn new() -> Self {
        let folder = TempDir::new().unwrap();
        let setup = TestSetup {
            compiled: vec![folder.path().join("main.c")],
            toolchain: Toolchain { compiler: vec!["cc".into()], flags: vec![], libraries: vec!["-pthread".into()] },
            tests: TestFolder { path: folder.path().join("tests"), ..TestFolder::default() },
            comparison: Comparison::default(),
            limits: Limits::default(),
        };
        let bench = Self { folder, setup };
        bench.write("tests/a.in", "first");
        bench.write("tests/a.out", "secret");
        bench
    }

    fn write(&self, name: &str, text: &str) -> PathBuf {
        let path = self.folder.path().join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(&path, text).unwrap();
        path
    }

    /// Runs every test twice over on one worker, and checks that the first time left no trace on the second.
    fn try_run(&self, code: &str) -> Result<Vec<Outcome>, Error> {
        let text = format!("{HEADERS}{code}").replace("COUNT", &probe::count(1)).replace("BURN", &probe::burn(1));
        let path = self.write("main.c", &text);
        let suite = read_suite(&self.setup.tests)?;
        let sandbox = Sandbox::new(&self.setup)?;
        let executable = sandbox.build_edited(&[Replacement { path: &path, text: text.as_bytes() }], 2)?;
        let mut results = sandbox.each(&executable, &suite, &[()], |worker, ()| {
            let run = |test| {
                let run = worker.run(test, FUEL)?;
                let output = String::from_utf8_lossy(&run.output[..run.output.len().min(200)]).into();
                Ok(Outcome { ending: run.ending, output, counts: run.counts.into() })
            };
            suite.tests.iter().chain(&suite.tests).map(run).collect::<Result<Vec<_>, _>>()
        })?;
        let second = results[0].split_off(suite.tests.len());
        assert_eq!(results[0], second);
        Ok(second)
    }

    fn run_main(&self, body: &str) -> Outcome {
        self.try_run(&format!("int main(int argc, char **argv) {{ {body} }}")).unwrap().remove(0)
    }

    /// What a body of `main` prints, which must end well.
    fn output(&self, body: &str) -> String {
        let outcome = self.run_main(body);
        assert_eq!(outcome.ending, Ending::Exited(0));
        outcome.output
    }
}

#[test]
fn a_test_gets_its_own_input_and_arguments() {
    for (confined, flags) in [(true, ""), (false, ""), (true, "-O2"), (true, "-no-pie")] {
        let mut bench = Bench::new();
        bench.setup.limits.confined = confined;
        bench.setup.toolchain.flags = flags.split_whitespace().map(Into::into).collect();
        bench.write("tests/b.in", "2");
        bench.write("tests/b.args", "'one word' x\n");
        bench.write("tests/b.out", "");
        let code = r#"int main(int argc, char **argv) {
            for (int c; (c = getchar()) != EOF;) COUNT, putchar(c);
            while (*++argv) printf("[%s]", *argv);
            return argc;
        }"#;
        let expected = [
            Outcome { ending: Ending::Exited(1), output: "first".into(), counts: vec![0, 5] },
            Outcome { ending: Ending::Exited(3), output: "2[one word][x]".into(), counts: vec![0, 1] },
        ];
        assert_eq!(bench.try_run(code).unwrap(), expected);
    }
}

#[test]
fn no_memory_carries_over_to_the_next_test() {
    let body = r#"
        static int runs; volatile char deep[1 << 20]; char *heap = malloc(SIZE);
        printf("%d %d %d %d %s", runs++, deep[0], heap[99], rand(), getenv("SEEN") ? "seen" : "new");
        deep[0] = heap[99] = 1; setenv("SEEN", "1", 1);"#;
    // The larger block is a mapping of its own, after which a worker forks.
    for size in ["100", "1 << 24"] {
        let output = Bench::new().output(&body.replace("SIZE", size));
        assert!(output.starts_with("0 0 0 ") && output.ends_with("new"), "{output}");
    }
    assert_eq!(Bench::new().output(r#"static char huge[1 << 24]; printf("%d", huge[77777]++);"#), "0");
}

#[test]
fn addresses_are_the_same_on_every_run() {
    let (bench, body) = (Bench::new(), r#"printf("%p %p", (void *)&argc, malloc(1));"#);
    assert_eq!(bench.output(body), bench.output(body));
}

#[test]
fn constructors_threads_and_children_run_in_every_test() {
    let code = r#"
        __attribute__((constructor)) static void early(void) { COUNT; puts("early"); fflush(stdout); }
        static void *work(void *unused) { COUNT; return unused; }
        int main(void) {
            pthread_t thread; pthread_create(&thread, 0, work, 0); pthread_join(thread, 0);
            if (!fork()) { COUNT; _exit(0); }
            wait(0);
            return system("echo shell");
        }"#;
    let expected = Outcome { ending: Ending::Exited(0), output: "early\nshell\n".into(), counts: vec![0, 3] };
    assert_eq!(Bench::new().try_run(code).unwrap(), [expected]);
}

#[test]
fn counts_outlive_a_crash_and_the_end_of_fuel() {
    let bench = Bench::new();
    for (body, ending, count) in [
        ("COUNT; *(volatile int *)0 = 1;", Ending::Signalled(11), 1),
        ("COUNT; abort();", Ending::Signalled(6), 1),
        ("for (;;) BURN, COUNT;", Ending::OutOfSteps(FUEL), FUEL as u32),
    ] {
        assert_eq!(bench.run_main(body), Outcome { ending, output: String::new(), counts: vec![0, count] });
    }
}

#[test]
fn a_blocked_test_is_stopped_by_the_clock() {
    let mut bench = Bench::new();
    bench.setup.limits.time = Duration::from_millis(50);
    assert_eq!(bench.run_main("pause();").ending, Ending::OutOfTime(bench.setup.limits.time));
}

#[test]
fn output_memory_files_and_processes_are_capped() {
    let bench = Bench::new();
    assert_eq!(
        bench.run_main("static char block[1 << 16]; for (;;) write(1, block, sizeof block);").ending,
        Ending::WroteTooMuch
    );
    assert_eq!(bench.output(r#"printf("%d", malloc(3ul << 30) == 0);"#), "1");
    let fill = r#"for (int i = 0; i < 100; i++) { char name[9]; sprintf(name, "%d", i); ftruncate(creat(name, 0600), 15 << 20); }"#;
    assert_eq!(bench.run_main(fill).ending, Ending::WroteTooMuch);
    let spawn = r#"int made = 0; for (int i = 0; i < 100; i++) { int child = fork(); if (!child) pause(); made += child > 0; } printf("%d", made);"#;
    assert_eq!(bench.output(spawn), "64");
}

#[test]
fn each_test_finds_the_fixtures_and_nothing_else() {
    for confined in [true, false] {
        let mut bench = Bench::new();
        bench.setup.limits.confined = confined;
        let fixtures = [bench.write("tests/words.txt", "old"), bench.write("tests/data/deep.txt", "old")];
        let body = r#"
            char a[4] = "", b[4] = ""; int entries = 0;
            read(open("words.txt", O_RDONLY), a, 3); read(open("data/deep.txt", O_RDONLY), b, 3);
            for (DIR *here = opendir("."); readdir(here);) entries++;
            printf("%s %s %d %d", a, b, entries - 2, (int)write(open("words.txt", O_WRONLY), "new", 3));
            printf(" %d %d", unlink("data/deep.txt"), mkdir("left", 0));"#;
        assert_eq!(bench.output(body), "old old 2 3 0 0");
        assert_eq!(fixtures.map(|path| fs::read_to_string(path).unwrap()), ["old", "old"]);
    }
}

#[test]
fn temporary_files_work() {
    let body = r#"FILE *file = tmpfile(); fputs("kept", file); rewind(file); putchar(getc(file));"#;
    assert_eq!(Bench::new().output(body), "k");
}

#[test]
fn the_users_files_are_out_of_reach() {
    let bench = Bench::new();
    let private = bench.write("private.txt", "mine");
    fs::set_permissions(&private, fs::Permissions::from_mode(0o644)).unwrap();
    bench.write("tests/data/x", "");
    let (expected, fresh) = (bench.setup.tests.path.join("a.out"), bench.folder.path().join("fresh"));
    let body = format!(
        r#"printf("%d %d ", open("data/../a.out", O_RDONLY), open({expected:?}, O_RDONLY));
           printf("%d %d %d ", open({private:?}, O_RDONLY), creat({fresh:?}, 0600), truncate({private:?}, 0));
           printf("%d %d %d", chmod({private:?}, 0), link({private:?}, "mine"), unlink({private:?}));"#
    );
    assert_eq!(bench.output(&body), ["-1"; 8].join(" "));
    assert_eq!(fs::read_to_string(&private).unwrap(), "mine");
    assert_eq!(private.metadata().unwrap().permissions().mode() & 0o777, 0o644);
}

#[test]
fn the_compiler_cannot_read_expected_outputs_or_private_files() {
    let mut bench = Bench::new();
    let (expected, private) = (bench.setup.tests.path.join("a.out"), bench.write("private.txt", "secret"));
    let is_refused = |bench: &Bench, code: String| {
        let message = bench.try_run(&format!("{code}\nint main(void) {{}}")).unwrap_err().to_string();
        assert!(message.contains("does not compile") && !message.contains("secret"), "{message}");
    };
    is_refused(&bench, format!("#include {private:?}"));
    is_refused(&bench, format!("__asm__({:?});", format!(".incbin {expected:?}")));
    // Not even where the user opens the folder above the tests.
    bench.setup.toolchain.flags = vec!["-I".into(), bench.folder.path().into()];
    is_refused(&bench, "#include <tests/a.out>".into());
    assert!(bench.try_run("int\n#include <private.txt>\n; int main(void) {}").is_ok());
}

#[test]
fn no_socket_can_be_reached() {
    let mut bench = Bench::new();
    let (tcp, udp) = (TcpListener::bind("127.0.0.1:0").unwrap(), UdpSocket::bind("127.0.0.1:0").unwrap());
    let path = bench.folder.path().join("socket");
    let _unix = UnixListener::bind(&path).unwrap();
    let body = format!(
        r#"struct sockaddr_in tcp = {{AF_INET, htons({}), {{htonl(INADDR_LOOPBACK)}}}}, udp = tcp;
           struct sockaddr_un local = {{AF_UNIX, {path:?}}};
           udp.sin_port = htons({});
           printf("%d ", connect(socket(AF_INET, SOCK_STREAM, 0), (void *)&tcp, sizeof tcp));
           printf("%d ", (int)sendto(socket(AF_INET, SOCK_DGRAM, 0), "", 0, 0, (void *)&udp, sizeof udp));
           printf("%d", connect(socket(AF_UNIX, SOCK_STREAM, 0), (void *)&local, sizeof local));"#,
        tcp.local_addr().unwrap().port(),
        udp.local_addr().unwrap().port(),
    );
    assert_eq!(bench.output(&body), "-1 -1 -1");
    bench.setup.limits.confined = false;
    assert_eq!(bench.output(&body), "0 0 0");
}

#[test]
fn only_its_own_processes_can_be_signalled() {
    let mut bystander = Command::new("sleep").arg("60").spawn().unwrap();
    let body = format!(
        r#"int child = fork(); if (!child) pause();
           printf("%d %d %d %d", kill({}, SIGKILL), kill(getppid(), 0), (int)setsid(), kill(child, SIGKILL));"#,
        bystander.id()
    );
    let output = Bench::new().output(&body);
    let survived = bystander.try_wait().unwrap().is_none();
    bystander.kill().and_then(|()| bystander.wait()).unwrap();
    assert!(survived);
    assert_eq!(output, "-1 -1 -1 0");
}

#[test]
fn a_program_may_define_the_librarys_names() {
    let bench = Bench::new();
    let path =
        bench.write("main.c", "int read, close; int wait4(void) { return 7; } int main(void) { return wait4(); }");
    let (sandbox, suite) = (Sandbox::new(&bench.setup).unwrap(), read_suite(&bench.setup.tests).unwrap());
    let executable = sandbox.build(&[&path]).unwrap();
    let endings = sandbox.each(&executable, &suite, &suite.tests, |worker, test| Ok(worker.run(test, 0)?.ending));
    assert_eq!(endings.unwrap(), [Ending::Exited(7)]);
}

#[test]
fn a_janitor_undoes_changes_unless_they_are_kept() {
    for is_kept in [false, true] {
        let folder = TempDir::new().unwrap();
        let (old, new) = (folder.path().join("-old $one"), folder.path().join("new *"));
        fs::write(&old, "before").unwrap();
        let janitor = Janitor::start().unwrap();
        janitor.restore_later(&old).and_then(|()| janitor.remove_later(&new)).unwrap();
        [&old, &new].iter().for_each(|path| fs::write(path, "after").unwrap());
        if is_kept {
            janitor.keep_changes().unwrap();
        }
        drop(janitor);
        assert_eq!(fs::read_to_string(old).unwrap(), if is_kept { "after" } else { "before" });
        assert_eq!(new.exists(), is_kept);
    }
}
