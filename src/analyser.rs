//! Plans, loaded once for a program that has many sets of files to analyse.

use std::path::PathBuf;
use std::sync::Arc;

use plansight_blackboard::{Board, KnowledgeSource};
use plansight_critic::Study;
use plansight_model::plan::Plan;
use plansight_model::source::SourceFile;
use plansight_model::syntax::Definition;
use plansight_parser::Project;
use rayon::ThreadPool;
use rayon::prelude::*;

use crate::plans::{Catalogue, Layer};
use crate::recognition::Recogniser;
use crate::{Check, Recognition, Sources, checking, recognition};

/// A library of plans, with the threads that analyse code by it.
pub struct Analyser {
    catalogue: Catalogue,
    pool: ThreadPool,
}

impl Sources {
    /// One file that need not be on disk. Its path says where its includes are looked for.
    pub fn of_text(path: impl Into<PathBuf>, text: impl Into<Vec<u8>>) -> Self {
        Self { files: vec![Arc::new(SourceFile::new(path, text))], ..Self::default() }
    }
}

impl Analyser {
    /// With the built-in plans, the user's, and those of the project in the working folder.
    pub fn new() -> anyhow::Result<Self> {
        Self::with_libraries(&[])
    }

    /// With the plan files in these folders too. It is an error if one of the files gives no plan.
    pub fn with_libraries(folders: &[PathBuf]) -> anyhow::Result<Self> {
        let pool = crate::deep_pool().build()?;
        let catalogue = pool.install(|| Catalogue::load(true, folders))?;
        let mut named = catalogue.entries.iter().filter(|it| matches!(it.layer, Layer::Named(_)));
        match named.find_map(|it| catalogue.problems_in(it).pop()) {
            Some(problem) => anyhow::bail!("{problem}"),
            None => Ok(Self { catalogue, pool }),
        }
    }

    /// The plan of this name.
    pub fn plan(&self, name: &str) -> Option<&Plan> {
        let library = &self.catalogue.library;
        library.find(name).map(|id| &library.plans[id])
    }

    /// As [`recognize`](crate::recognize), for all functions or for those of one name.
    pub fn recognize(&self, sources: &Sources, function: Option<&str>) -> Recognition {
        self.on_functions(sources, function, |project, all, chosen| {
            recognition::recognise(project, &self.catalogue.library, all, chosen, Default::default(), || ())
        })
    }

    /// As [`check`](crate::check), for all functions or for those of one name.
    pub fn check(&self, sources: &Sources, function: Option<&str>) -> Check {
        self.on_functions(sources, function, |project, all, chosen| {
            let chosen: Vec<_> = chosen.iter().map(|&index| &all[index]).collect();
            checking::check(project, &self.catalogue, &chosen, || ())
        })
    }

    /// Recognises every function with one more knowledge source in the team, which sees and may add to all that the
    /// others post. Gives what `read` takes from each finished board, ordered by file and line.
    pub fn consult<T: Send>(
        &self,
        sources: &Sources,
        source: impl KnowledgeSource + Send,
        read: impl Fn(&Board) -> T + Sync,
    ) -> Vec<(Definition, T)> {
        self.on_functions(sources, None, |project, all, _| {
            let recogniser = Recogniser::new(project, &self.catalogue.library).joined_by(source);
            all.par_iter().map(|it| (it.clone(), read(&recogniser.board(it).0))).collect()
        })
    }

    /// Shows the trials that `check` makes of some functions' tokens, each by the byte at which it starts. This is for
    /// fitting the forests that judge them.
    #[doc(hidden)]
    pub fn study_trials(
        &self,
        project: &Project,
        functions: &[(Definition, Option<u32>)],
        visit: impl Fn(usize, Study) + Sync,
    ) {
        let (recogniser, critic) =
            (Recogniser::new(project, &self.catalogue.library), checking::critic(&self.catalogue));
        let study = |(index, (definition, token)): (usize, &(Definition, Option<u32>))| {
            critic.study_trials(&recogniser.board(definition).0, *token, |study| visit(index, study));
        };
        self.pool.install(|| functions.par_iter().enumerate().for_each(study));
    }

    fn on_functions<T: Send>(
        &self,
        sources: &Sources,
        name: Option<&str>,
        work: impl FnOnce(&Project, &[Definition], &[usize]) -> T + Send,
    ) -> T {
        self.pool.install(|| {
            let project = Project::new(sources.files.clone());
            let all = recognition::definitions(&project, sources);
            let chosen: Vec<_> = (0..all.len()).filter(|&index| name.is_none_or(|it| all[index].name == it)).collect();
            work(&project, &all, &chosen)
        })
    }
}
