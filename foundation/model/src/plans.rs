//! A library's plans. A run meets few of them, so each is known by a small card until it is needed whole.

use std::ops::Index;
use std::sync::Arc;

use index_vec::IndexVec;
use serde::{Deserialize, Serialize};

use crate::Name;
use crate::plan::{FormId, Plan, PlanId};
use crate::signature::Signature;

/// All that retrieval knows of a plan.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Card {
    pub name: Name,
    pub uses: Vec<Name>,
    pub specialises: Vec<Name>,
    /// For each form: its signature, and whether it can be run.
    pub forms: Vec<(Signature, bool)>,
}

/// A plan, wherever it is kept.
pub trait Shelved: Send + Sync {
    fn card(&self) -> &Card;
    fn plan(&self) -> &Plan;
}

/// Every plan, ordered by name.
#[derive(Default)]
pub struct Plans(IndexVec<PlanId, Arc<dyn Shelved>>);

impl Card {
    pub fn of(plan: &Plan) -> Self {
        let forms = plan.forms.iter().zip(0..).map(|(it, form)| (it.signature.clone(), plan.is_runnable(form)));
        Self {
            name: plan.name.clone(),
            uses: plan.header.uses.clone(),
            specialises: plan.header.specialises.clone(),
            forms: forms.collect(),
        }
    }
}

impl Shelved for (Card, Plan) {
    fn card(&self) -> &Card {
        &self.0
    }

    fn plan(&self) -> &Plan {
        &self.1
    }
}

impl Plans {
    pub fn len(&self) -> usize {
        self.0.len()
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn indices(&self) -> impl Iterator<Item = PlanId> + Clone + use<> {
        (0..self.len()).map(PlanId::new)
    }

    /// Fetches every plan.
    pub fn iter(&self) -> impl Iterator<Item = &Plan> {
        self.0.iter().map(|it| it.plan())
    }

    pub fn card(&self, plan: PlanId) -> &Card {
        self.0[plan].card()
    }

    pub fn forms(&self, plan: PlanId) -> impl Iterator<Item = FormId> + Clone + use<> {
        (0..self.card(plan).forms.len() as u16).map(move |form| FormId { plan, form })
    }

    pub fn signature(&self, FormId { plan, form }: FormId) -> &Signature {
        &self.card(plan).forms[usize::from(form)].0
    }

    pub fn find(&self, name: &str) -> Option<PlanId> {
        self.0.binary_search_by(|it| it.card().name.as_str().cmp(name)).ok()
    }
}

impl Index<PlanId> for Plans {
    type Output = Plan;

    fn index(&self, plan: PlanId) -> &Plan {
        self.0[plan].plan()
    }
}

impl FromIterator<Arc<dyn Shelved>> for Plans {
    fn from_iter<I: IntoIterator<Item = Arc<dyn Shelved>>>(plans: I) -> Self {
        Self(plans.into_iter().collect())
    }
}
