//! Variations of strings and formats.

use std::ops::Range;

use crate::conversions;

/// Other strings that may have been meant: with other line breaks, spaces, words, case or conversions.
pub fn variations(text: &[u8]) -> Vec<Vec<u8>> {
    let conversions = conversions(text);
    let bare = |gap: &[u8]| conversions.iter().map(|it| &text[it.clone()]).collect::<Vec<_>>().join(gap);
    let with_break = |text: &[u8]| [text, b"\n"].concat();
    let swapped = |from, to| text.iter().map(|&byte| if byte == from { to } else { byte }).collect::<Vec<_>>();
    let without = |unwanted| text.iter().copied().filter(|&byte| byte != unwanted).collect::<Vec<_>>();
    let mut all = vec![
        with_break(text),
        with_break(text.trim_ascii_end()),
        [text, b" "].concat(),
        text.trim_ascii_end().to_vec(),
        text.trim_ascii_start().to_vec(),
        without(b' '),
        swapped(b' ', b'\n'),
        swapped(b'\n', b' '),
        bare(b""),
        with_break(&bare(b" ")),
        with_break(&bare(b"\n")),
    ];
    if conversions.is_empty() {
        all.push(text.to_ascii_lowercase());
        all.push(text.iter().copied().filter(|byte| !byte.is_ascii_punctuation()).collect());
    }
    let respelled = |chosen: &[Range<usize>], (letters, modifier): (&[u8], &[u8])| {
        let mut text = text.to_vec();
        for conversion in chosen.iter().rev() {
            if letters.contains(&text[conversion.end - 1]) {
                text.splice(conversion.start + 1..conversion.end - 1, modifier.iter().copied());
            }
        }
        text
    };
    let spellings: [(&[u8], &[u8]); 6] =
        [(b"feg", b""), (b"feg", b".0"), (b"feg", b".1"), (b"feg", b".2"), (b"diux", b""), (b"diux", b"02")];
    all.extend(spellings.map(|spelling| respelled(&conversions, spelling)));
    all.retain(|other| other != text);
    all
}

/// Other formats for `scanf`: without the text between the conversions, which the input must match.
pub fn scans(format: &[u8]) -> Vec<Vec<u8>> {
    let parts: Vec<_> = conversions(format).into_iter().map(|it| &format[it]).collect();
    let mut all = vec![parts.concat(), [b" ", &parts.join(&b' ')[..]].concat()];
    all.retain(|other| other != format && !format.contains(&b'['));
    all
}
