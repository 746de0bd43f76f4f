//! The words that a name is made of.

/// The runs of letters in `snake_case`, `camelCase` or `UPPER_CASE`.
pub fn words(name: &[u8]) -> impl Iterator<Item = &[u8]> {
    let continues = |a: &u8, b: &u8| {
        (a.is_ascii_alphabetic() && b.is_ascii_lowercase()) || (a.is_ascii_uppercase() && b.is_ascii_uppercase())
    };
    name.chunk_by(continues).filter(|run| run[0].is_ascii_alphabetic())
}

/// Whether a name has one of some words, in any case. C runs words together, so one of four letters or more may also
/// start or end a longer one: `sdsfree`, `writev`. One that is written `=read` may not.
pub fn says(name: &[u8], wanted: &[impl AsRef<str>]) -> bool {
    words(name).any(|word| {
        wanted.iter().map(|it| it.as_ref().as_bytes()).any(|it| match word.len().checked_sub(it.len()) {
            _ if it.starts_with(b"=") => word.eq_ignore_ascii_case(&it[1..]),
            Some(0) => word.eq_ignore_ascii_case(it),
            Some(rest) if it.len() >= 4 => {
                word[..it.len()].eq_ignore_ascii_case(it) || word[rest..].eq_ignore_ascii_case(it)
            }
            _ => false,
        })
    })
}
