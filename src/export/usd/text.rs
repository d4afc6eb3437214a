//! Values as USD's text format spells them.

use std::collections::BTreeSet;
use std::fmt::{self, Display, Formatter, Write as _};
use std::io::{self, Write};

use clap::ValueEnum;
use serde_json::Value;

use crate::export::picture::Level;
use crate::files::{ZEROS, four_digits, push_bytes};
use crate::math::Quat;

/// A number to five places: 0.01 mm, or 0.001 degrees of a rotation.
pub struct Number(pub f32);

impl Display for Number {
    /// Done in integers, as formatting floats would dominate an export's time.
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let mut units = (f64::from(self.0).abs() * 1e5 + 0.5) as u64;
        let (mut text, mut first, mut places) = ([0; 24], 24, 5);
        let sign = (self.0 < 0.0 && units > 0).then_some(b'-');
        while places > 0 && units.is_multiple_of(10) {
            (units, places) = (units / 10, places - 1);
        }
        let mut push = |byte: u8| (text[first - 1], first) = (byte, first - 1);
        for place in 0.. {
            if place == places && places > 0 {
                push(b'.');
            }
            push(b'0' + (units % 10) as u8);
            units /= 10;
            if units == 0 && place >= places {
                break;
            }
        }
        sign.into_iter().for_each(push);
        f.write_str(std::str::from_utf8(&text[first..]).map_err(|_| fmt::Error)?)
    }
}

/// Adds `[(w,x,y,z),...]`. These are nearly all of an export, so they have four places, which keep a foot within
/// 0.2 mm, and no zero before the point.
pub fn push_rotations(text: &mut Vec<u8>, rotations: &[Quat]) {
    for (index, own) in rotations.iter().enumerate() {
        text.push(if index == 0 { b'[' } else { b',' });
        for (before, part) in b"(,,,".iter().zip([own.w, own.x, own.y, own.z]) {
            let units = (part.abs() * 1e4 + 0.5) as i32 as u32;
            let (digits, sign) = (four_digits(units % 10_000), usize::from((part < 0.0) & (units > 0)));
            let first = if digits == 0 { b'0' + u8::from(units > 0) } else { b'.' };
            let number = u64::from(first) | u64::from(digits | ZEROS) << 8;
            let signed = (number << 8 | u64::from(b'-')) >> (8 * (1 - sign));
            push_bytes(
                text,
                signed << 8 | u64::from(*before),
                6 + sign - digits.leading_zeros() as usize / 8,
            );
        }
        text.push(b')');
    }
    text.push(b']');
}

/// A prim with a variant for each level of a mesh. `more` is its other metadata, each after a semicolon, and its properties.
pub fn write_levels(
    prim: &str,
    chosen: Level,
    more: [&str; 2],
    out: &mut dyn Write,
    write: impl Fn(usize, &mut dyn Write) -> io::Result<()>,
) -> io::Result<()> {
    let [metadata, properties] = more;
    writeln!(
        out,
        "\n{prim} (variants = {{ string level = \"{}\" }}; prepend variantSets = \"level\"{metadata})",
        chosen.name()
    )?;
    writeln!(out, "{{\n{properties}  variantSet \"level\" = {{")?;
    for (level, name) in Level::value_variants().iter().map(|own| own.name()).enumerate() {
        writeln!(out, "  \"{name}\" {{")?;
        write(level, out)?;
        writeln!(out, "  }}")?;
    }
    writeln!(out, "  }}\n}}")
}

/// `(1,2,3)`.
pub fn tuple<const N: usize>(numbers: [f32; N]) -> impl Display {
    between('(', numbers.into_iter().map(Number), ')')
}

/// `[a,b,c]`.
pub fn array<T: Display>(items: impl Iterator<Item = T> + Clone) -> impl Display {
    between('[', items, ']')
}

fn between<T: Display>(open: char, items: impl Iterator<Item = T> + Clone, close: char) -> impl Display {
    fmt::from_fn(move |f| {
        f.write_char(open)?;
        for (index, item) in items.clone().enumerate() {
            if index > 0 {
                f.write_char(',')?;
            }
            item.fmt(f)?;
        }
        f.write_char(close)
    })
}

/// Any text, as a string that holds just that.
pub fn quoted(text: &str) -> String {
    let escaped = |c: char| match c {
        '"' | '\\' => format!("\\{c}"),
        // An escape by number would take in any digit after it, if it had fewer than three.
        _ if c.is_ascii_control() => format!("\\{:03o}", u32::from(c).max(1)),
        _ => c.into(),
    };
    format!("\"{}\"", text.chars().map(escaped).collect::<String>())
}

/// A type, and a value of it.
pub fn typed(value: &Value) -> (&'static str, String) {
    match value {
        Value::String(text) => ("string", quoted(text)),
        Value::Number(number) if number.is_f64() => ("double", number.to_string()),
        Value::Number(number) if number.as_i64().is_some_and(|whole| i32::try_from(whole).is_ok()) => {
            ("int", number.to_string())
        }
        other => ("string", quoted(&other.to_string())),
    }
}

/// Gives out names for the prims of one parent. USD allows few characters in them, so the user's own text goes
/// beside each as its `displayName`.
#[derive(Default)]
pub struct Identifiers(BTreeSet<String>);

impl Identifiers {
    pub fn of(&mut self, name: &str) -> String {
        let mut word = name.replace(|c: char| !c.is_ascii_alphanumeric(), "_");
        if word.chars().next().is_none_or(|first| first.is_ascii_digit()) {
            word.insert(0, '_');
        }
        unused(&word, &mut self.0)
    }
}

/// Takes `name`, or else the first of `name_2`, `name_3` and so on that is free.
pub fn unused(name: &str, taken: &mut BTreeSet<String>) -> String {
    let copies = (2..).map(|copy| format!("{name}_{copy}"));
    std::iter::once(name.into()).chain(copies).find(|name| taken.insert(name.clone())).unwrap_or_default()
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    #[test]
    fn names_become_distinct_identifiers_and_closed_strings() {
        let mut names = Identifiers::default();
        assert_eq!(
            ["a/b", "a\"b", "=1", "2", ""].map(|name| names.of(name)),
            ["a_b", "a_b_2", "_1", "_2", "_"]
        );
        assert_eq!(quoted("\"é\\\n1"), r#""\"é\\\0121""#);
        assert_eq!(tuple([0.0, -1e-7, 20.0, -0.05]).to_string(), "(0,0,20,-0.05)");
        let mut text = Vec::new();
        push_rotations(&mut text, &[Quat::from_array([-1e-5, 0.6, -0.012_34, -1.0]); 2]);
        assert_eq!(text, b"[(-1,0,.6,-.0123),(-1,0,.6,-.0123)]");
    }

    proptest! {
        #![proptest_config(crate::testing::seeded())]
        #[test]
        fn a_number_reads_back_to_five_places(mantissa in -1f32..1.0, power in -6..6) {
            let number = mantissa * 10f32.powi(power);
            let read: f64 = Number(number).to_string().parse().unwrap();
            prop_assert!((read - f64::from(number)).abs() < 0.51e-5);
        }
    }
}
