//! What the files of one name, in several layers, come to.

use std::sync::Arc;

use plansight_model::plan::Form;
use plansight_model::plans::{Card, Shelved};

use super::{Effect, Entry, Problem, header};

/// The file that defines the plan and those that extend it, or none. A file with a problem changes nothing.
pub fn in_force<'a>(namesakes: &'a [Arc<Entry>], problems: &mut Vec<Problem>) -> Vec<&'a Arc<Entry>> {
    let (mut files, mut is_disabled) = (Vec::new(), false);
    for layer in namesakes.chunk_by(|a, b| a.layer == b.layer) {
        let entry = &layer[0];
        let twin = || format!("{} has the same name; rename one of the two files", entry.path.display());
        problems.extend(layer[1..].iter().map(|it| it.problem(1, twin())));
        match entry.effect {
            Effect::Replaces => files = vec![entry],
            Effect::Disables => (files, is_disabled) = (Vec::new(), true),
            Effect::Extends if !files.is_empty() => files.push(entry),
            Effect::Extends if is_disabled => {}
            Effect::Extends => problems.push(entry.problem(
                entry.file().line_of_key("extends"),
                format!("no farther library has a plan `{}` to extend; name the file after one", entry.name()),
            )),
            Effect::Broken(..) => problems.extend(entry.breakage()),
        }
    }
    files
}

/// The first file's plan, with the keys and functions of the others. Of two functions with one name, the nearer stays.
pub fn merged(files: &[&Arc<Entry>]) -> Arc<dyn Shelved> {
    if let [only] = files {
        return Arc::<Entry>::clone(only);
    }
    let add = |forms: &mut Vec<Form>, more: &[Form]| {
        for form in more {
            match forms.iter_mut().find(|it| it.function.name == form.function.name) {
                Some(old) => *old = form.clone(),
                None => forms.push(form.clone()),
            }
        }
    };
    let mut plan = files[0].plan().clone();
    plan.header = header::merged(files.iter().map(|it| it.file())).unwrap_or(plan.header);
    for extension in &files[1..] {
        add(&mut plan.forms, &extension.plan().forms);
        add(&mut plan.bugs, &extension.plan().bugs);
    }
    Arc::new((Card::of(&plan), plan))
}
