//! Puts text into a file.

/// Text for a place in a file. It holds no line break.
#[derive(Clone, Debug)]
pub struct Insertion {
    pub at: u32,
    pub text: String,
}

/// The file with all the insertions. Those at one place keep their order.
pub fn apply(original: &[u8], mut insertions: Vec<Insertion>) -> Vec<u8> {
    insertions.sort_by_key(|insertion| insertion.at);
    let mut edited = Vec::with_capacity(original.len() + insertions.iter().map(|it| it.text.len()).sum::<usize>());
    let mut copied = 0;
    for Insertion { at, text } in insertions {
        edited.extend_from_slice(&original[copied..at as usize]);
        edited.extend_from_slice(text.as_bytes());
        copied = at as usize;
    }
    edited.extend_from_slice(&original[copied..]);
    edited
}
