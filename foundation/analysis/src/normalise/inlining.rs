//! Sees through calls to the project's small helpers.

use plansight_model::libc;
use plansight_model::normal::{ExprId, HelperCall, Storage, VarId, Variable};
use plansight_model::source::Span;
use plansight_model::syntax::{self, ExprKind};
use plansight_model::words;

use super::{Frame, InlinedCall, Lowering};

const MAX_DEPTH: usize = 3;

/// Inlining may add this many expressions, and as many again as the function has of its own.
const ALLOWANCE: usize = 300;

impl<'a> Lowering<'a> {
    /// The helper that a call can be replaced by.
    pub(super) fn helper(&self, callee: ExprId, arguments: usize) -> Option<&'a syntax::Function> {
        let name = self.out.function.callee_name(callee)?;
        let helper = self.helpers.iter().find(|helper| helper.name == *name)?;
        let root = self.callers.first().unwrap_or(&self.frame).function;
        // An iterator hands out the items of a sequence, which its workings would only hide.
        let is_iterator = helper.returns.element().is_some() && words::says(name.as_bytes(), &["next", "iter"]);
        let fits = helper.parameters.len() == arguments
            && !is_iterator
            && helper.skipped.is_empty()
            && self.callers.len() < MAX_DEPTH
            && self.inlined_expressions + helper.expressions.len() <= ALLOWANCE + root.expressions.len()
            && self.callers.iter().chain([&self.frame]).all(|frame| frame.function.name != *name)
            && helper.variables.iter().all(|variable| variable.storage != Storage::Static)
            && !calls_itself(helper)
            && (self.repetitions > 0 || !self.frame.labels.is_empty() || self.is_self_contained(helper));
        fits.then_some(helper)
    }

    /// Outside loops, a helper that goes on to call unknown code could be no step of a plan.
    fn is_self_contained(&self, helper: &syntax::Function) -> bool {
        let is_known = |name| libc::effect(name).is_some() || self.helpers.iter().any(|it| it.name == name);
        helper.expressions.iter().all(|it| !matches!(&it.kind, ExprKind::Function(name) if !is_known(name.as_str())))
    }

    pub(super) fn inline(
        &mut self,
        helper: &'a syntax::Function,
        arguments: &[ExprId],
        result: Option<VarId>,
        span: Span,
    ) {
        self.inlined_expressions += helper.expressions.len();
        let variables: Vec<VarId> = helper.variables.iter().map(|variable| self.adopt(variable)).collect();
        let was_inlined = std::mem::replace(&mut self.out.inlined, true);
        for (parameter, &argument) in helper.parameters.iter().zip(arguments) {
            let parameter = self.out.var(variables[parameter.index()], self.out.get(argument).span);
            self.out.assign(parameter, argument);
        }
        if let Some(&entry) = self.out.block.last().filter(|_| !was_inlined && !arguments.is_empty()) {
            let parameters = helper.parameters.iter().map(|it| variables[it.index()]).collect();
            self.out.function.helper_calls.push(HelperCall { name: helper.name.clone(), span, parameters, entry });
        }

        let (result, exit) = (result.map(|var| self.out.var(var, span)), self.out.label());
        let frame = Frame { call: Some(InlinedCall { span, variables, result, exit }), ..Frame::new(helper) };
        self.callers.push(std::mem::replace(&mut self.frame, frame));
        let (body, ()) = self.nested(|this| this.statement(helper.body));
        self.frame = self.callers.pop().expect("pushed above");
        self.out.scope(exit, body);
        self.out.inlined = was_inlined;
    }

    /// A helper's global is the caller's global of that name; its other variables become temporaries.
    fn adopt(&mut self, variable: &Variable) -> VarId {
        if variable.storage != Storage::Global {
            return self.out.temporary(variable.ty.clone());
        }
        let function = &mut self.out.function;
        let known = function.variables.position(|it| it.storage == Storage::Global && it.name == variable.name);
        known.unwrap_or_else(|| function.variables.push(Variable { scope: function.span, ..variable.clone() }))
    }
}

pub fn calls_itself(function: &syntax::Function) -> bool {
    function.expressions.iter().any(|it| matches!(&it.kind, ExprKind::Function(name) if *name == function.name))
}
