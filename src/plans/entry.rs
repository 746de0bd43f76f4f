//! One plan file of one layer. Its text and its plan are fetched when they are first needed.

use std::path::PathBuf;
use std::sync::OnceLock;

use plansight_library::Body;
use plansight_model::Name;
use plansight_model::plan::Plan;
use plansight_model::plans::{Card, Shelved};
use serde::{Deserialize, Serialize};

use super::compile::compile;
use super::{Layer, PlanFile, Problem};

/// What a file does to the plan of its name in farther layers.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Effect {
    Replaces,
    Extends,
    Disables,
    /// Nothing: it has this problem, at this line.
    Broken(u32, String),
}

pub struct Entry {
    pub layer: Layer,
    pub path: PathBuf,
    pub effect: Effect,
    pub card: Card,
    body: Option<Body>,
    file: OnceLock<PlanFile>,
    plan: OnceLock<Box<Plan>>,
}

impl Entry {
    pub fn compiled(layer: Layer, file: PlanFile) -> Self {
        match compile(&file) {
            Ok((effect, plan)) => Self {
                layer,
                path: file.source.path.clone(),
                effect,
                card: Card::of(&plan),
                body: None,
                file: file.into(),
                plan: Box::new(plan).into(),
            },
            Err(Problem { line, message, .. }) => {
                let broken = Self::broken(layer, file.source.path.clone(), file.name.clone(), line, message);
                Self { file: file.into(), ..broken }
            }
        }
    }

    pub(super) fn broken(layer: Layer, path: PathBuf, name: Name, line: u32, message: String) -> Self {
        Self::stored(layer, path, Effect::Broken(line, message), Card { name, ..Card::default() }, None)
    }

    pub(super) fn stored(layer: Layer, path: PathBuf, effect: Effect, card: Card, body: Option<Body>) -> Self {
        Self { layer, path, effect, card, body, file: OnceLock::new(), plan: OnceLock::new() }
    }

    pub fn name(&self) -> &Name {
        &self.card.name
    }

    pub fn problem(&self, line: u32, message: impl Into<String>) -> Problem {
        Problem { file: self.path.display().to_string(), line, plan: self.name().clone(), message: message.into() }
    }

    /// Why it gives no plan, if it does not.
    pub fn breakage(&self) -> Option<Problem> {
        match &self.effect {
            Effect::Broken(line, message) => Some(self.problem(*line, message)),
            _ => None,
        }
    }

    /// A file that has gone since the library was loaded is empty.
    pub fn file(&self) -> &PlanFile {
        self.file.get_or_init(|| {
            let bytes = self.layer.read(&self.path).unwrap_or_default();
            PlanFile::named(self.name(), &self.path, bytes)
        })
    }

    /// Its plan as the store keeps it.
    pub(super) fn encoded(&self) -> Vec<u8> {
        match self.effect {
            Effect::Broken(..) => Vec::new(),
            _ => self.body.as_ref().and_then(Body::bytes).unwrap_or_else(|| Body::encode(self.plan())),
        }
    }
}

impl Shelved for Entry {
    fn card(&self) -> &Card {
        &self.card
    }

    fn plan(&self) -> &Plan {
        self.plan.get_or_init(|| {
            let afresh = || compile(self.file()).ok().map(|(_, plan)| plan);
            let plan = self.body.as_ref().and_then(Body::decode).or_else(afresh);
            Box::new(plan.unwrap_or_else(|| Plan { name: self.name().clone(), ..Plan::default() }))
        })
    }
}
