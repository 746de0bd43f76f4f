//! Prints the value graph, for plan authors who want to see what the matcher sees.

use crate::normal::Function;
use crate::values::{Fate, LoopId, Op, TermId, Values};

/// Shared terms are printed wherever they are used, so deep ones are cut short.
const MAX_DEPTH: usize = 8;

impl Values {
    /// The loops and actions of a function, and its result.
    pub fn listing(&self, function: &Function) -> String {
        let mut lines = Vec::new();
        self.list(function, None, "", &mut lines);
        lines.extend(self.result.map(|result| format!("result {}", self.text(function, result, MAX_DEPTH))));
        lines.join("\n")
    }

    fn list(&self, function: &Function, within: Option<LoopId>, indent: &str, lines: &mut Vec<String>) {
        let text = |term| self.text(function, term, MAX_DEPTH);
        let when = |guard| if guard == Self::TRUE { String::new() } else { format!(" if {}", text(guard)) };
        for (id, inner) in self.loops.iter_enumerated().filter(|(_, it)| it.parent == within) {
            lines.push(format!("{indent}loop k{}{}", id.index(), when(inner.guard)));
            for state in inner.states.iter().map(|&it| &self.states[it]) {
                for update in &state.updates {
                    let (name, value, start) = (text(state.term), text(update.value), text(state.init));
                    lines.push(format!("{indent}    {name} becomes {value}{} (from {start})", when(update.guard)));
                }
            }
            lines.extend(inner.exits.iter().map(|exit| format!("{indent}    stop{}", when(exit.condition))));
            self.list(function, Some(id), &format!("{indent}    "), lines);
        }
        for action in self.actions.iter().filter(|it| it.within == within && it.fate != Fate::Replaced) {
            let target = action.address.map_or(String::new(), |address| format!("[{}] = ", text(address)));
            let when = if action.fate == Fate::OnExit { " on the way out".into() } else { when(action.guard) };
            lines.push(format!("{indent}{target}{}{when}", text(action.value)));
        }
    }

    fn text(&self, function: &Function, term: TermId, depth: usize) -> String {
        let Some(depth) = depth.checked_sub(1) else { return "...".into() };
        let operands: Vec<_> = self.operands(term).iter().map(|&it| self.text(function, it, depth)).collect();
        let infix = |symbol: &str| format!("({})", operands.join(&format!(" {symbol} ")));
        let call = |name: &str| format!("{name}({})", operands.join(", "));
        match self.op(term) {
            Op::Int(value) => value.to_string(),
            Op::Symbol(name) => name.to_string(),
            &Op::Input(var) => function.variable_text(var),
            &Op::Address(var) => format!("&{}", function.variable_text(var)),
            Op::Unknown(_) => "?".into(),
            Op::Sum => infix("+"),
            Op::Times(factor) => format!("{factor}*{}", operands[0]),
            Op::Product => infix("*"),
            Op::Div => infix("/"),
            Op::Rem => infix("%"),
            Op::Shl => infix("<<"),
            Op::Shr => infix(">>"),
            Op::BitAnd => infix("&"),
            Op::BitOr => infix("|"),
            Op::BitXor => infix("^"),
            Op::Max => call("max"),
            Op::Min => call("min"),
            Op::IsPositive => format!("({} > 0)", operands[0]),
            Op::IsZero => format!("({} == 0)", operands[0]),
            Op::Not => format!("!{}", operands[0]),
            Op::All => infix("&&"),
            Op::Select => call("select"),
            Op::Field(name) => format!("{}.{name}", operands[0]),
            Op::Load => format!("[{}]", operands[0]),
            Op::Call { name, .. } => call(name),
            &Op::Output(var) => format!("{} from {}", function.variable_text(var), operands[0]),
            Op::Count(id) => format!("k{}", id.index()),
            &Op::State(id) => {
                let state = &self.states[id];
                let home = self.text(function, state.home, depth);
                format!(
                    "{}@k{}",
                    home.strip_prefix('&').map_or(format!("[{home}]"), str::to_owned),
                    state.owner.index()
                )
            }
            Op::After(_) => call("final"),
            Op::Exited(_) => call("stopped"),
        }
    }
}
