//! What a function's declarations say of the lengths of its arrays, where no constant does.

use memchr::memmem;
use plansight_model::normal::{Function, VarId};
use plansight_model::source::SourceFile;
use plansight_model::types::Type;
use plansight_model::words::words;

/// How far around a function its neighbours are read.
const NEARBY_BYTES: u32 = 4096;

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
    for (position, &length) in
        parameters.iter().enumerate().filter(|(_, var)| is_length(**var) && !is_no_length(function, file, **var))
    {
        // With several lengths, each belongs to the pointer just before it. A single one may serve a run of them.
        let before =
            parameters[..position].iter().rev().take_while(is_array).take(if only_one { usize::MAX } else { 1 });
        let after = parameters[position + 1..].iter().take_while(is_array).filter(|_| only_one && position == 0);
        let nearest = before.clone().chain(after.clone()).next().map(|&array| &function.variables[array].ty);
        lengths.extend(
            before
                .chain(after)
                .filter(|&&it| Some(&function.variables[it].ty) == nearest)
                .map(|&array| (array, length)),
        );
    }
    lengths
}

/// Code that goes up to and including a number time and again, makes room for one more, or goes up to a multiple of
/// it, means to.
fn is_no_length(function: &Function, file: &SourceFile, var: VarId) -> bool {
    let start = function.span.start.saturating_sub(NEARBY_BYTES) as usize;
    let end = file.bytes.len().min(function.span.start as usize + 2 * NEARBY_BYTES as usize);
    let (text, name) = (&file.bytes[start..end], function.variables[var].name.as_bytes());
    let is_word = |byte: &u8| byte.is_ascii_alphanumeric() || *byte == b'_';
    let is_bound =
        |&at: &usize| text[at + 2..].trim_ascii_start().strip_prefix(name).is_some_and(|rest| rest.starts_with(b";"));
    let has_room = |at: usize| {
        let after = text[at + name.len()..].trim_ascii_start().strip_prefix(b"+").map(<[u8]>::trim_ascii_start);
        !text[..at].last().is_some_and(is_word)
            && after.is_some_and(|it| it.starts_with(b"1]") || it.starts_with(b"1)"))
    };
    let counts_blocks = |at: usize| {
        let factor = text[..at].trim_ascii_end().strip_suffix(b"*").map(<[u8]>::trim_ascii_end);
        factor.is_some_and(|it| it.last().is_some_and(u8::is_ascii_digit)) && text[at + name.len()..].starts_with(b";")
    };
    memmem::find_iter(text, b"<=").filter(is_bound).count() > 1
        || memmem::find_iter(text, name).any(|at| has_room(at) || counts_blocks(at))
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
