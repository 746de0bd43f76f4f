//! Puts any bytes through a reader, and through all that works on what it reads. The fuzzer in `fuzz/` and the seeded
//! tests both call this. Bad input is refused as usual; only a fault of plansight's own panics.

use std::fs;
use std::path::Path;
use std::sync::Arc;

use plansight_history::diff;
use plansight_model::source::SourceFile;
use plansight_parser::Project;
use rayon::ThreadPool;
use tempfile::TempDir;

use crate::location::{self, Depth};
use crate::plans::lint::Linter;
use crate::plans::{Catalogue, Layer, PlanFile};
use crate::recognition::{self, Request, Settings};
use crate::{LocateOptions, Recorded, Sources, checking, chunking};

/// What coverage files are taken to be of, as `main.c`.
const PROGRAM: &str =
    "int sign(int n) {\n int r = 0;\n if (n < 0)\n  r = -1;\n else if (n > 0) r =\n  1;\n return r;\n}\n";

/// A plan file is laid over so many built-in plans, which gives it something to extend and use, and keeps lint quick.
const FARTHER_PLANS: usize = 3;

pub struct Readers {
    catalogue: Catalogue,
    pool: ThreadPool,
    scratch: TempDir,
}

impl Readers {
    pub fn new() -> anyhow::Result<Self> {
        let pool = crate::deep_pool().num_threads(1).build()?;
        Ok(Self { catalogue: pool.install(|| Catalogue::load(true, &[]))?, pool, scratch: TempDir::new()? })
    }

    /// Reads C both ways, and then recognises, checks or chunks it, by its length. Says whether it has a function.
    pub fn c_text(&self, bytes: &[u8]) -> bool {
        let file = Arc::new(SourceFile::new("main.c", bytes));
        self.pool.install(|| {
            let project = Project::isolated(file.clone());
            let all = project.definitions(0);
            let chosen: Vec<_> = all.iter().collect();
            let crashed = match bytes.len() % 4 {
                0 => recognise(&file, &self.catalogue).crashed,
                1 => chunking::chunk(&project, &self.catalogue.library, &chosen).crashed,
                _ => checking::check(&project, &self.catalogue, &chosen, || ()).crashed,
            };
            assert!(crashed.is_empty(), "{crashed:?}");
            !project.unit(&file).functions.is_empty()
        })
    }

    /// Compiles a plan file in the place of a built-in one, lints it, and recognises its functions with it. Says whether
    /// it compiled.
    pub fn plan_file(&self, bytes: &[u8]) -> bool {
        let farther = Catalogue::of(self.catalogue.entries[..FARTHER_PLANS].to_vec());
        let file = PlanFile::named(farther.entries[0].name(), Path::new("it.plan.c"), bytes);
        self.pool.install(|| {
            let catalogue = farther.with(Layer::Project, file.clone());
            let entry = catalogue.own_file(&file.name, Layer::Project).expect("it was just added");
            let problems = Linter::new(&catalogue).lint(entry).problems;
            assert!(problems.iter().all(|it| !it.message.contains("a fault in plansight itself")), "{problems:?}");
            let is_compiled = entry.breakage().is_none();
            if is_compiled {
                let crashed = recognise(&file.source, &catalogue).crashed;
                assert!(crashed.is_empty(), "{crashed:?}");
            }
            is_compiled
        })
    }

    /// Locates by a file as a failing test's coverage, and as spectra. Says whether either gave a ranking.
    pub fn coverage_file(&self, bytes: &[u8]) -> bool {
        let path = self.scratch.path().join(if bytes.starts_with(b"\x1f\x8b") { "it.gz" } else { "it" });
        fs::write(&path, bytes).expect("the scratch folder takes a file");
        let sources = Sources { files: vec![Arc::new(SourceFile::new("main.c", PROGRAM))], skipped: Vec::new() };
        let is_ranked = |recorded| {
            let options = LocateOptions { recorded: Some(recorded), ..LocateOptions::default() };
            let catalogue = || Ok(&self.catalogue);
            let located = location::locate(&sources, options, Depth::Full, catalogue, &Default::default(), &());
            located.and_then(|it| it.saved().and(it.location())).is_ok()
        };
        self.pool.install(|| {
            is_ranked(Recorded { failing: vec![path.clone()], ..Recorded::default() })
                | is_ranked(Recorded { spectra: vec![path.clone()], ..Recorded::default() })
        })
    }

    /// Says whether a unified diff changes a line.
    pub fn diff(&self, bytes: &[u8]) -> bool {
        let changes = diff::read(bytes).into_iter().flatten().flat_map(|file| file.changes);
        changes.map(|it| it.old_lines().len() + it.new_lines().len()).sum::<usize>() > 0
    }
}

fn recognise(file: &Arc<SourceFile>, catalogue: &Catalogue) -> recognition::Recognition {
    let project = Project::isolated(file.clone());
    let all = project.definitions(0);
    let settings = Settings { explain: true, ..Settings::default() };
    let request = Request { settings, trace: true, every_step: true, sought: catalogue.library.plans.indices().next() };
    recognition::recognise(&project, &catalogue.library, &all, &Vec::from_iter(0..all.len()), request, || ())
}
