//! Saying why no walk was found.

use std::ops::RangeInclusive;

use crate::error::Error;

/// Why some frames are no walk.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Fault {
    Still,
    Slow,
    Fast,
    Unsupported,
    Low,
    Short,
    Aside,
    Unsteady,
    NoSteps,
}

impl Fault {
    /// Of `checks` that each pass or do not.
    pub fn first(checks: impl IntoIterator<Item = (Self, bool)>) -> Option<Self> {
        checks.into_iter().find(|&(_, passes)| !passes).map(|(fault, _)| fault)
    }

    fn reason(self) -> &'static str {
        match self {
            Self::Still => "the body stays in one place",
            Self::Slow => "the steps are too slow",
            Self::Fast => "the steps are too fast",
            Self::Unsupported => "both feet leave the ground",
            Self::Low => "the body is not upright",
            Self::Short => "the steps are too short",
            Self::Aside => "the body does not go the way that it faces",
            Self::Unsteady => "no two whole steps in a row are alike and straight",
            Self::NoSteps => "no foot comes to rest twice",
        }
    }
}

/// Frames of a take's file that were judged and found wanting.
pub struct Rejection<'a> {
    pub fault: Fault,
    pub file: &'a str,
    pub frames: RangeInclusive<usize>,
}

/// The error that gives each reason, the commonest first, with the frames of the first file that it applies to.
pub fn no_walk(rejections: &[Rejection]) -> Error {
    let mut faults: Vec<Fault> = Vec::new();
    for Rejection { fault, .. } in rejections {
        faults.extend((!faults.contains(fault)).then_some(*fault));
    }
    let having = |fault: Fault| rejections.iter().filter(move |own| own.fault == fault);
    faults.sort_by_key(|&fault| std::cmp::Reverse(having(fault).count()));
    let reason = |&fault: &Fault| {
        let first = having(fault).next()?;
        let last = having(fault).rfind(|own| own.file == first.file)?;
        let of = if rejections.iter().all(|own| own.file == first.file) {
            String::new()
        } else {
            format!(" of {}", first.file)
        };
        Some(format!("in frames {}..{}{of} {}", first.frames.start(), last.frames.end(), fault.reason()))
    };
    let reasons: Vec<String> = faults.iter().filter_map(reason).collect();
    let cause =
        format!("no walk was found{}{}", if reasons.is_empty() { "" } else { ": " }, reasons.join("; "));
    Error::new(cause).mend(if faults.iter().any(|fault| matches!(fault, Fault::Slow | Fault::Fast)) {
        "if the file's frame time is wrong, give the right `fps` in a set's .toml file, with the frames of the walk"
    } else {
        "a crowd needs at least one whole cycle of plain walking, forwards: a left step and a right one. \
         If there is one, give its frames in a set's .toml file"
    })
}
