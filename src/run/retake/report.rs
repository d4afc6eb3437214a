//! Who changed in a retake, and why.

use std::collections::BTreeMap;

use super::changes::{Change, Reason};
use super::clashes::Clash;
use crate::math::DT;
use crate::stage::{Fate, Member, Stage};

/// Of ranges of ids in a line, and of clashes.
const MOST_NAMED: usize = 12;

#[derive(Clone, Debug, Default)]
pub struct Report {
    /// A summary, and then a line for each reason.
    pub changes: Vec<String>,
    /// One for each pair that meets, the closest first.
    pub warnings: Vec<String>,
}

impl Reason {
    fn words(self) -> &'static str {
        match self {
            Self::Hidden => "hidden",
            Self::Dressed => "new colours or meshes, with the same motion",
            Self::Recast => "recast, on the same path",
            Self::Added => "added",
            Self::Shown => "no longer hidden",
            Self::Asked => "named by --redo",
            Self::Settings => "changed settings",
            Self::Start => "a changed start",
            Self::Clips => "changed clips",
            Self::Brain => "a changed brain",
            Self::Route => "a changed route, goal or queue",
            Self::Seat => "a changed seat",
            Self::Event => "reached by a changed event",
            Self::Obstacle => "a wall or an obstacle is now in the way",
            Self::Ground => "the ground has changed",
            Self::Longer => "the run is longer",
            Self::Party => "in a party with someone who changed",
        }
    }
}

impl Report {
    /// `selves` are the cast of a `stage` as they were on an `old` one.
    pub(super) fn new(
        old: &Stage,
        selves: &[Option<&Member>],
        stage: &Stage,
        changes: &[Option<Change>],
        clashes: &[Clash],
    ) -> Self {
        let mut reasons: BTreeMap<Reason, Vec<u32>> = BTreeMap::new();
        for (member, own) in stage.cast.iter().zip(selves) {
            let looks = |stage: &Stage, own: &Member| {
                (own.look, stage.prop(own).map(|prop| prop.figure.name.clone()))
            };
            let reason = match stage.fate(member.id) {
                Fate::Resumed(_) | Fate::New => changes[member.id as usize].map(|(_, reason)| reason),
                Fate::Recast => Some(Reason::Recast),
                Fate::Kept if member.hidden => own.filter(|own| !own.hidden).map(|_| Reason::Hidden),
                Fate::Kept => {
                    own.filter(|own| looks(old, own) != looks(stage, member)).map(|_| Reason::Dressed)
                }
            };
            reason.into_iter().for_each(|reason| reasons.entry(reason).or_default().push(member.id));
        }
        let kept =
            stage.cast.iter().filter(|member| stage.fate(member.id) == Fate::Kept && !member.hidden).count();
        let simulated = stage.fates.iter().filter(|&&fate| fate > Fate::Recast).count();
        let how = if stage.feet == old.feet { "bit for bit" } else { "but for their feet mode" };
        let mut lines =
            vec![format!("Kept {kept} of {} walkers {how}, and simulated {simulated}", stage.cast.len())];
        lines.extend(
            reasons
                .iter()
                .map(|(reason, ids)| format!("  {}: {}{}", named(ids), reason.words(), since(stage, ids))),
        );
        let gone = old.cast.len() - selves.iter().flatten().count();
        lines.extend((gone > 0).then(|| format!("  {gone} of the old take: no longer in the scene")));

        let mut clashes = clashes.to_vec();
        clashes.sort_by(|one, other| one.metres.total_cmp(&other.metres));
        let mut warnings: Vec<String> =
            clashes.iter().take(MOST_NAMED).map(|clash| warning(stage, clash)).collect();
        warnings.extend(
            (clashes.len() > MOST_NAMED).then(|| format!("{} more pairs meet", clashes.len() - MOST_NAMED)),
        );
        Self { changes: lines, warnings }
    }
}

fn warning(stage: &Stage, &Clash { id, other, frame, at, metres }: &Clash) -> String {
    let when = format!("{metres:.2} m apart at {:.1} s, at [{:.1}, {:.1}]", frame as f32 * DT, at.x, at.z);
    if stage.fate(id) > Fate::Recast {
        format!("walker {id} cannot avoid walker {other}, who is kept: they are {when}; add `--redo {other}`")
    } else {
        format!(
            "the new bodies of walkers {id} and {other} collide: they are {when}; `record --keep` with `--redo {other}` may part them"
        )
    }
}

/// As `--redo` takes them.
fn named(ids: &[u32]) -> String {
    let runs: Vec<&[u32]> = ids.chunk_by(|one, next| one + 1 == *next).collect();
    let range = |run: &&[u32]| {
        if let [first, .., last] = run { format!("{first}..{last}") } else { run[0].to_string() }
    };
    let listed = runs.iter().take(MOST_NAMED).map(range).collect::<Vec<_>>().join(",");
    match ids.len() {
        1 => format!("walker {listed}"),
        count if runs.len() > MOST_NAMED => format!("walkers {listed} and others, {count} in all"),
        _ => format!("walkers {listed}"),
    }
}

/// From when they are simulated, if they are.
fn since(stage: &Stage, ids: &[u32]) -> String {
    let first = |&id: &u32| match stage.fate(id) {
        Fate::Resumed(last) => Some(last),
        fate => (fate == Fate::New).then_some(0),
    };
    let seconds = |frame: u32| format!("{:.1}", frame as f32 * DT);
    match (ids.iter().filter_map(first).min(), ids.iter().filter_map(first).max()) {
        (_, Some(0)) => "; simulated from the start".into(),
        (Some(first), Some(last)) if first == last => format!("; simulated from {} s", seconds(first)),
        (Some(first), Some(last)) => {
            format!("; simulated from between {} and {} s", seconds(first), seconds(last))
        }
        _ => String::new(),
    }
}
