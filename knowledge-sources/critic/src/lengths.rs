//! What a function's declarations say of the lengths of its arrays, where no constant does.

use plansight_model::normal::{Function, VarId};
use plansight_model::source::SourceFile;
use plansight_model::types::Type;
use plansight_model::words::words;

const LENGTH_WORDS: [&str; 9] = ["n", "len", "length", "size", "count", "cnt", "num", "nr", "nmemb"];

/// Arrays, each with the variable that holds its length: `a[n]` in a declaration, or parameters `a` and `n`.
pub(crate) fn presumed(function: &Function, file: &SourceFile) -> Vec<(VarId, VarId)> {
    let mut lengths: Vec<_> =
        function.variables.indices().filter_map(|var| Some((var, declared(function, file, var)?))).collect();
    let is_array = |var: &&VarId| function.variables[**var].ty.element().is_some_and(|it| *it != Type::Void);
    let is_length = |var: VarId| {
        let (variable, is_word) = (&function.variables[var], |word: &[u8]| {
            LENGTH_WORDS.iter().any(|it| word.eq_ignore_ascii_case(it.as_bytes()))
        });
        variable.ty.is_integer() && words(variable.name.as_bytes()).any(is_word)
    };
    let parameters = &function.parameters;
    let only_one = parameters.iter().filter(|&&var| is_length(var)).count() == 1;
    for (position, &length) in parameters.iter().enumerate().filter(|(_, var)| is_length(**var)) {
        // With several lengths, each belongs to the pointer just before it. A single one may serve a run of them.
        let before =
            parameters[..position].iter().rev().take_while(is_array).take(if only_one { usize::MAX } else { 1 });
        let after = parameters[position + 1..].iter().take_while(is_array).filter(|_| only_one && position == 0);
        lengths.extend(before.chain(after).map(|&array| (array, length)));
    }
    lengths
}

/// The variable between the brackets of a declarator, if nothing else is.
fn declared(function: &Function, file: &SourceFile, array: VarId) -> Option<VarId> {
    let variable = &function.variables[array];
    variable.ty.element().filter(|_| !matches!(variable.ty, Type::Array(_, Some(_))))?;
    let rest = file.bytes.get(variable.scope.start as usize..)?.strip_prefix(variable.name.as_bytes())?;
    let inside = rest.trim_ascii_start().strip_prefix(b"[")?.split(|&byte| byte == b']').next()?.trim_ascii();
    function
        .variables
        .position(|it| it.name.as_bytes() == inside && it.ty.is_integer() && it.scope.contains(variable.scope))
}
