//! The copy of a project, and the steps that build it.

mod commands;
mod plain;

use std::collections::BTreeMap;
use std::env;
use std::ffi::OsString;
use std::fs::{self, File};
use std::hash::BuildHasher;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};
use std::sync::{Mutex, MutexGuard, OnceLock, PoisonError};
use std::time::Duration;

use plansight_model::source::without_mark;
use plansight_model::testing::Ending;
use plansight_runner::{MustStop, NEVER, Yard, record, share_out};
use regex::bytes::RegexBuilder;
use rustc_hash::{FxBuildHasher, FxHashMap};

pub(crate) use commands::printed;

use crate::backup::Backup;
use crate::state::{self, State};
use crate::system::{BUILD, System};
use crate::verdicts::Suspicion;
use crate::{Bench, Error, Job, Outcome, ProjectSetup, Result, compilers, is_source, jobs, project_files};

/// A build is taken to need at least this where the time that went on tests that hang has been taken off.
const LEAST_PACE: Duration = Duration::from_secs(1);
/// What can change the way in which a project is configured.
const VARIABLES: [&str; 7] = ["PATH", "CC", "CXX", "CFLAGS", "CXXFLAGS", "CPPFLAGS", "LDFLAGS"];

/// Other text for a file of the project.
pub struct Text {
    /// From the root.
    pub path: PathBuf,
    pub bytes: Vec<u8>,
    pub is_test_code: bool,
    pub has_watches: bool,
}

pub struct Workshop {
    yard: Yard,
    setup: ProjectSetup,
    root: PathBuf,
    copy: PathBuf,
    files: Vec<PathBuf>,
    system: System,
    key: u64,
    variables: Vec<(OsString, OsString)>,
    state: Mutex<State>,
    benches: AtomicUsize,
    is_sanitized: AtomicBool,
    /// A part of the build has been killed.
    is_torn: AtomicBool,
    /// The time that builds have waited for tests that hang.
    waited: Mutex<Duration>,
    /// What a test that a build runs may take, once it is known to be less than the user allows.
    time_of_a_test: OnceLock<Duration>,
    /// The copy as it was before it was first changed for this run.
    backup: OnceLock<Option<Backup>>,
    pub(crate) suspicion: Suspicion,
    pub(crate) test_names: FxHashMap<u32, String>,
    /// There is one where the copy is kept.
    lock: Option<File>,
}

impl Workshop {
    pub fn open(setup: &ProjectSetup) -> Result<Self> {
        let root = setup.root.canonicalize().map_err(Error::file("read", &setup.root))?;
        let files = project_files(&root)?;
        let system = System::of(setup, &files)?;
        let (kept, lock) = setup.cache.as_ref().and_then(|cache| state::folder(cache, &root).ok()).unzip();
        let yard = Yard::new(kept.as_deref(), !setup.unconfined)?;
        let folder = yard.folder();
        // Some projects know their own folder's name.
        let copy = folder.join("copy").join(root.file_name().unwrap_or("project".as_ref()));

        let header = record::header(setup.steps);
        let key = FxBuildHasher.hash_one((
            format!("{system:?}"),
            &setup.configure,
            VARIABLES.map(env::var_os),
            &header,
            record::WATCH_HEADER,
        ));
        let state = State::take(folder).filter(|state| state.key == key && state.manifest.has_just(&files));
        if state.is_none() {
            let _ = fs::remove_dir_all(folder.join("copy"));
            fs::create_dir_all(&copy).map_err(Error::file("create", &copy))?;
            fs::write(folder.join("runtime.h"), header)?;
            fs::write(folder.join("watch.h"), record::WATCH_HEADER)?;
        }
        let mut variables = compilers::wrap(&folder.join("compilers"), &folder.join("errors"))?;
        // One test that fails must not keep make from the others.
        variables.push(("MAKEFLAGS".into(), "k".into()));
        // What a script says of one run must be out before the next.
        variables.push(("PYTHONUNBUFFERED".into(), "1".into()));
        let pattern = |it: &String| RegexBuilder::new(it).unicode(false).multi_line(true).build();
        Ok(Self {
            suspicion: Suspicion(setup.failure.as_ref().map(pattern).transpose()?),
            setup: setup.clone(),
            state: Mutex::new(state.unwrap_or_default()),
            benches: AtomicUsize::new(0),
            is_sanitized: AtomicBool::new(false),
            is_torn: AtomicBool::new(false),
            waited: Mutex::default(),
            time_of_a_test: OnceLock::new(),
            backup: OnceLock::new(),
            test_names: [(record::RUN, "run".into())].into_iter().collect(),
            lock,
            yard,
            root,
            copy,
            files,
            system,
            key,
            variables,
        })
    }

    /// The paths from the root of all that is copied.
    pub fn files(&self) -> &[PathBuf] {
        &self.files
    }

    /// The number for a test function of a file, which is the same on every run.
    pub fn number_test(&mut self, file: &Path, name: &str) -> u32 {
        let number = (FxBuildHasher.hash_one((file, name)) as u32).max(record::RUN + 1);
        self.test_names.insert(number, name.into());
        number
    }

    /// The first of so many counters for a file. It stays the same while the file grows a little, so that no other
    /// file's text depends on this one's.
    pub fn first_counter(&self, path: &Path, count: usize) -> usize {
        self.state().first_counter(path, count)
    }

    /// How many have been given out.
    pub fn counters(&self) -> usize {
        self.state().counters()
    }

    /// How long a first build and run of the tests takes, without those that never end. `built` is what this build took.
    pub fn pace<'a>(&self, built: Duration, outcomes: impl Iterator<Item = &'a Outcome> + Clone) -> Duration {
        let side_by_side = |is_wanted: fn(&Outcome) -> bool| {
            let times = outcomes.clone().filter(|it| is_wanted(it)).map(|it| it.time);
            let shared = times.clone().sum::<Duration>() / rayon::current_num_threads() as u32;
            times.fold(shared, Duration::max)
        };
        let mut lost = *self.waited.lock().unwrap_or_else(PoisonError::into_inner);
        // Here the jobs are programs that the build ran, and it let them spin until their steps ran out.
        if self.system.command().is_some() && self.setup.commands.is_none() {
            lost += side_by_side(|it| matches!(it.stop(), Some(Ending::OutOfSteps(_))));
        }
        let built = built.saturating_sub(lost).max(built.min(LEAST_PACE));
        *self.state().pace.get_or_insert(built + side_by_side(Outcome::ends))
    }

    /// From now on a test that a build runs is killed after so long.
    pub fn hurry(&self, time: Duration) {
        self.time_of_a_test.get_or_init(|| time.min(self.setup.time));
    }

    /// From now on a job fails if it prints what frameworks print of a failure. Says whether that is new.
    pub fn suspect_output(&mut self) -> bool {
        let is_new = self.suspicion.0.is_none();
        self.suspicion.0 = self.suspicion.0.take().or(Suspicion::of_plain_words().0);
        is_new
    }

    /// Makes the whole copy as the project is, but for these texts.
    pub fn lay_out(&self, texts: &[Text]) -> Result<()> {
        let given: FxHashMap<_, _> = texts.iter().map(|text| (&text.path, text)).collect();
        self.put(self.files.iter().map(|path| (path, given.get(path).copied())))
    }

    /// Changes just these files, for this run: the next finds the copy and its build as they were before.
    pub fn change(&self, texts: &[Text]) -> Result<()> {
        self.back_up();
        self.put(texts.iter().map(|text| (&text.path, Some(text))))
    }

    /// Does some work with all of the project built under the address and undefined-behaviour sanitizers. The next
    /// build is without them.
    pub fn with_sanitizers<T>(&self, must_stop: MustStop, work: impl FnOnce() -> Result<T>) -> Result<T> {
        self.back_up();
        self.touch(|_| true)?;
        self.is_sanitized.store(true, Ordering::Relaxed);
        let result = self.build(must_stop).and_then(|_| work());
        self.is_sanitized.store(false, Ordering::Relaxed);
        self.touch(|_| true).and(result)
    }

    fn back_up(&self) {
        let backup = || Backup::of(&self.copy, self.yard.scratch().join("backup"), self.state().manifest.clone()).ok();
        self.backup.get_or_init(|| self.lock.as_ref().and_then(|_| backup()));
    }

    fn put<'a>(&self, files: impl Iterator<Item = (&'a PathBuf, Option<&'a Text>)>) -> Result<()> {
        let mut is_stale = false;
        for (path, text) in files {
            let include = |name| format!("#include \"{}\"\n", self.yard.folder().join(name).display());
            let text = text.map(|Text { bytes, is_test_code, has_watches, .. }| {
                let test_code = if *is_test_code { "#define PLANSIGHT_TEST_CODE\n" } else { "" };
                let watch = if *has_watches { include("watch.h") } else { String::new() };
                let head = format!("{test_code}{}{watch}#line 1\n", include("runtime.h"));
                [head.as_bytes(), without_mark(bytes)].concat()
            });
            let has_changed = self.state().manifest.put([&self.root, &self.copy], path, text.as_deref())?;
            is_stale |= has_changed && path.extension().is_some_and(|it| it == "h");
        }
        // A Makefile that is written by hand seldom knows which files include a header.
        if is_stale && matches!(self.system, System::Command(_)) {
            self.touch(|_| true)?;
        }
        Ok(())
    }

    /// Builds what has changed. Where a compiler turns down a text that was given, the error is the runner's `Compile`,
    /// and its messages name files by their paths from the root. A system that lists no tests runs them too, and then
    /// this gives how its command failed, if it did.
    pub fn build(&self, must_stop: MustStop) -> Result<Option<Error>> {
        let errors = self.yard.folder().join("errors");
        if self.state().key == 0 {
            self.system
                .configuring(&self.copy, &self.setup.configure)
                .iter()
                .try_for_each(|it| self.step(it, must_stop).map(drop))?;
            self.state().key = self.key;
        }
        fs::write(&errors, "")?;
        fs::write(self.guests(), "")?;
        let steps = self.system.building(rayon::current_num_threads());
        let results: Vec<_> = steps.iter().map(|it| self.step(it, must_stop)).collect();
        let Some(error) = results.into_iter().find_map(Result::err) else { return Ok(None) };
        let messages = self.shortened(&String::from_utf8_lossy(&fs::read(errors)?));
        let messages = compilers::with_paths_among(&self.files, &messages);
        match error {
            Error::Step { .. } if !messages.is_empty() => Err(plansight_runner::Error::Compile(messages).into()),
            Error::Step { .. } if self.system.command().is_some() => Ok(Some(error)),
            error => Err(error),
        }
    }

    /// A Makefile may run a test only as it builds it, so where fewer start than last time, all are built again.
    pub fn build_and_test(&self) -> Result<Option<Error>> {
        let started = || record::guests(&self.guests()).map(|guests| guests.len());
        let mut failure = self.build(NEVER)?;
        if started()? < self.state().started {
            let role = self.setup.roles()?;
            self.touch(|path| role(path).1)?;
            failure = self.build(NEVER)?;
        }
        self.state().started = started()?;
        Ok(failure)
    }

    /// Makes some sources look new.
    fn touch(&self, is_wanted: impl Fn(&Path) -> bool) -> Result<()> {
        let mut sources = self.files.iter().filter(|path| is_source(path) && is_wanted(path));
        Ok(sources.try_for_each(|path| self.state().manifest.touch(&self.copy, path))?)
    }

    /// For a system that lists none, they are the processes with test code that the last build started.
    pub fn jobs(&self) -> Result<Vec<Job>> {
        let build = self.copy.join(BUILD);
        match (&self.setup.commands, &self.system) {
            (Some(path), _) => jobs::of_lines(path, &self.copy),
            (_, System::CMake(_)) => jobs::of_ctest(
                self.step(&["ctest", "--test-dir", BUILD, "--show-only=json-v1"].map(String::from), NEVER)?.as_bytes(),
                &build,
            ),
            (_, System::Meson) => {
                jobs::of_meson(&fs::read(build.join("meson-info/intro-tests.json"))?, &self.meson_dry_run()?, &build)
            }
            _ => {
                let mut names = BTreeMap::new();
                let numbered = record::guests(&self.guests())?.into_iter().map(Job::of_guest).map(|mut job| {
                    let times = names.entry(job.name.clone()).and_modify(|times| *times += 1).or_insert(1);
                    job.name.extend((*times > 1).then(|| format!(" #{times}")));
                    job
                });
                Ok(numbered.collect())
            }
        }
    }

    /// Meson's list does not say which tests should fail. Its log does, once `true` has been run in the place of each.
    fn meson_dry_run(&self) -> Result<String> {
        let mut scripts = self.files.iter().filter(|path| path.ends_with("meson.build"));
        if !scripts.any(|path| fs::read_to_string(self.root.join(path)).is_ok_and(|it| it.contains("should_fail"))) {
            return Ok(String::new());
        }
        let _ =
            self.step(&["meson", "test", "-C", BUILD, "--no-rebuild", "--wrapper", "true"].map(String::from), NEVER);
        Ok(fs::read_to_string(self.copy.join(BUILD).join("meson-logs/testlog-true.json"))?)
    }

    /// Where the jobs are no more than the processes that a command starts, they may not stand for it. These are the
    /// jobs to use then: the tests that automake has run, or else the command itself.
    pub fn other_jobs(&self) -> Option<Vec<Job>> {
        let command = self.system.command().filter(|_| self.setup.commands.is_none())?;
        let listed = Some(jobs::of_automake(&self.copy)).filter(|jobs| !jobs.is_empty());
        listed.or_else(|| Some(vec![Job::new(command.join(" "), command, &self.copy)]))
    }

    /// Does `work` for each item, on all cores, and returns the results in order. Each core works with what `start`
    /// makes of its bench.
    pub fn each<'a, I: Sync, S, T: Send>(
        &'a self,
        items: &[I],
        start: impl Fn(Bench<'a>) -> S + Sync,
        work: impl Fn(&mut S, &I) -> Result<T> + Sync,
    ) -> Result<Vec<T>> {
        share_out(items, |_| self.bench().map(&start), work)
    }

    fn bench(&self) -> Result<Bench<'_>> {
        Bench::new(self, self.yard.scratch().join(format!("bench-{}", self.benches.fetch_add(1, Ordering::Relaxed))))
    }

    fn state(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn guests(&self) -> PathBuf {
        self.yard.scratch().join("guests.record")
    }
}

impl Drop for Workshop {
    fn drop(&mut self) {
        if *self.is_torn.get_mut() || self.yard.has_had_room().is_err() {
            // A file that was cut short would look up to date.
            let _ = fs::remove_dir_all(self.yard.folder().join("copy"));
            return;
        }
        match self.backup.take().flatten().map(|backup| backup.restore(&self.copy)) {
            Some(Ok(manifest)) => self.state().manifest = manifest,
            Some(Err(_)) => return,
            None => {}
        }
        self.state().keep(self.yard.folder());
    }
}
