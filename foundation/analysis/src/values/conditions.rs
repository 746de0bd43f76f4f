//! Makes conditions and choices, each in one canonical spelling.

use plansight_model::values::{Op, Operands, TermId, Values};

use super::terms::{Graph, MAX_OPERANDS};

impl Graph {
    /// Whether a term is always 0 or 1.
    pub fn is_condition(&self, term: TermId) -> bool {
        matches!(self.op(term), Op::Int(0 | 1) | Op::IsPositive | Op::IsZero | Op::Not | Op::All | Op::Exited(_))
    }

    /// A value, used as a condition.
    pub fn truth(&mut self, value: TermId) -> TermId {
        let zero = self.is_zero(value);
        self.not(zero)
    }

    pub fn not(&mut self, condition: TermId) -> TermId {
        match self.op(condition) {
            &Op::Int(value) => self.int((value == 0).into()),
            Op::Not => self.operands(condition)[0],
            _ => self.intern(Op::Not, &[condition]),
        }
    }

    pub fn is_positive(&mut self, value: TermId) -> TermId {
        match self.as_int(value) {
            Some(value) => self.int((value > 0).into()),
            None => {
                self.test_each_choice(Op::IsPositive, value).unwrap_or_else(|| self.intern(Op::IsPositive, &[value]))
            }
        }
    }

    pub fn is_zero(&mut self, value: TermId) -> TermId {
        let linear = self.linear(value);
        match (linear.parts.as_slice(), linear.constant) {
            ([], constant) => self.int((constant == 0).into()),
            (&[(_, factor), ..], _) if factor < 0 && factor != i64::MIN => {
                let negated = self.sum(linear.times(-1));
                self.is_zero(negated)
            }
            (&[(inner, 1)], 0) if self.is_condition(inner) => self.not(inner),
            (&[(inner, 1)], -1) if self.is_condition(inner) => inner,
            (&[(inner, 1)], -1) if self.is_parity(inner) => self.truth(inner),
            _ => self.test_each_choice(Op::IsZero, value).unwrap_or_else(|| self.intern(Op::IsZero, &[value])),
        }
    }

    fn is_parity(&self, term: TermId) -> bool {
        *self.op(term) == Op::Rem && self.as_int(self.operands(term)[1]) == Some(2)
    }

    /// A test of a choice between constants, such as a flag or a helper's verdict, is a test of what chose.
    fn test_each_choice(&mut self, test: Op, value: TermId) -> Option<TermId> {
        let linear = self.linear(value);
        let &[(choice, _)] = linear.parts.as_slice() else { return None };
        let (Op::Select, &[condition, then, otherwise]) = (self.op(choice), self.operands(choice)) else { return None };
        self.as_int(then).or(self.as_int(otherwise))?;
        let [then, otherwise] = [then, otherwise].map(|arm| {
            let value = self.replace(value, &[(choice, arm)]);
            // Only the outermost choices are opened, so that a long chain of them stays cheap to test.
            let nested = self.operands(arm).iter().filter(|&&it| *self.op(it) == Op::Select).count();
            if nested > 0 { self.intern(test.clone(), &[value]) } else { self.make(test.clone(), &[value]) }
        });
        Some(self.select(condition, then, otherwise))
    }

    pub fn any(&mut self, conditions: &[TermId]) -> TermId {
        let negated: Operands = conditions.iter().map(|&it| self.not(it)).collect();
        let none = self.all(&negated);
        self.not(none)
    }

    pub fn all(&mut self, conditions: &[TermId]) -> TermId {
        if let [only] = *conditions {
            return only;
        }
        let mut all: Operands = conditions.iter().flat_map(|&it| self.conjuncts(it)).collect();
        all.sort_unstable();
        all.dedup();
        let denies = |it: &TermId| self.inside(*it, &Op::Not).is_some_and(|inner| all.binary_search(&inner).is_ok());
        if all.first() == Some(&Values::FALSE) || all.iter().any(denies) {
            return Values::FALSE;
        }
        if all.len() > MAX_OPERANDS {
            let unknown = self.unknown();
            return self.intern(Op::IsZero, &[unknown]);
        }
        for index in 0..all.len().min(5) {
            for other in (0..all.len().min(5)).filter(|&other| other != index) {
                if let Some(both) = self.combine(all[index], all[other]) {
                    all[index] = both;
                    all.remove(other);
                    return self.all(&all);
                }
            }
        }
        match *all {
            [] => Values::TRUE,
            [only] => only,
            _ => self.intern(Op::All, &all),
        }
    }

    /// One condition that says as much as two. This is how the three outcomes of a comparison come out alike, in
    /// whatever order they were tested.
    fn combine(&mut self, first: TermId, second: TermId) -> Option<TermId> {
        let denied = self.inside(second, &Op::Not)?;
        if *self.op(denied) == Op::All && self.operands(denied).contains(&first) {
            let rest: Operands = self.operands(denied).iter().copied().filter(|&it| it != first).collect();
            let rest = self.all(&rest);
            let rest = self.not(rest);
            return Some(self.commutative(Op::All, &[first, rest]));
        }
        let (asserted, holds) = self.inside(first, &Op::Not).map_or((first, true), |inner| (inner, false));
        let is_test = |it| matches!(self.op(it), Op::IsPositive | Op::IsZero);
        if !is_test(asserted) || !is_test(denied) {
            return None;
        }
        let (a, b) = (self.operands(asserted)[0], self.operands(denied)[0]);
        let opposite = self.linear(a).times(-1);
        let (is_same, is_opposite) = (a == b, opposite == self.linear(b));
        match (holds, self.op(asserted), self.op(denied)) {
            (true, Op::IsPositive, Op::IsPositive) if is_opposite => Some(first),
            (true, Op::IsPositive, Op::IsZero) | (true, Op::IsZero, Op::IsPositive) if is_same || is_opposite => {
                Some(first)
            }
            (false, Op::IsPositive, Op::IsPositive) if is_opposite => Some(self.is_zero(a)),
            (false, Op::IsPositive, Op::IsZero) if is_same || is_opposite => {
                let opposite = self.sum(opposite);
                Some(self.is_positive(opposite))
            }
            _ => None,
        }
    }

    pub fn select(&mut self, condition: TermId, then: TermId, otherwise: TermId) -> TermId {
        if then == otherwise || condition == Values::TRUE {
            return then;
        }
        if condition == Values::FALSE {
            return otherwise;
        }
        if let Some(denied) = self.inside(condition, &Op::Not) {
            return self.select(denied, otherwise, then);
        }
        if self.is_condition(then) && self.is_condition(otherwise) {
            let fails = self.not(condition);
            match (then, otherwise) {
                (_, Values::FALSE) => return self.all(&[condition, then]),
                (Values::FALSE, _) => return self.all(&[fails, otherwise]),
                (Values::TRUE, _) => return self.any(&[condition, otherwise]),
                (_, Values::TRUE) => return self.any(&[fails, then]),
                _ => {}
            }
        }
        self.extreme(condition, then, otherwise)
            .or_else(|| self.join_choices(condition, then, otherwise))
            .unwrap_or_else(|| self.intern(Op::Select, &[condition, then, otherwise]))
    }

    /// `a > b ? a : b` is the larger of the two, also where other conditions guard it.
    fn extreme(&mut self, condition: TermId, then: TermId, otherwise: TermId) -> Option<TermId> {
        let (first, second) = (self.linear(then), self.linear(otherwise));
        // `w < 0 ? n : n - w` is a step that is skipped, and no choice between two values.
        if first.parts.iter().any(|part| second.parts.contains(part)) {
            return None;
        }
        let gain = first.plus(&second, -1);
        let mut guards = self.conjuncts(condition);
        let (index, op) = guards.iter().enumerate().find_map(|(index, &guard)| {
            let (test, sign) = self.inside(guard, &Op::Not).map_or((guard, 1), |inner| (inner, -1));
            let tested = self.linear(self.inside(test, &Op::IsPositive)?).times(sign);
            // Twice the difference is the test of an absolute value: `x > 0 ? x : -x`.
            let factor = [1, 2, -1, -2].into_iter().find(|&factor| tested.times(factor) == gain)?;
            Some((index, if factor > 0 { Op::Max } else { Op::Min }))
        })?;
        guards.remove(index);
        let (guard, extreme) = (self.all(&guards), self.commutative(op, &[then, otherwise]));
        Some(self.select(guard, extreme, otherwise))
    }

    /// Nested choices that share an arm are one choice on both conditions.
    fn join_choices(&mut self, condition: TermId, then: TermId, otherwise: TermId) -> Option<TermId> {
        let (nested, shared, is_then) =
            [(then, otherwise, true), (otherwise, then, false)].into_iter().find(|&(nested, shared, _)| {
                *self.op(nested) == Op::Select && self.operands(nested)[1..].contains(&shared)
            })?;
        let &[inner, first, second] = self.operands(nested) else { return None };
        let outer = if is_then { condition } else { self.not(condition) };
        let (inner, value) = if second == shared { (inner, first) } else { (self.not(inner), second) };
        let both = self.all(&[outer, inner]);
        Some(self.select(both, value, shared))
    }
}
