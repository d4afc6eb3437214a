//! Why a brain decides as it does, in the names of its file, which the engine has forgotten.

use super::Brain;
use super::engine::InputTerm;
use super::reader::range;
use super::section::{Section, first_word, numbers};
use super::shape::bounded;
use super::vocabulary::{Decision, Senses};
use crate::error::Result;

/// The points of a membership curve.
const SAMPLES: usize = 160;

/// All that stays the same from thought to thought, in the order of the file.
#[derive(Clone, Debug, Default)]
pub struct Outline {
    pub inputs: Vec<Input>,
    /// Those of the blocks that are enabled.
    pub rules: Vec<Rule>,
    /// Each that is enabled, and its terms.
    pub outputs: Vec<(&'static str, Vec<String>)>,
}

#[derive(Clone, Debug)]
pub struct Input {
    /// An index into [`Senses::NAMES`].
    pub sense: usize,
    /// As declared, or else wide enough to show where its terms change.
    pub range: [f32; 2],
    /// Each term's name, and its membership at even steps from one end of the range to the other.
    pub terms: Vec<(String, Vec<f32>)>,
}

#[derive(Clone, Debug)]
pub struct Rule {
    pub block: String,
    pub line: usize,
    pub text: String,
}

/// One thought, in the order of the [`Outline`].
#[derive(Clone, Debug)]
pub struct Reasoning {
    /// Of each term of each input in turn.
    pub memberships: Vec<f32>,
    /// Of each rule, with its weight.
    pub strengths: Vec<f32>,
    /// Each output's value, unless it is left open or is a choice, and the truth of each term that a rule concludes.
    pub outputs: Vec<(Option<f32>, Truths)>,
}

/// Terms by their places among an output's, and how true each is.
type Truths = Vec<(usize, f32)>;

impl Brain {
    pub fn outline(&self) -> Result<Outline> {
        let sections = Section::split(&self.source)?;
        let all = |kind| sections.iter().filter(move |section| section.heading.key == kind);
        let (mut outline, mut terms) = (Outline::default(), self.engine.terms.iter());
        for section in all("InputVariable") {
            outline.inputs.extend(input(section, &mut terms)?);
        }
        for block in all("RuleBlock").filter(|block| block.flag("enabled", true) == Ok(true)) {
            outline.rules.extend(block.all("rule").map(|rule| Rule {
                block: block.heading.value.into(),
                line: rule.number,
                text: rule.value.into(),
            }));
        }
        for name in self.engine.outputs.iter().map(|output| Decision::NAMES[output.slot]) {
            let declared =
                all("OutputVariable").filter(|section| section.heading.value.eq_ignore_ascii_case(name));
            let terms = declared.flat_map(|section| section.all("term"));
            outline.outputs.push((name, terms.map(|term| first_word(term.value).0.into()).collect()));
        }
        Ok(outline)
    }

    /// The thought that these `senses` give a walker who has had none before.
    pub fn explain(&self, senses: &[f32; Senses::COUNT]) -> Reasoning {
        let (engine, mut decision) = (&self.engine, Decision::default());
        let (mut memberships, mut strengths) = (vec![0.0; engine.terms.len()], vec![0.0; engine.rules]);
        engine.fire(senses, &mut memberships, &mut strengths);
        engine.evaluate(senses, &mut decision.0);
        let value = |slot: usize| {
            Some(decision.0[slot]).filter(|x| !x.is_nan() && Decision::NAMES[slot] != "gesture")
        };
        Reasoning {
            memberships,
            outputs: engine
                .outputs
                .iter()
                .map(|it| (value(it.slot), it.truths(&strengths).collect()))
                .collect(),
            strengths,
        }
    }
}

fn membership(term: &InputTerm, x: f32) -> f32 {
    term.shape.membership(bounded(x, term.bounds))
}

/// Takes the input's own from the engine's `terms`. One with none has nothing to show.
fn input<'a>(section: &Section, terms: impl Iterator<Item = &'a InputTerm>) -> Result<Option<Input>> {
    let terms: Vec<_> = section.all("term").map(|line| first_word(line.value)).zip(terms).collect();
    let Some(&(_, &InputTerm { input: sense, .. })) = terms.first() else { return Ok(None) };
    let (mut low, mut high) = (f32::INFINITY, f32::NEG_INFINITY);
    for ((_, shape), term) in &terms {
        for x in changing(term, numbers(first_word(shape).1)?) {
            (low, high) = (low.min(x), high.max(x));
        }
    }
    let margin = 0.15 * (high - low);
    let mut choices = range(section)?.into_iter().chain([[low - margin, high + margin]]);
    let [low, high] =
        choices.find(|[low, high]| low < high && (high - low).is_finite()).unwrap_or([-1.0, 1.0]);
    let x = |step: usize| low + (high - low) * step as f32 / (SAMPLES - 1) as f32;
    let curve = |term| (0..SAMPLES).map(|step| membership(term, x(step))).collect();
    let terms = terms.iter().map(|&((name, _), term)| (name.into(), curve(term))).collect();
    Ok(Some(Input { sense, range: [low, high], terms }))
}

/// Values between which a term changes. Its own `numbers` are tried too, lest a narrow one be missed.
fn changing(term: &InputTerm, mut numbers: Vec<f32>) -> Vec<f32> {
    let ladder = std::iter::successors(Some(0.01_f32), |x| Some(x * 1.1)).take_while(|x| *x < 2000.0);
    numbers.retain(|x| x.is_finite());
    numbers.extend(ladder.flat_map(|x| [-x, x]));
    numbers.sort_by(f32::total_cmp);
    let changes = |pair: &&[f32]| (membership(term, pair[0]) - membership(term, pair[1])).abs() > 2e-3;
    numbers.windows(2).filter(changes).flatten().copied().collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    const BRAIN: &str = "
InputVariable: edge
  term: near Ramp 4 2
  term: odd Triangle 5 5.01 5.02
InputVariable: whim
InputVariable: mood
  range: -1 1
  term: good Ramp 0 1
OutputVariable: turn
  enabled: false
  defuzzifier: WeightedSum
  term: left Constant 9
OutputVariable: Speed
  defuzzifier: WeightedSum
  term: slow Constant 0.5
  term: fast Constant 2
RuleBlock: asleep
  enabled: false
  rule: if edge is near then speed is fast
RuleBlock: awake
  conjunction: AlgebraicProduct
  rule: if edge is near then speed is slow with 0.4
  rule: if edge is not near and mood is good then speed is fast  # and why
";

    #[test]
    fn each_rule_term_and_output_gets_its_own_figure_whatever_is_disabled() {
        let brain = Brain::parse(BRAIN).unwrap();
        let outline = brain.outline().unwrap();
        let rules: Vec<_> = outline.rules.iter().map(|rule| (rule.block.as_str(), rule.line)).collect();
        assert_eq!(rules, [("awake", 22), ("awake", 23)]);
        assert_eq!(outline.outputs, [("speed", vec!["slow".into(), "fast".into()])]);
        let reasoning = brain.explain(&Senses { edge: 2.5, mood: 0.5, ..Senses::default() }.to_array());
        assert_eq!(reasoning.memberships, [0.75, 0.0, 0.5]);
        assert_eq!(reasoning.strengths[..2], [0.75 * 0.4, 0.125]);
        assert_eq!(reasoning.outputs, [(Some(0.4), vec![(0, 0.75 * 0.4), (1, 0.125)])]);
    }

    #[test]
    fn curves_cover_the_declared_range_or_else_where_the_terms_change() {
        let [edge, mood] = &Brain::parse(BRAIN).unwrap().outline().unwrap().inputs[..] else { panic!() };
        assert_eq!((Senses::NAMES[mood.sense], mood.range), ("mood", [-1.0, 1.0]));
        assert!((1.3..2.0).contains(&edge.range[0]) && (5.02..5.8).contains(&edge.range[1]), "{edge:?}");
        let (name, near) = &edge.terms[0];
        assert_eq!((name.as_str(), near[0], near[SAMPLES - 1]), ("near", 1.0, 0.0));
    }
}
