//! Lowers `switch` to a run of tests in a scope.

use plansight_model::normal::{Block, ExprId, StmtKind};
use plansight_model::operator::BinaryOp;
use plansight_model::syntax::{self, StmtId, StmtKind as Syntax};

use super::Lowering;

/// The test of an arm has those of the arms that fall into it, which are worked out ahead once there are so many.
const LONGEST_FALL: usize = 32;

/// Statements that are entered only at their start, through one or more cases.
#[derive(Default)]
struct Arm {
    cases: Vec<StmtId>,
    statements: Vec<StmtId>,
}

impl Lowering<'_> {
    pub(super) fn switch(&mut self, value: syntax::ExprId, body: StmtId) {
        let function = self.frame.function;
        let value = self.value(value);
        let value = self.out.save(value);
        let mut cases = Vec::new();
        find_cases(function, body, &mut cases);
        let arms = arms(function, body);

        let exit = self.out.label();
        let outer = self.frame.breaks_to.replace(exit);
        let (block, ()) = self.nested(|this| {
            if arms.iter().map(|arm| arm.cases.len()).sum::<usize>() == cases.len() {
                return this.test_each_arm(value, &arms);
            }
            // Cases inside other statements, as in Duff's device, can only be jumped to.
            let mut otherwise = StmtKind::Break(exit);
            for &case in &cases {
                let label = this.out.label();
                this.frame.case_labels.insert(case, label);
                match this.selects(value, &[case]) {
                    Some(condition) => this.out.jump_if(condition, StmtKind::Goto(label)),
                    None => otherwise = StmtKind::Goto(label),
                }
            }
            this.out.emit(otherwise);
            this.statement(body);
        });
        self.frame.breaks_to = outer;
        self.out.scope(exit, block);
    }

    /// An arm's test is reached only if no earlier arm was taken, or the one before it fell through.
    fn test_each_arm(&mut self, value: ExprId, arms: &[Arm]) {
        let statements = &self.frame.function.statements;
        let (mut fell_through, mut fall) = (None, 0);
        for (index, arm) in arms.iter().enumerate() {
            self.at(statements[arm.cases[0]].header);
            fall = if fell_through.is_some() { fall + 1 } else { 0 };
            if fall % LONGEST_FALL == 0 {
                fell_through = fell_through.map(|it| self.out.save(it));
            }
            let is_default =
                arm.cases.iter().any(|&it| matches!(statements[it].kind, Syntax::Case { value: None, .. }));
            let condition = if is_default {
                let later: Vec<_> = arms[index + 1..].iter().flat_map(|arm| &arm.cases).copied().collect();
                self.selects(value, &later).map(|it| self.out.not(it))
            } else {
                let own = self.selects(value, &arm.cases);
                own.map(|own| fell_through.map_or(own, |before| self.out.binary(BinaryOp::Or, before, own)))
            };
            let (mut then, ()) = self.nested(|this| arm.statements.iter().for_each(|&it| this.statement(it)));
            let jumps = then.last().is_some_and(|&last| {
                use StmtKind::{Break, Continue, Goto, Return};
                matches!(self.out.kind(last), Break(_) | Continue(_) | Goto(_) | Return(_))
            });
            fell_through = condition.filter(|_| !jumps);
            match condition {
                Some(condition) => self.out.emit(StmtKind::If { condition, then, otherwise: Block::new() }),
                None => self.out.block.append(&mut then),
            }
        }
    }

    /// Whether the value is that of one of the cases, or `None` if none has a value.
    fn selects(&mut self, value: ExprId, cases: &[StmtId]) -> Option<ExprId> {
        match *cases {
            [] => None,
            [case] => {
                let Syntax::Case { value: first, last, .. } = self.frame.function.statements[case].kind else {
                    return None;
                };
                let first = self.value(first?);
                let Some(last) = last else { return Some(self.out.binary(BinaryOp::Eq, value, first)) };
                let last = self.value(last);
                let (above, below) =
                    (self.out.binary(BinaryOp::Ge, value, first), self.out.binary(BinaryOp::Le, value, last));
                Some(self.out.binary(BinaryOp::And, above, below))
            }
            // Halving keeps the expression shallow.
            _ => {
                let (left, right) = cases.split_at(cases.len() / 2);
                match (self.selects(value, left), self.selects(value, right)) {
                    (Some(left), Some(right)) => Some(self.out.binary(BinaryOp::Or, left, right)),
                    (left, right) => left.or(right),
                }
            }
        }
    }
}

/// Splits a switch's body at its top-level cases. What stands before the first case never runs.
fn arms(function: &syntax::Function, body: StmtId) -> Vec<Arm> {
    let top_level = match &function.statements[body].kind {
        Syntax::Block(statements) => statements.as_slice(),
        _ => std::slice::from_ref(&body),
    };
    let mut arms: Vec<Arm> = Vec::new();
    for mut statement in top_level.iter().copied() {
        while let Syntax::Case { body, .. } = function.statements[statement].kind {
            match arms.last_mut() {
                Some(arm) if arm.statements.is_empty() => arm.cases.push(statement),
                _ => arms.push(Arm { cases: vec![statement], ..Arm::default() }),
            }
            statement = body;
        }
        if let Some(arm) = arms.last_mut().filter(|_| !matches!(function.statements[statement].kind, Syntax::Empty)) {
            arm.statements.push(statement);
        }
    }
    arms
}

/// The cases of one switch, at any depth.
fn find_cases(function: &syntax::Function, statement: StmtId, cases: &mut Vec<StmtId>) {
    match &function.statements[statement].kind {
        Syntax::Case { body, .. } => {
            cases.push(statement);
            find_cases(function, *body, cases);
        }
        Syntax::Block(inner) => inner.iter().for_each(|&it| find_cases(function, it, cases)),
        Syntax::If { then, otherwise, .. } => {
            otherwise.iter().chain([then]).for_each(|&it| find_cases(function, it, cases))
        }
        Syntax::While { body, .. }
        | Syntax::DoWhile { body, .. }
        | Syntax::For { body, .. }
        | Syntax::MacroLoop { body, .. }
        | Syntax::Label { body, .. } => find_cases(function, *body, cases),
        _ => {}
    }
}
