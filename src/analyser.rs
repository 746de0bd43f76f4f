//! The built-in plans, loaded once for a program that has many sets of files to analyse.

use plansight_critic::Study;
use plansight_model::plan::Plan;
use plansight_model::syntax::Definition;
use plansight_parser::Project;
use rayon::ThreadPool;
use rayon::prelude::*;

use crate::plans::Catalogue;
use crate::recognition::Recogniser;
use crate::{Check, Recognition, Sources, checking, recognition};

pub struct Analyser {
    catalogue: Catalogue,
    pool: ThreadPool,
}

impl Analyser {
    pub fn new() -> anyhow::Result<Self> {
        let pool = crate::deep_pool().build()?;
        Ok(Self { catalogue: pool.install(|| Catalogue::load(true, &[]))?, pool })
    }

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
