//! Finding the released files, and holding results to their pins.

use std::path::{Path, PathBuf};

use serde_json::Value;

use crate::common::Desk;

/// Metres by which a place may differ from its pin.
pub const TOLERANCE: f64 = 0.0002;

/// A run of format 1.
#[derive(Clone, Copy)]
pub struct Run(pub &'static str);

pub const YARD: Run = Run("yard.run");
pub const QUARRY: Run = Run("quarry.run");
pub const RUNS: [Run; 5] = [Run("flat.run"), YARD, QUARRY, Run("throng.run.part"), Run("stroll.run")];

impl Run {
    /// A folder with this run in it, and none of the files that it was made from.
    pub fn desk(self) -> Desk {
        let desk = Desk::new();
        desk.write(self.0, read(self.0));
        desk
    }

    /// The text of its pin with this `extension`.
    pub fn pin(self, extension: &str) -> String {
        text(&format!("pins/{}.{extension}", self.0.split('.').next().unwrap()))
    }

    /// One part of its JSON pin.
    pub fn pinned(self, part: &str) -> Value {
        let pin = serde_json::from_str::<Value>(&self.pin("json")).unwrap().get(part).cloned();
        pin.unwrap_or_else(|| panic!("{} has no pin of its {part}", self.0))
    }

    /// The `--only` flag for the walkers whose motion is pinned.
    pub fn only(self) -> String {
        format!("--only {}", self.pinned("only").as_str().unwrap())
    }
}

pub fn path(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures/format-1").join(name)
}

/// The path as one argument of a [`Desk`]'s command.
pub fn quoted(name: &str) -> String {
    shlex::try_quote(path(name).to_str().unwrap()).unwrap().into_owned()
}

pub fn read(name: &str) -> Vec<u8> {
    std::fs::read(path(name)).unwrap_or_else(|error| panic!("{name}: {error}"))
}

pub fn text(name: &str) -> String {
    String::from_utf8(read(name)).unwrap()
}

pub fn json(bytes: impl AsRef<[u8]>) -> Value {
    serde_json::from_slice(bytes.as_ref()).unwrap()
}

pub fn distance(one: [f64; 3], other: [f64; 3]) -> f64 {
    one.iter().zip(other).map(|(a, b)| (a - b).powi(2)).sum::<f64>().sqrt()
}

/// Checks that `found` has all that is `pinned`. Objects may have more keys, and a number with a fraction may be off
/// by the `tolerance` for its place, which is `at` and the keys that lead to it.
pub fn assert_holds(found: &Value, pinned: &Value, at: &str, tolerance: fn(&str) -> f64) {
    match (found, pinned) {
        (Value::Object(found), Value::Object(pinned)) => {
            for (key, pinned) in pinned {
                let found = found.get(key).unwrap_or_else(|| panic!("{at} has lost `{key}`"));
                assert_holds(found, pinned, &format!("{at}.{key}"), tolerance);
            }
        }
        (Value::Array(found), Value::Array(pinned)) => {
            assert_eq!(found.len(), pinned.len(), "the length of {at}");
            for (index, (found, pinned)) in found.iter().zip(pinned).enumerate() {
                assert_holds(found, pinned, &format!("{at}[{index}]"), tolerance);
            }
        }
        (Value::Number(found), Value::Number(pinned)) if pinned.is_f64() => {
            let off = (found.as_f64().unwrap() - pinned.as_f64().unwrap()).abs();
            assert!(off <= tolerance(at), "{at} is {found}, and was {pinned}");
        }
        _ => assert_eq!(found, pinned, "{at}"),
    }
}
