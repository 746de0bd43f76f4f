//! Small changes that mostly leave a text well formed, and so get further than changes of bytes do. The seeded tests use
//! this too.

use std::ops::Range;

use fastrand::Rng;

/// A word is replaced by another of its line.
const ALIKE: [&str; 7] = [
    "0 1 2 -1 63 64 255 65536 2147483647 4294967295 4294967296 9223372036854775807 18446744073709551615 \
     (-9223372036854775807-1) 0.5 1e308",
    "+ - * / % << >> & | ^ && || < <= > >= == != , = += -= *= /= %= <<=",
    "int char long unsigned double float void _Bool size_t const static int* int**",
    "if while switch sizeof",
    "break continue return else do",
    "++ -- ! ~",
    "strlen malloc calloc realloc free memcpy memset strcmp strncpy printf sprintf scanf getchar abs pow qsort exit",
];

/// Runs of letters and digits, and runs of operators.
fn words(text: &[u8]) -> Vec<Range<usize>> {
    let class = |byte: &u8| match byte {
        b'0'..=b'9' | b'a'..=b'z' | b'A'..=b'Z' | b'_' => 1,
        _ => 2 * u8::from(b"+-*/%<>&|^=!~".contains(byte)),
    };
    let mut end = 0;
    let runs = text.chunk_by(|a, b| class(a) == class(b)).map(|run| {
        end += run.len();
        end - run.len()..end
    });
    runs.filter(|run| class(&text[run.start]) > 0).collect()
}

pub fn mutate(text: &mut Vec<u8>, random: &mut Rng) {
    let words = words(text);
    let (Some(word), Some(other)) = (random.choice(&words).cloned(), random.choice(&words).cloned()) else { return };
    let line_of = |at: usize| {
        let start = text[..at].iter().rposition(|&byte| byte == b'\n').map_or(0, |before| before + 1);
        start..text[at..].iter().position(|&byte| byte == b'\n').map_or(text.len(), |length| at + length + 1)
    };
    let own = match text[word.start] {
        b'0'..=b'9' => Some(ALIKE[0]),
        _ => ALIKE.into_iter().find(|line| line.split(' ').any(|it| it.as_bytes() == &text[word.clone()])),
    };
    let (line, choice) = (line_of(word.start), random.u8(..10));
    let mut one_of = |line: &str| Vec::from(random.choice(Vec::from_iter(line.split(' '))).unwrap_or_default());
    let (old, new) = match (choice, own) {
        (0, _) => (line, Vec::new()),
        (1 | 2, _) => (line.start..line.start, text[line_of(other.start)].to_vec()),
        (3, _) => (word, one_of(ALIKE[0])),
        (4, None) => (word.clone(), [b"(", &text[word], &one_of(ALIKE[1]), &one_of(ALIKE[0]), b")"].concat()),
        (_, Some(own)) => (word, one_of(own)),
        (_, None) => (word, text[other].to_vec()),
    };
    text.splice(old, new);
}
