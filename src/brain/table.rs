//! Any FLL engine, evaluated on a table in the FuzzyLite dataset format (FLD).

use std::io::{self, Write};

use super::engine::Engine;
use super::section::{Section, number};
use super::vocabulary::{Decision, Senses};
use super::{Brain, reader};
use crate::error::{Error, Result, closest};

/// An engine with whatever variables its file declares.
pub struct Tabulator<'a> {
    text: &'a str,
    engine: Engine,
    inputs: Vec<&'a str>,
    outputs: Vec<&'a str>,
}

impl<'a> Tabulator<'a> {
    pub fn parse(text: &'a str) -> Result<Self> {
        let sections = Section::split(text)?;
        let names = |kind: &str| -> Vec<&str> {
            sections
                .iter()
                .map(|section| section.heading)
                .filter(|h| h.key == kind)
                .map(|h| h.value)
                .collect()
        };
        let (inputs, outputs) = (names("InputVariable"), names("OutputVariable"));
        Ok(Self { text, engine: reader::read(text, &inputs, &outputs)?, inputs, outputs })
    }

    /// Why walkers could not use it, if it looks meant for them.
    pub fn fault_as_brain(&self) -> Option<Error> {
        let shares = |names: &[&str], ours: &[&str]| {
            names.iter().any(|name| ours.iter().any(|our| our.eq_ignore_ascii_case(name)))
        };
        let is_meant = shares(&self.inputs, &Senses::NAMES) || shares(&self.outputs, &Decision::NAMES);
        Brain::parse(self.text).err().filter(|_| is_meant)
    }

    /// The inputs of each row of a `table` in turn, in the engine's order.
    pub fn read(&self, table: &str) -> Result<Vec<f32>> {
        let is_blank = |line: &str| line.chars().all(|c| c.is_whitespace() || ",;".contains(c));
        let mut lines = (1..)
            .zip(table.lines())
            .map(|(number, line)| (number, without_comment(line)))
            .filter(|(_, line)| !is_blank(line))
            .peekable();
        let &(first_number, first) = lines.peek().ok_or_else(|| Error::new("the table has no rows"))?;
        let separator = [';', ','].into_iter().find(|&separator| first.contains(separator));
        let heading = cells(first, separator);
        let columns = if heading.iter().any(|cell| number(cell).is_ok()) {
            self.columns_in_order(heading.len(), separator)
        } else {
            lines.next();
            self.columns_by_name(&heading)
        };
        let columns = columns.map_err(|error| error.at_line(first_number))?;
        let mut values = Vec::new();
        for (number, line) in lines {
            let row = cells(line, separator);
            if row.len() != heading.len() {
                let cause = format!("this row has {} values, and the first {}", row.len(), heading.len());
                return Err(Error::new(cause).at_line(number));
            }
            for &column in &columns {
                values.push(finite(row[column]).map_err(|error| error.at_line(number))?);
            }
        }
        Ok(values)
    }

    /// Writes the names, and each row of what [`Tabulator::read`] gave with its outputs.
    pub fn write(&self, values: &[f32], out: &mut dyn Write) -> io::Result<()> {
        writeln!(out, "{} {}", self.inputs.join(" "), self.outputs.join(" "))?;
        let mut outputs = vec![f32::NAN; self.outputs.len()];
        for inputs in values.chunks(self.inputs.len()) {
            self.engine.evaluate(inputs, &mut outputs);
            let row: Vec<String> = inputs.iter().chain(&outputs).map(f32::to_string).collect();
            writeln!(out, "{}", row.join(" ").to_lowercase())?;
        }
        Ok(())
    }

    fn columns_in_order(&self, count: usize, separator: Option<char>) -> Result<Vec<usize>> {
        let inputs = self.inputs.len();
        // Between commas, the extra columns could as well be decimals.
        if count == inputs || count == inputs + self.outputs.len() && separator != Some(',') {
            return Ok((0..inputs).collect());
        }
        Err(Error::new(format!("this row has {count} values, and the engine {inputs} inputs"))
            .mend(format!("write numbers like -1.5 under the heading `{}`", self.inputs.join(" "))))
    }

    fn columns_by_name(&self, heading: &[&str]) -> Result<Vec<usize>> {
        let column = |name: &&str| {
            let mut own = (0..heading.len()).filter(|&column| heading[column].eq_ignore_ascii_case(name));
            match (own.next(), own.next()) {
                (Some(column), None) => Ok(column),
                (None, _) => Err(Error::new(format!("there is no column for the input `{name}`")).mend(
                    match closest(name, heading.iter().copied()) {
                        Some(near) => format!("is `{near}` a misspelling of it?"),
                        None => format!("begin the table with the heading `{}`", self.inputs.join(" ")),
                    },
                )),
                _ => Err(Error::new(format!("there are two columns for the input `{name}`"))),
            }
        };
        self.inputs.iter().map(column).collect()
    }
}

/// A spreadsheet's mark for a failed formula is no comment, or its row would be lost in silence.
fn without_comment(line: &str) -> &str {
    let failures = ["#N/A", "#DIV/0!", "#VALUE!", "#REF!", "#NAME?", "#NUM!", "#NULL!"];
    let mut marks = line.match_indices('#').map(|(at, _)| at);
    marks
        .find(|&at| !failures.iter().any(|failure| line[at..].starts_with(failure)))
        .map_or(line, |at| &line[..at])
}

/// FLD has white space between values. Spreadsheets save a `separator`, quotes and empty last columns.
fn cells(line: &str, separator: Option<char>) -> Vec<&str> {
    let cells: Vec<&str> = match separator {
        Some(separator) => line.trim_end().trim_end_matches(separator).split(separator).collect(),
        None => line.split_whitespace().collect(),
    };
    cells.into_iter().map(|cell| cell.trim().trim_matches('"')).collect()
}

fn finite(cell: &str) -> Result<f32> {
    let value = number(cell)?;
    if value.is_finite() {
        Ok(value)
    } else {
        Err(Error::new(format!("an input must be finite, not {cell}")))
    }
}
