//! What can be told with no run: whether code does the kinds of thing that a form does, and not much else.
//!
//! Most loops stop here, so this decides what matching by behaviour costs. It also guards precision, since large or
//! general code can be made to act as a small plan under some binding.

use plansight_model::shape::Trace;

use super::Oracle;
use super::roles::Role;
use crate::subject::{Subject, Traits};

impl Oracle<'_> {
    pub fn may_fit(&self, subject: &Subject) -> bool {
        subject.traits.contains(self.form.essential) && self.is_in_proportion(subject)
    }

    /// Whether it may fit once the code around it has been added, which is tried only for distinctive plans.
    pub fn may_fit_widened(&self, subject: &Subject) -> bool {
        let from_around = Traits::STORES | Traits::RELINKS;
        self.header.distinctive
            && (subject.traits | from_around).contains(self.form.essential)
            && self.is_in_proportion(subject)
    }

    fn is_in_proportion(&self, subject: &Subject) -> bool {
        subject.traits.contains(Traits::REPEATS) == self.repeats()
            && if self.header.distinctive { self.is_loosely_like(subject) } else { self.is_closely_like(subject) }
    }

    fn is_closely_like(&self, subject: &Subject) -> bool {
        let (code, form) = (subject.bulk, self.form.bulk);
        let on_elements = Traits::TESTS | Traits::ORDERS | Traits::COMPUTES | Traits::STORES | Traits::RELINKS;
        !(subject.traits ^ self.form.traits).intersects(on_elements | Traits::NESTS)
            && !(subject.traits - self.form.traits).contains(Traits::SCALES)
            && code.operations <= 2 * form.operations + 8
            && code.tests <= form.tests + 2
            && code.numbers <= self.interface.scalars().count() + 2
            && code.collections <= self.interface.collections().count()
    }

    fn is_loosely_like(&self, subject: &Subject) -> bool {
        let (code, form) = (subject.bulk, self.form.bulk);
        let collections = self.interface.collections().count();
        let mut unwanted = if collections > 0 { Traits::TESTS | Traits::SCALES } else { Traits::empty() };
        unwanted.set(Traits::STORES, self.interface.roles.iter().any(Role::is_array));
        // Code that puts one array in order may move those beside it to match.
        let carried = if self.header.trace == Some(Trace::Arrangements) { 3 } else { 0 };
        let remembered = usize::from(code.recurs);
        !(subject.traits - self.form.traits).intersects(unwanted)
            && code.operations <= 3 * form.operations + 30 + 10 * carried
            && code.tests <= 2 * form.tests + 4
            && code.numbers <= self.interface.scalars().count() + 2 + 2 * collections
            && code.collections <= collections + collections.clamp(1, 2) + carried
            && code.walks <= 2 * form.walks + carried + remembered
    }
}
