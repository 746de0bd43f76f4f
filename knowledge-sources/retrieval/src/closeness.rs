//! Turns one closeness factor for each attribute into one closeness, by fuzzy rules.

use std::sync::OnceLock;

use fuzzy_logic_rs::defuzzifications::TSKDefuzzifiers;
use fuzzy_logic_rs::fuzzy_inference_systems::TSKFIS;
use fuzzy_logic_rs::membership_functions::{Kind, MembershipFunction, Trapezoid};
use fuzzy_logic_rs::rules::Rule;
use fuzzy_logic_rs::s_norms::SNorms;
use fuzzy_logic_rs::t_norms::TNorms;
use fuzzy_logic_rs::variables::{InputVariable, TSKOutputVariable};
use plansight_model::flow_traits::Traits;
use plansight_model::signature::{Control, Signature};

/// What a rule asks of a factor.
#[derive(Clone, Copy)]
enum Is {
    Far,
    Near,
    Any,
}

use Is::{Any, Far, Near};

/// If the factors (data flow, control counts, control order, vocabulary) are so, the closeness is so. Between them the
/// rules cover every input, since the crate answers NaN where none fires. Names can only add to closeness.
const RULES: [([Is; 4], f64); 8] = [
    ([Near, Near, Near, Near], 1.0),
    ([Near, Near, Near, Far], 0.9),
    ([Near, Near, Far, Any], 0.75),
    ([Near, Far, Any, Near], 0.7),
    ([Near, Far, Any, Far], 0.5),
    ([Far, Near, Any, Near], 0.5),
    ([Far, Near, Any, Far], 0.25),
    ([Far, Far, Any, Any], 0.0),
];

/// Factors are rounded to tenths, so that each answer is worked out once.
const GRADES: usize = 11;

pub struct Closeness {
    system: TSKFIS,
    answers: Vec<OnceLock<f32>>,
}

impl Closeness {
    pub fn new() -> Self {
        let mut system = TSKFIS::new(SNorms::Max, TNorms::Product, TSKDefuzzifiers::Mean);
        for factor in ["flow", "counts", "order", "vocabulary"] {
            let mut input = InputVariable::new(factor.into(), (0.0, 1.0));
            // A trapezoid is 0 at its own edge, so each reaches past the range. The order is that of `Is`.
            for (name, [a, b, c, d]) in
                [("far", [-2.0, -1.0, 0.0, 1.0]), ("near", [0.0, 1.0, 2.0, 3.0]), ("any", [-2.0, -1.0, 2.0, 3.0])]
            {
                input.add_membership(MembershipFunction::new(name.into(), Kind::Trapezoid(Trapezoid::new(a, b, c, d))));
            }
            system.add_input(input);
        }
        let mut output = TSKOutputVariable::new("closeness".into());
        for ((factors, closeness), index) in RULES.into_iter().zip(0..) {
            output.add_constant_membership(closeness);
            system.add_rule(Rule::new_and(factors.map(|it| it as i32).into_iter().chain([index]).collect(), 1.0));
        }
        system.add_output(output);
        Self { system, answers: vec![OnceLock::new(); GRADES.pow(4)] }
    }

    /// From 0 to 1.
    pub fn between(&self, chunk: &Signature, plan: &Signature) -> f32 {
        let vocabulary = (shared_words(chunk, plan) as f64 / 2.0).min(1.0);
        let factors = [
            trait_overlap(chunk.flow.anywhere(), plan.flow.anywhere()),
            counts(chunk, plan),
            order(chunk, plan),
            vocabulary,
        ];
        let top = (GRADES - 1) as f64;
        let grades = factors.map(|it| (it * top + 0.5) as usize);
        let answer = &self.answers[grades.iter().fold(0, |index, grade| index * GRADES + grade)];
        *answer.get_or_init(|| self.system.compute_outputs(grades.map(|it| it as f64 / top).to_vec())[0] as f32)
    }
}

/// Level 6. A trait of the plan that the chunk lacks weighs twice as much as one that the chunk has besides.
pub fn trait_overlap(chunk: Traits, plan: Traits) -> f64 {
    let (missing, extra) = (f64::from(plan.without(chunk).count()), f64::from(chunk.without(plan).count()));
    let shared = f64::from(plan.count()) - missing;
    (shared + 1.0) / (shared + 1.0 + missing + extra / 2.0)
}

/// Level 5.
pub fn shared_words(chunk: &Signature, plan: &Signature) -> usize {
    plan.vocabulary.iter().filter(|word| chunk.vocabulary.binary_search(word).is_ok()).count()
}

/// Level 4: how far the two agree from the start.
fn order(chunk: &Signature, plan: &Signature) -> f64 {
    let agreed = chunk.structure.iter().zip(&plan.structure).take_while(|(a, b)| a == b).count();
    (agreed + 1) as f64 / (chunk.structure.len().max(plan.structure.len()) + 1) as f64
}

/// Levels 1 to 3. Loops tell more than conditionals, which come and go with the spelling.
fn counts(chunk: &Signature, plan: &Signature) -> f64 {
    let census = |it: &Signature| {
        it.structure.iter().fold([0_u32; 3], |[loops, conditionals, deepest], &(kind, depth)| {
            let is_loop = u32::from(kind == Control::Loop);
            [loops + is_loop, conditionals + 1 - is_loop, deepest.max(depth.into())]
        })
    };
    let (chunk, plan) = (census(chunk), census(plan));
    let gap = |index: usize| f64::from(chunk[index].abs_diff(plan[index]));
    1.0 / (1.0 + gap(0) + (gap(1) + gap(2)) / 4.0)
}
