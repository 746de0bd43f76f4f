//! A patch's rating as text.

use std::io::{self, Write};

use plansight_likelihood::THRESHOLD;

use super::{FAINT, HEADING, paint};
use crate::{Probability, Rating};

pub fn draw(out: &mut dyn Write, Rating { rating, score, reason }: &Rating) -> io::Result<()> {
    let word = if *rating == Probability::High { "high" } else { "low" };
    let score = paint(FAINT, format!("(score {score:.3}; high is {THRESHOLD} or more)"));
    writeln!(out, "{} {score}\n{reason}", paint(HEADING, word))
}
