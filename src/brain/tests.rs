//! Whole brains: against another implementation, against worked answers, and with mistakes in them.

use fuzzy_logic_rs::aggregations::Aggregations;
use fuzzy_logic_rs::defuzzifications::{Defuzzifiers, TSKDefuzzifiers};
use fuzzy_logic_rs::fuzzy_inference_systems::{MamdaniFIS, TSKFIS};
use fuzzy_logic_rs::implications::Implications;
use fuzzy_logic_rs::membership_functions::{Gaussian, MF, MFKind, Trapezoid, Triangle};
use fuzzy_logic_rs::membership_ranges::MembershipRange;
use fuzzy_logic_rs::rules::Rule;
use fuzzy_logic_rs::s_norms::SNorms;
use fuzzy_logic_rs::t_norms::TNorms;
use fuzzy_logic_rs::variables::{InputVariable, OutputVariable, TSKOutputVariable};
use proptest::prelude::*;

use super::engine::MAX_NESTING;
use super::vocabulary::{Decision, Senses};
use super::{Brain, reader};
use crate::testing::seeded;

const MAMDANI: &str = "\
InputVariable: a
  range: 0 10
  term: low Triangle -6 0 6
  term: high Trapezoid 2 7 11 12
InputVariable: b
  term: low Gaussian 2 2
  term: high Gaussian 8 3
OutputVariable: y
  range: -1 1
  aggregation: Maximum
  defuzzifier: Centroid 1000
  term: down Triangle -0.9 -0.6 0.1
  term: level Gaussian 0 0.2
  term: up Trapezoid 0 0.4 0.6 0.9
RuleBlock:
  conjunction: Minimum
  disjunction: Maximum
  implication: Minimum
  rule: if a is low and b is low then y is down
  rule: if a is low or b is high then y is level with 0.5
  rule: if a is high and b is high then y is up
";

/// [`MAMDANI`]'s inputs and rules, for the other implementation.
fn their_inputs_and_rules() -> ([InputVariable; 2], [Rule; 3]) {
    let inputs = [
        [
            MFKind::Triangle(Triangle::new(-6.0, 0.0, 6.0)),
            MFKind::Trapezoid(Trapezoid::new(2.0, 7.0, 11.0, 12.0)),
        ],
        [MFKind::Gaussian(Gaussian::new(2.0, 2.0)), MFKind::Gaussian(Gaussian::new(8.0, 3.0))],
    ];
    let inputs = inputs.map(|terms| {
        let mut input = InputVariable::new(String::new(), (0.0, 10.0));
        terms.into_iter().for_each(|term| input.add_membership(MF::new(String::new(), term)));
        input
    });
    (
        inputs,
        [
            Rule::new_and(vec![0, 0, 0], 1.0),
            Rule::new_or(vec![0, 1, 1], 0.5),
            Rule::new_and(vec![1, 1, 2], 1.0),
        ],
    )
}

/// `y`, which was `previous`.
fn evaluate(text: &str, inputs: [f32; 2], previous: f32) -> f32 {
    let mut outputs = [previous];
    reader::read(text, &["a", "b"], &["y"]).unwrap().evaluate(&inputs, &mut outputs);
    outputs[0]
}

/// A brain in which `a is up` is as true as `a`, and `y` is the degree of the one `rule`.
fn probe(rule: &str) -> String {
    format!(
        "InputVariable: a\nrange: 0 0.5\nterm: up Ramp 0 1\nInputVariable: b\nterm: up Ramp 0 1\n\
         OutputVariable: y\ndefuzzifier: WeightedSum\nterm: one Constant 1\n\
         RuleBlock:\nconjunction: Minimum\ndisjunction: Maximum\nrule: {rule}"
    )
}

#[track_caller]
fn assert_gives(text: &str, expected: f32) {
    let found = evaluate(text, [0.8, 0.3], 7.0);
    assert!((found - expected).abs() < 2e-3, "{found}, not {expected}, from\n{text}");
}

#[test]
fn conditions_follow_precedence_parentheses_and_hedges() {
    for (condition, expected) in [
        ("a is up or b is up and b is very up", 0.8),
        ("(a is up or b is up) and b is very up", 0.09),
        ("a is up and (b is not up)", 0.7),
        ("a is not very up", 0.36),
        ("a is very not up", 0.04),
        ("a is not not up", 0.8),
        ("a is somewhat up", 0.894),
        ("a is extremely up", 0.92),
        ("b is seldom up", 0.387),
        ("b is any", 1.0),
    ] {
        assert_gives(&probe(&format!("if {condition} then y is one")), expected);
    }
    assert_gives(&probe("IF a IS up THEN y IS very one WITH 0.5 # a comment"), 0.16);
}

/// FuzzyLite differs: it would give 0.64 for both.
#[test]
fn a_hedge_in_a_conclusion_leaves_the_later_conclusions_alone() {
    let second = "OutputVariable: z\ndefuzzifier: WeightedSum\nterm: one Constant 1\nRuleBlock:";
    let text = probe("if a is up then y is very one and z is one").replace("RuleBlock:", second);
    let mut outputs = [0.0; 2];
    reader::read(&text, &["a", "b"], &["y", "z"]).unwrap().evaluate(&[0.8, 0.3], &mut outputs);
    assert!((outputs[0] - 0.64).abs() < 1e-6 && (outputs[1] - 0.8).abs() < 1e-6, "{outputs:?}");
}

#[test]
fn each_norm_gives_its_textbook_value() {
    let names = ["Algebraic", "Bounded", "Drastic", "Einstein", "Hamacher", "Nilpotent"];
    let ands = [
        ("Product", 0.24),
        ("Difference", 0.1),
        ("Product", 0.0),
        ("Product", 0.2105),
        ("Product", 0.279),
        ("Minimum", 0.3),
    ];
    let ors = [("Sum", 0.86), ("Sum", 1.0), ("Sum", 1.0), ("Sum", 0.887), ("Sum", 0.816), ("Maximum", 1.0)];
    for (word, usual, cases) in [("and", "Minimum", ands), ("or", "Maximum", ors)] {
        for (family, (kind, expected)) in names.into_iter().zip(cases) {
            let text =
                probe(&format!("if a is up {word} b is up then y is one")).replace(": y", ": y\ndefault: 0");
            assert_gives(&text.replace(usual, &format!("{family}{kind}")), expected);
        }
    }
}

#[test]
fn each_defuzzifier_finds_its_point_of_a_clipped_ramp() {
    for (method, expected) in [
        ("Centroid", 0.6556),
        ("Bisector", 0.6928),
        ("SmallestOfMaximum", 0.8),
        ("MeanOfMaximum", 0.9),
        ("LargestOfMaximum", 1.0),
    ] {
        let text = probe("if a is up then y is one\nimplication: Minimum").replace("Constant 1", "Ramp 0 1");
        assert_gives(
            &text.replace("WeightedSum", &format!("{method} 1000\nrange: 0 1\naggregation: Maximum")),
            expected,
        );
    }
}

#[test]
fn defaults_locks_and_switches_take_effect() {
    let (fires, silent) = (probe("if a is up then y is one"), probe("if a is not any then y is one"));
    let set =
        |text: &str, section: &str, setting: &str| text.replace(section, &format!("{section}\n{setting}"));
    assert!(evaluate(&silent, [0.8, 0.3], 7.0).is_nan());
    assert_gives(&set(&silent, ": y", "default: 3"), 3.0);
    assert_gives(&set(&silent, ": y", "default: 3\nlock-previous: true"), 7.0);
    assert_gives(&set(&fires, ": y", "range: 0 0.6\nlock-range: true"), 0.6);
    assert_gives(&set(&fires, ": a", "lock-range: true"), 0.5);
    assert_gives(&set(&fires, ": y", "enabled: false"), 7.0);
    for section in [": a", "RuleBlock:"] {
        assert_gives(&set(&set(&fires, ": y", "default: 3"), section, "enabled: false"), 3.0);
    }
    assert_gives(&fires.replace("Constant 1", "Linear 1 2 3"), 0.8 * (0.8 + 0.6 + 3.0));
}

#[test]
fn the_deepest_nesting_evaluates_and_deeper_is_refused() {
    let nested = |depth| {
        let (open, close) = ("b is up or a is up and (".repeat(depth), ")".repeat(depth));
        probe(&format!("if {open} b is up or a is up and a is very up {close} then y is one"))
    };
    assert_gives(&nested(MAX_NESTING), 0.64);
    assert!(
        reader::read(&nested(10_000), &["a", "b"], &["y"]).unwrap_err().to_string().contains("limit of 14")
    );
}

#[test]
fn a_mistake_is_named_with_its_line_and_mend() {
    let many_rules = format!("RuleBlock:{}", "\nrule: if a is low then y is up".repeat(513));
    let many_terms: String = (0..200).map(|index| format!("term: t{index} Ramp 0 1\n")).collect();
    for (right, wrong, expected) in [
        ("Variable: a", "Variable: aa", "line 1: unknown sense `aa`\n  help: did you mean `a`?"),
        ("Variable: y", "Variable: yy", "line 8: unknown output `yy`\n  help: did you mean `y`?"),
        ("Variable: b", "Variable: a", "line 5: `a` is declared twice"),
        ("range: 0 10", "rnage: 0 10", "line 2: unknown key `rnage`\n  help: did you mean `range`?"),
        ("range: 0 10", "range 0 10", "line 2: expected `key: value`"),
        ("range: 0 10", "range: 10 0", "line 2: a range is two numbers"),
        ("range: 0 10", &many_terms, "line 130: there are more terms than the limit"),
        ("Triangle -6 0 6", "Function sin(x)", "line 3: unknown shape `Function`"),
        ("-6 0 6", "-6 0", "line 3: this Triangle needs 3 numbers"),
        ("-6 0 6", "6 0 -6", "line 3: this Triangle must have its numbers in rising order"),
        ("-6 0 6", "-6 0,5 6", "line 3: `0,5` is not a number"),
        ("Gaussian 2 2", "Gaussian 2 0", "line 6: this Gaussian has no width"),
        ("range: -1 1", "", "line 8: OutputVariable `y` has no range"),
        ("Centroid 1000", "Centroid 99999999999", "line 11: a resolution is a whole number"),
        ("Centroid 1000", "WeightedAverage Tsukamoto", "line 11: unknown kind of inference `Tsukamoto`"),
        ("Gaussian 0 0.2", "Constant 0", "line 13: a Constant term needs"),
        ("conjunction: Minimum", "activation: Highest 2", "line 16: unknown activation `Highest 2`"),
        (
            "conjunction: Minimum",
            "conjunction: none",
            "line 19: the rule block does not say what `and` means",
        ),
        ("b is low", "b is lwo", "line 19: unknown `b` term `lwo`\n  help: did you mean `low`?"),
        ("b is low", "(b is low", "line 19: expected `)`, not `then`"),
        ("b is low", "y is up", "line 19: the output `y` cannot be used in a condition"),
        ("with 0.5", "with 5", "line 20: a rule's weight must be from 0 to 1"),
        ("y is up", "y is", "line 21: the rule ends where a term should be"),
        ("RuleBlock:", &many_rules, "line 528: there are more rules than the limit"),
        ("rule:", "#", "this brain has no rules"),
    ] {
        let error =
            reader::read(&MAMDANI.replace(right, wrong), &["a", "b"], &["y"]).unwrap_err().to_string();
        assert!(error.starts_with(expected), "{error}");
    }
}

#[test]
fn a_walker_whose_brain_is_silent_walks_straight_on() {
    let text = probe("if mood is up then go is one").replace(": a", ": mood").replace(": b", ": whim");
    let mut decision = Decision::default();
    Brain::parse(&text.replace(": y", ": go")).unwrap().think(&Senses::default(), &mut decision);
    assert_eq!([decision.go(), decision.speed(), decision.turn(), decision.sidestep()], [1.0, 1.0, 0.0, 0.0]);
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn mamdani_inference_agrees_with_fuzzy_logic_rs(a in 0f32..10.0, b in 0f32..10.0, product: bool, bisect: bool) {
        let (norm, implication) =
            if product { (TNorms::Product, Implications::Product) } else { (TNorms::Min, Implications::Min) };
        let method = if bisect { Defuzzifiers::Bisection } else { Defuzzifiers::Centroid };
        let mut theirs = MamdaniFIS::new(SNorms::Max, norm, implication, Aggregations::Max, method);
        let mut y = OutputVariable::new(String::new(), (-1.0, 1.0), 1000);
        let universe = y.get_universe().clone();
        y.add_membership(MembershipRange::new_triangle(&universe, String::new(), -0.9, -0.6, 0.1));
        y.add_membership(MembershipRange::new_gaussian(&universe, String::new(), 0.0, 0.2));
        y.add_membership(MembershipRange::new_trapezoid(&universe, String::new(), 0.0, 0.4, 0.6, 0.9));
        theirs.add_output(y);
        let (inputs, rules) = their_inputs_and_rules();
        inputs.into_iter().for_each(|input| theirs.add_input(input));
        rules.into_iter().for_each(|rule| theirs.add_rule(rule));
        let expected = theirs.compute_outputs(vec![a.into(), b.into()])[0] as f32;

        let text = MAMDANI.replace("Minimum", if product { "AlgebraicProduct" } else { "Minimum" });
        let found = evaluate(&text.replace("Centroid", if bisect { "Bisector" } else { "Centroid" }), [a, b], 0.0);
        // A bisector is one of the samples, which are 0.002 apart and lie differently in the two.
        prop_assert!((found - expected).abs() < if bisect { 5e-3 } else { 1e-3 }, "{found}, not {expected}");
    }

    #[test]
    fn takagi_sugeno_inference_agrees_with_fuzzy_logic_rs(a in 0f32..10.0, b in 0f32..10.0) {
        let mut theirs = TSKFIS::new(SNorms::Max, TNorms::Min, TSKDefuzzifiers::Mean);
        let mut y = TSKOutputVariable::new(String::new());
        y.add_constant_membership(-2.0);
        y.add_constant_membership(0.5);
        y.add_linear_membership(vec![0.3, -0.1]);
        theirs.add_output(y);
        let (inputs, rules) = their_inputs_and_rules();
        inputs.into_iter().for_each(|input| theirs.add_input(input));
        rules.into_iter().for_each(|rule| theirs.add_rule(rule));
        let expected = theirs.compute_outputs(vec![a.into(), b.into()])[0] as f32;

        let text = MAMDANI
            .replace("Centroid 1000", "WeightedAverage")
            .replace("Triangle -0.9 -0.6 0.1", "Constant -2")
            .replace("Gaussian 0 0.2", "Constant 0.5")
            .replace("Trapezoid 0 0.4 0.6 0.9", "Linear 0.3 -0.1 0");
        prop_assert!((evaluate(&text, [a, b], 0.0) - expected).abs() < 1e-5);
    }

    #[test]
    fn a_mamdani_output_stays_in_its_range(a in -20f32..20.0, b in -20f32..20.0, norm in 0usize..9) {
        let text = MAMDANI.replace("Maximum", crate::brain::norm::SNorm::NAMED[norm].0).replace(": y", ": y\ndefault: 0");
        prop_assert!((-1.0..=1.0).contains(&evaluate(&text, [a, b], 0.0)));
    }
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 2000, ..seeded() })]

    #[test]
    fn a_mangled_brain_is_refused_or_gives_finite_results(
        edits in prop::collection::vec(
            (any::<prop::sample::Index>(), r"|\(|\)|\n|not|any|or|inf|-inf|nan|3e38|-3e38|0|Discrete|Bell|Ramp|\PC{1,3}"),
            1..3,
        ),
        inputs: [f32; 2],
        sugeno: bool,
    ) {
        let text = if sugeno { probe("if (a is up or b is up) then y is one") } else { MAMDANI.into() };
        let text = text.replace('\n', " \n");
        let mut words: Vec<&str> = text.split(' ').filter(|word| !word.is_empty()).collect();
        edits.iter().for_each(|(place, word)| *place.get_mut(&mut words) = word);
        let mut outputs = [f32::NAN];
        if let Ok(engine) = reader::read(&words.join(" "), &["a", "b"], &["y"]) {
            engine.evaluate(&inputs, &mut outputs);
        }
        prop_assert!(!outputs[0].is_infinite());
    }
}

#[test]
fn the_manual_has_a_working_example_and_lists_every_sense_and_output() {
    let manual = include_str!("../../docs/brains.md");
    let example = manual.split("```").find_map(|block| block.strip_prefix("fll")).unwrap();
    let mut decision = Decision::default();
    Brain::parse(example).unwrap().think(&Senses { temperament: 1.0, ..Senses::default() }, &mut decision);
    assert_eq!(decision.turn(), 20.0);
    for name in Senses::NAMES.iter().chain(&Decision::NAMES) {
        assert!(manual.contains(&format!("| `{name}` |")), "{name}");
    }
}
