//! How suspicious a statement is, from the tests that run it.

use plansight_model::ranking::Technique;

/// For one statement: the failing and passing tests that execute it, and those that do not.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Counts {
    pub ef: u32,
    pub ep: u32,
    pub nf: u32,
    pub np: u32,
}

impl Counts {
    /// Higher is more suspicious. Never NaN.
    pub fn score(self, technique: Technique) -> f64 {
        let [ef, ep, nf, np] = [self.ef, self.ep, self.nf, self.np].map(f64::from);
        let (failed, passed) = (ef + nf, ep + np);
        let (cf, cs) = (ratio(ef, failed), ratio(ep, passed));
        match technique {
            Technique::Cgfl | Technique::Cpfl => {
                let (fc, su) = (ratio(ef, ef + ep), ratio(np, nf + np));
                if fc == 0.0 || su == 0.0 { f64::NEG_INFINITY } else { fc + cf + su }
            }
            Technique::Tarantula => ratio(cf, cf + cs),
            Technique::Ochiai => ratio(ef, (failed * (ef + ep)).sqrt()),
            // Infinite for a statement that the failing tests run, and no others.
            Technique::Dstar => {
                if ef == 0.0 {
                    0.0
                } else {
                    ef * ef / (ep + nf)
                }
            }
            Technique::Crosstab => {
                // The chi-square of a two-by-two table, over its total. The determinant has the sign of cf - cs.
                let determinant = ef * np - ep * nf;
                ratio(determinant * determinant.abs(), (ef + ep) * (nf + np) * failed * passed)
            }
        }
    }

    /// What is compared before the score: CGFL puts the statements that more failing tests run first.
    pub fn group(self, technique: Technique) -> u32 {
        if technique == Technique::Cgfl { self.ef } else { 0 }
    }
}

/// A share of nothing is 0.
fn ratio(part: f64, whole: f64) -> f64 {
    if whole == 0.0 { 0.0 } else { part / whole }
}
