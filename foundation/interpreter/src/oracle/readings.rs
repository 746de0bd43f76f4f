//! Readings: the conventions under which one of the code's outputs may be one of the plan's results.

use smallvec::SmallVec;

use super::cases::Expected;
use super::is_close;
use super::stage::{Setting, Stage};
use crate::run::Value;
use crate::subject::Output;

#[derive(Clone, Debug)]
pub(super) struct Reading {
    /// Which of the plan's results it is.
    pub result: usize,
    pub output: Output,
    convention: Convention,
}

#[derive(Clone, Debug)]
enum Convention {
    /// The same number, or an index or pointer this far past the plan's. What a failed search leaves is its own affair.
    Offset(i64),
    /// The element that was found, or one fixed value where there is none.
    Element(Option<u64>),
    /// Any two values, or two sets of exits or messages, for no and yes.
    Answer([SmallVec<[u64; 2]>; 2]),
    Structure,
}

impl Reading {
    /// Every reading of these outputs as a result of this kind.
    pub fn all(result: usize, kind: &Expected, setting: Setting, readings: &mut Vec<Self>) {
        let origin = i64::from(setting.binding.style.origin);
        // A loop that works out a distinctive series of numbers is that plan, even if it uses each term at once.
        let sees_working = setting.interface.distinctive
            && matches!(kind, Expected::Number(_))
            && setting.interface.collections().next().is_none();
        for &output in setting.subject.outputs.iter().filter(|it| sees_working || !matches!(it, Output::Working(_))) {
            let mut add = |convention| readings.push(Self { result, output, convention });
            let is_value = !matches!(output, Output::Exit | Output::PrintedWords | Output::FirstNode);
            match kind {
                Expected::Structure(_) if output == Output::FirstNode => add(Convention::Structure),
                Expected::Structure(_) if is_value && output != Output::PrintedNumber => add(Convention::Structure),
                Expected::Node(_) if is_value => add(Convention::Offset(0)),
                Expected::Number(_) if is_value => (0..=origin).for_each(|offset| add(Convention::Offset(offset))),
                Expected::Found(_) if is_value => {
                    [Convention::Offset(0), Convention::Offset(1), Convention::Element(None)]
                        .into_iter()
                        .for_each(&mut add);
                }
                _ => {}
            }
            if kind.answer().is_some() && output != Output::FirstNode {
                add(Convention::Answer(Default::default()));
            }
        }
    }

    /// Whether it holds of the run that has just ended, and of those before it.
    pub fn holds(&mut self, expected: &Expected, stage: &mut Stage, setting: Setting, returned: Option<Value>) -> bool {
        let seen = stage.see(setting, self.output, returned);
        let number = || match seen? {
            Value::Pointer(at) => stage.locate(setting, at).map(|(_, index)| index as f64),
            value => value.number(),
        };
        let token = match seen {
            Some(Value::Pointer(_)) => Some(u64::MAX),
            Some(value) => value.number().map(f64::to_bits),
            None => Some(u64::MAX - 1),
        };
        match (&mut self.convention, expected) {
            (Convention::Offset(offset), Expected::Number(wanted)) => {
                number().is_some_and(|it| is_close(it, wanted + *offset as f64))
            }
            (Convention::Offset(offset), Expected::Found(Some((index, _)))) => {
                number() == Some((index + *offset) as f64)
            }
            (Convention::Offset(_), Expected::Node(index)) => {
                matches!(seen, Some(Value::Pointer(_))) && number() == Some(*index as f64)
            }
            (Convention::Offset(_), Expected::Found(None)) => true,
            (Convention::Element(_), Expected::Found(Some((_, key)))) => {
                seen.and_then(Value::number) == Some(setting.oriented(*key) as f64)
            }
            (Convention::Element(none), Expected::Found(None)) => {
                token.is_some_and(|token| *none.get_or_insert(token) == token)
            }
            (Convention::Answer(sides), _) => {
                let (Some(token), Some(answer)) = (token, expected.answer()) else { return false };
                let most = if matches!(self.output, Output::Exit | Output::PrintedWords) { 2 } else { 1 };
                let is_ambiguous = sides[usize::from(!answer)].contains(&token);
                let side = &mut sides[usize::from(answer)];
                if !side.contains(&token) {
                    side.push(token);
                }
                !is_ambiguous && side.len() <= most
            }
            (Convention::Structure, Expected::Structure(keys)) => {
                seen.and_then(|start| stage.structure(setting, start)).is_some_and(|found| found == *keys)
            }
            _ => false,
        }
    }

    /// It holds the result itself, and not just a sign of it.
    pub fn is_value(&self) -> bool {
        !matches!(self.convention, Convention::Answer(_))
    }
}
