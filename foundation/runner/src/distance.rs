//! How unlike two outputs are.

/// Texts are aligned this many bytes at a time, so the work grows only with their length.
const WINDOW: usize = u128::BITS as usize;

pub fn common_prefix(a: &[u8], b: &[u8]) -> usize {
    a.iter().zip(b).take_while(|(a, b)| a == b).count()
}

/// The bytes to put in and take out to make one text the other: the fewest where they differ within one window, and
/// otherwise perhaps more.
pub fn distance(a: &[u8], b: &[u8]) -> usize {
    let start = common_prefix(a, b);
    let (a, b) = (&a[start..], &b[start..]);
    let end = a.iter().rev().zip(b.iter().rev()).take_while(|(a, b)| a == b).count();
    let (a, b) = (&a[..a.len() - end], &b[..b.len() - end]);
    let (short, long) = if a.len() <= b.len() { (a, b) } else { (b, a) };
    let stride = long.len().div_ceil(short.len().div_ceil(WINDOW).max(1)).max(1);
    let width = short.len().div_ceil(short.len().div_ceil(WINDOW).max(1)).max(1);
    let common: usize = short.chunks(width).zip(long.chunks(stride)).map(|(a, b)| common_subsequence(a, b)).sum();
    a.len() + b.len() - 2 * common
}

/// The length of the longest one, a row of the usual table to a word.
fn common_subsequence(window: &[u8], other: &[u8]) -> usize {
    let mut places = [0u128; 256];
    window.iter().enumerate().for_each(|(index, &byte)| places[usize::from(byte)] |= 1 << index);
    let row = other.iter().fold(u128::MAX, |row, &byte| {
        let matches = row & places[usize::from(byte)];
        row.wrapping_add(matches) | (row - matches)
    });
    row.count_zeros() as usize
}
