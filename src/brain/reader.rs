//! From the sections of an FLL file to an engine.

use super::engine::{Engine, InputTerm, MAX_RULES};
use super::norm::{SNorm, TNorm};
use super::output::{Conclusion, Defuzzifier, Linear, MAX_RESOLUTION, Method, Output};
use super::rule::{Rule, Scope, Statement, Variable, needed};
use super::section::{Section, first_word, keyword, number, numbers};
use super::shape::{MAX_TERMS, Shape};
use crate::error::{Error, Result};
use crate::math::Real;

/// The most inputs, and the most outputs.
const MAX_VARIABLES: usize = 128;
const UNBOUNDED: [f32; 2] = [f32::NEG_INFINITY, f32::INFINITY];

/// Compiles `text`. Its variables must be among `senses` and `actions`, whose order the engine then uses.
pub fn read(text: &str, senses: &[&str], actions: &[&str]) -> Result<Engine> {
    let sections = Section::split(text)?;
    let all = |kind| sections.iter().filter(move |section| section.heading.key == kind);
    let mut reader = Reader::default();
    all("InputVariable").try_for_each(|section| reader.input(section, senses))?;
    all("OutputVariable").try_for_each(|section| reader.output(section, actions))?;
    all("RuleBlock").try_for_each(|section| reader.rule_block(section))?;
    if all("RuleBlock").all(|section| section.all("rule").next().is_none()) {
        return Err(Error::new("this brain has no rules").mend("add a `RuleBlock:` with `rule:` lines"));
    }
    let mut enabled = reader.outputs.iter().map(|output| output.enabled);
    reader.engine.outputs.retain(|_| enabled.next() == Some(true));
    for output in &mut reader.engine.outputs {
        output.conclusions.sort_by_key(|conclusion| conclusion.term);
    }
    Ok(reader.engine)
}

#[derive(Default)]
struct Reader<'a> {
    engine: Engine,
    inputs: Vec<Variable<'a>>,
    /// Where each input comes from, and what it is clamped to.
    sources: Vec<(usize, [f32; 2])>,
    outputs: Vec<Variable<'a>>,
}

impl<'a> Reader<'a> {
    fn input(&mut self, section: &Section<'a>, senses: &[&str]) -> Result<()> {
        let (input, bounds) = (slot(section, "sense", senses, &self.inputs)?, bounds(section)?);
        let (variable, shapes) = variable(section, self.engine.terms.len(), shape)?;
        self.engine.terms.extend(shapes.into_iter().map(|shape| InputTerm { input, bounds, shape }));
        self.inputs.push(variable);
        self.sources.push((input, bounds));
        Ok(())
    }

    fn output(&mut self, section: &Section<'a>, actions: &[&str]) -> Result<()> {
        let slot = slot(section, "output", actions, &self.outputs)?;
        let aggregation = section.choice("aggregation", SNorm::NAMED)?;
        let (defuzzifier, resolution) = section
            .get("defuzzifier", defuzzifier)?
            .ok_or_else(|| section.lacks("defuzzifier", "Centroid"))?;
        let (variable, method) = if let Some(resolution) = resolution {
            aggregation.ok_or_else(|| section.lacks("aggregation", "Maximum"))?;
            let range = range(section)?.filter(|[low, high]| (high - low).is_finite());
            let [low, high] = range.ok_or_else(|| section.lacks("range", "0 1"))?;
            let points: Vec<f32> = (0..resolution)
                .map(|index| low.mix(high, (index as f32 + 0.5) / resolution as f32))
                .collect();
            let (variable, terms) = variable(section, 0, |name, text| {
                let shape = shape(name, text)?;
                Ok(points.iter().map(|&x| shape.membership(x)).collect())
            })?;
            (variable, Method::Mamdani { defuzzifier, points, terms })
        } else {
            let (variable, terms) = variable(section, 0, |name, text| self.linear(name, text))?;
            (variable, Method::Sugeno { average: defuzzifier == Defuzzifier::WeightedAverage, terms })
        };
        self.outputs.push(variable);
        self.engine.outputs.push(Output {
            slot,
            bounds: bounds(section)?,
            default: section.get("default", number)?.unwrap_or(f32::NAN),
            lock_previous: section.flag("lock-previous", false)?,
            aggregation: aggregation.unwrap_or(SNorm::UnboundedSum),
            method,
            conclusions: Vec::new(),
        });
        Ok(())
    }

    fn linear(&self, name: &str, text: &str) -> Result<Linear> {
        let factors =
            keyword("Takagi-Sugeno term", name, &[("Constant", 0), ("Linear", self.sources.len())])?;
        let numbers = numbers(text)?;
        if !(factors.max(1)..=factors + 1).contains(&numbers.len()) || numbers.iter().any(|x| !x.is_finite())
        {
            return Err(Error::new(format!("this {name} needs {} finite number(s)", factors + 1))
                .mend("a Constant has one; a Linear has one for each input, in order, and then a constant"));
        }
        Ok(Linear {
            factors: self
                .sources
                .iter()
                .zip(&numbers[..factors])
                .map(|(&(i, bounds), &x)| (i, bounds, x))
                .collect(),
            constant: numbers.get(factors).copied().unwrap_or(0.0),
        })
    }

    fn rule_block(&mut self, section: &Section<'a>) -> Result<()> {
        let scope = Scope {
            inputs: &self.inputs,
            outputs: &self.outputs,
            conjunction: section.choice("conjunction", TNorm::NAMED)?,
            disjunction: section.choice("disjunction", SNorm::NAMED)?,
        };
        let implication = section.choice("implication", TNorm::NAMED)?;
        section.choice("activation", &[("General", ())])?;
        let enabled = section.flag("enabled", true)?;
        let mut add = |text| {
            let rule = Rule::compile(text, &scope)?;
            if !enabled {
                return Ok(());
            } else if self.engine.rules == MAX_RULES {
                return Err(Error::new(format!("there are more rules than the limit of {MAX_RULES}")));
            }
            for Statement { variable, hedges, term } in rule.conclusions {
                let output = &mut self.engine.outputs[variable];
                let term = term.ok_or_else(|| Error::new("`any` cannot be a conclusion"))?;
                let implication = match output.method {
                    Method::Mamdani { .. } => needed(implication, "then", "implication: Minimum")?,
                    _ => TNorm::AlgebraicProduct,
                };
                output.conclusions.push(Conclusion { rule: self.engine.rules, term, hedges, implication });
            }
            self.engine.program.extend(rule.program);
            self.engine.rules += 1;
            Ok(())
        };
        section.all("rule").try_for_each(|line| line.read(&mut add))
    }
}

/// Which of the `known` names a variable has.
fn slot(section: &Section, kind: &str, known: &[&str], declared: &[Variable]) -> Result<usize> {
    section.heading.read(|name| {
        if name.is_empty() || name.contains(char::is_whitespace) {
            return Err(Error::new(format!("a variable's name is one word, not `{name}`")));
        } else if declared.len() == MAX_VARIABLES {
            return Err(Error::new(format!("there are more {kind}s than the limit of {MAX_VARIABLES}")));
        } else if declared.iter().any(|variable| variable.name.eq_ignore_ascii_case(name)) {
            return Err(Error::new(format!("`{name}` is declared twice")));
        }
        keyword(kind, name, &known.iter().copied().zip(0..).collect::<Vec<_>>())
    })
}

/// A variable whose terms are numbered from `first`, and what `read` makes of each one's kind and numbers.
fn variable<'a, T>(
    section: &Section<'a>,
    first: usize,
    read: impl Fn(&str, &str) -> Result<T>,
) -> Result<(Variable<'a>, Vec<T>)> {
    let mut terms: Vec<(&str, usize)> = Vec::new();
    let mut term = |text: &'a str| {
        let ((name, rest), index) = (first_word(text), first + terms.len());
        let (kind, numbers) = first_word(rest);
        if index == MAX_TERMS {
            return Err(Error::new(format!("there are more terms than the limit of {MAX_TERMS}")));
        } else if kind.is_empty() {
            return Err(Error::new("a term needs a name and a shape").mend("write `term: near Ramp 3 1`"));
        } else if terms.iter().any(|(other, _)| other.eq_ignore_ascii_case(name)) {
            return Err(Error::new(format!("the term `{name}` is declared twice")));
        }
        terms.push((name, index));
        read(kind, numbers)
    };
    let read_terms = section.all("term").map(|line| line.read(&mut term)).collect::<Result<_>>()?;
    Ok((Variable { name: section.heading.value, enabled: section.flag("enabled", true)?, terms }, read_terms))
}

fn shape(name: &str, text: &str) -> Result<Shape> {
    if ["Constant", "Linear"].iter().any(|sugeno| sugeno.eq_ignore_ascii_case(name)) {
        return Err(Error::new(format!("a {name} term needs an output with `defuzzifier: WeightedAverage`")));
    }
    Shape::new(name, text)
}

pub fn range(section: &Section) -> Result<Option<[f32; 2]>> {
    section.get("range", |text| match numbers(text)?[..] {
        [low, high] if low < high => Ok([low, high]),
        _ => Err(Error::new("a range is two numbers, the lower first")),
    })
}

fn bounds(section: &Section) -> Result<[f32; 2]> {
    let locked = section.flag("lock-range", false)?;
    Ok(range(section)?.filter(|_| locked).unwrap_or(UNBOUNDED))
}

/// The method, and its resolution if it is one that samples the output's range.
fn defuzzifier(text: &str) -> Result<(Defuzzifier, Option<usize>)> {
    let (name, option) = first_word(text);
    let method = keyword("defuzzifier", name, Defuzzifier::NAMED)?;
    if matches!(method, Defuzzifier::WeightedAverage | Defuzzifier::WeightedSum) {
        if !option.is_empty() {
            keyword("kind of inference", option, &[("TakagiSugeno", ()), ("Automatic", ())])?;
        }
        return Ok((method, None));
    }
    // pyfuzzylite leaves a resolution of 1000 out of the files that it writes.
    match if option.is_empty() { Ok(MAX_RESOLUTION) } else { option.parse() } {
        Ok(resolution @ 1..=MAX_RESOLUTION) => Ok((method, Some(resolution))),
        _ => Err(Error::new(format!(
            "a resolution is a whole number from 1 to {MAX_RESOLUTION}, not {option}"
        ))),
    }
}
