//! Compiles one rule: `if CONDITION then CONCLUSION and ... with WEIGHT`.

use super::engine::{MAX_NESTING, NEGATED, Op};
use super::norm::{Hedge, SNorm, TNorm};
use super::section::{keyword, number};
use crate::error::{Error, Result};

/// A variable as rules see it.
pub struct Variable<'a> {
    pub name: &'a str,
    pub enabled: bool,
    /// Each term's name and index.
    pub terms: Vec<(&'a str, usize)>,
}

/// What the words of a rule refer to.
pub struct Scope<'a> {
    pub inputs: &'a [Variable<'a>],
    pub outputs: &'a [Variable<'a>],
    pub conjunction: Option<TNorm>,
    pub disjunction: Option<SNorm>,
}

pub struct Rule {
    /// Ends with [`Op::Fire`].
    pub program: Vec<Op>,
    pub conclusions: Vec<Statement>,
}

/// `VARIABLE is HEDGES TERM`.
pub struct Statement {
    pub variable: usize,
    /// In the order they are applied: the one nearest the term first.
    pub hedges: Vec<Hedge>,
    /// None for `any`.
    pub term: Option<usize>,
}

impl Rule {
    pub fn compile(text: &str, scope: &Scope) -> Result<Self> {
        let spaced = text.replace('(', " ( ").replace(')', " ) ");
        let words: Vec<&str> = spaced.split_whitespace().collect();
        let mut parser = Parser { words: &words, scope, program: Vec::new() };
        parser.expect("if")?;
        parser.alternatives(0)?;
        parser.expect("then")?;
        let mut conclusions = vec![parser.statement("output", scope.outputs)?];
        while parser.accept("and") {
            conclusions.push(parser.statement("output", scope.outputs)?);
        }
        let weight = if parser.accept("with") { number(parser.next("a weight")?)? } else { 1.0 };
        if !(0.0..=1.0).contains(&weight) {
            return Err(Error::new(format!("a rule's weight must be from 0 to 1, not {weight}")));
        }
        if let Some(word) = parser.words.first() {
            return Err(Error::new(format!("expected the end of the rule, not `{word}`")));
        }
        parser.program.push(Op::Fire(weight));
        Ok(Self { program: parser.program, conclusions })
    }
}

struct Parser<'a> {
    words: &'a [&'a str],
    scope: &'a Scope<'a>,
    program: Vec<Op>,
}

impl<'a> Parser<'a> {
    fn alternatives(&mut self, depth: usize) -> Result<()> {
        self.requirements(depth)?;
        while self.accept("or") {
            self.requirements(depth)?;
            self.program.push(Op::Or(needed(self.scope.disjunction, "or", "disjunction: Maximum")?));
        }
        Ok(())
    }

    fn requirements(&mut self, depth: usize) -> Result<()> {
        self.operand(depth)?;
        while self.accept("and") {
            self.operand(depth)?;
            let norm = needed(self.scope.conjunction, "and", "conjunction: Minimum")?;
            match self.program.last_mut() {
                Some(last @ &mut Op::Term(term)) => *last = Op::AndTerm(norm, term),
                _ => self.program.push(Op::And(norm)),
            }
        }
        Ok(())
    }

    fn operand(&mut self, depth: usize) -> Result<()> {
        if self.accept("(") {
            if depth == MAX_NESTING {
                return Err(Error::new(format!(
                    "parentheses are nested deeper than the limit of {MAX_NESTING}"
                )));
            }
            self.alternatives(depth + 1)?;
            return self.expect(")");
        }
        if self.accept("not") {
            return Err(Error::new("`not` goes before a term").mend("write `edge is not near`"));
        }
        if let Some(output) = self.scope.outputs.iter().find(|output| self.comes(output.name)) {
            return Err(Error::new(format!("the output `{}` cannot be used in a condition", output.name)));
        }
        let Statement { variable, hedges, term } = self.statement("input", self.scope.inputs)?;
        if self.scope.inputs[variable].enabled {
            self.program.push(term.map_or(Op::Constant(1.0), |term| Op::Term(term as u8)));
            for hedge in hedges {
                match self.program.last_mut() {
                    Some(Op::Term(term)) if hedge == Hedge::Not => *term ^= NEGATED,
                    _ => self.program.push(Op::Hedge(hedge)),
                }
            }
        } else {
            self.program.push(Op::Constant(0.0));
        }
        Ok(())
    }

    fn statement(&mut self, kind: &str, variables: &[Variable]) -> Result<Statement> {
        let names: Vec<_> = variables.iter().map(|variable| variable.name).zip(0..).collect();
        let variable = keyword(kind, self.next(&format!("an {kind}"))?, &names)?;
        let Variable { name, terms, .. } = &variables[variable];
        self.expect("is")?;
        let mut hedges = Vec::new();
        while let Some(&(_, hedge)) = Hedge::NAMED.iter().find(|(name, _)| self.accept(name)) {
            hedges.push(hedge);
        }
        hedges.reverse();
        let term = match self.accept("any") {
            true => None,
            false => Some(keyword(&format!("`{name}` term"), self.next("a term")?, terms)?),
        };
        Ok(Statement { variable, hedges, term })
    }

    fn comes(&self, word: &str) -> bool {
        self.words.first().is_some_and(|next| next.eq_ignore_ascii_case(word))
    }

    fn accept(&mut self, word: &str) -> bool {
        self.comes(word) && self.words.split_off_first().is_some()
    }

    fn expect(&mut self, word: &str) -> Result<()> {
        match self.next(&format!("`{word}`"))? {
            found if found.eq_ignore_ascii_case(word) => Ok(()),
            found => Err(Error::new(format!("expected `{word}`, not `{found}`"))),
        }
    }

    fn next(&mut self, expected: &str) -> Result<&'a str> {
        let word = self.words.split_off_first().copied();
        word.ok_or_else(|| Error::new(format!("the rule ends where {expected} should be")))
    }
}

/// A setting of the rule block that `word` depends on.
pub fn needed<T>(setting: Option<T>, word: &str, example: &str) -> Result<T> {
    setting.ok_or_else(|| {
        Error::new(format!("the rule block does not say what `{word}` means"))
            .mend(format!("add `{example}` to it"))
    })
}
