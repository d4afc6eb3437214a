//! Small capture files for tests, and ways to damage them.

use proptest::prelude::*;

/// Two frames. The second lifts the left leg straight forward and turns the body to face +X.
pub const BVH: &str = "\
HIERARCHY
ROOT Hips
{
  OFFSET 0 9 0
  CHANNELS 6 Xposition Yposition Zposition Zrotation Xrotation Yrotation
  JOINT Leg
  {
    OFFSET 1 0 0
    CHANNELS 3 Xrotation Yrotation Zrotation
    End Site
    {
      OFFSET 0 -8 0
    }
  }
  JOINT Chest
  {
    OFFSET 0 2 0
    CHANNELS 3 Zrotation Yrotation Xrotation
    End Site
    {
      OFFSET 0 3 0
    }
  }
}
MOTION
Frames: 2
Frame Time: 0.025
1 8 2 10 20 30 40 50 60 -70 80 170
3 8.5 4 0 0 90 -90 0 0 0 0 0
";

/// Its bones are not in depth-first order, and the thigh's X axis is the body's Y.
pub const ASF: &str = "\
# A leg and a tail
:version 1.10
:units
  length 0.45
  angle deg
:documentation
  begin anywhere
:root
  order TX TY TZ RX RY RZ
  axis XYZ
  position 0 0 0
  orientation 0 0 0
:bonedata
  begin
    name tail
    direction 0 0 -1
    length 2
    axis 0 0 0 XYZ
  end
  begin
    name ltibia
    direction 0 -1 0
    length 4
    axis 0 0 0 XYZ
    dof rx
    limits (-10.0 170.0)
  end
  begin
    name lfemur
    direction 0 0 1
    length 5
    axis 0 0 90 XYZ
    dof rx rz
    limits (-160.0 20.0)
           (-inf inf)
  end
:hierarchy
  begin
    root lfemur tail
    lfemur ltibia
  end
";

pub const AMC: &str = "\
#!OML:ASF actor.asf
:FULLY-SPECIFIED
:DEGREES
1
root 0 9 0 0 0 0
lfemur 90 0
ltibia 0
2
ltibia 90
root 1 9 2 90 90 0
lfemur 0 0
";

/// `text` with a few stretches removed, repeated or overwritten.
pub fn mutated(text: &'static str) -> impl Strategy<Value = String> {
    let insert = prop_oneof![
        "[ -~\n]{0,3}",
        "\\PC",
        "\\{|\\}|nan|-inf|1e38|0|99999999999999999999| JOINT a | End Site |\nbegin\n|\nend\n| root ",
        (0..text.len(), 0..80usize).prop_map(move |(from, length)| text
            .chars()
            .skip(from)
            .take(length)
            .collect()),
    ];
    prop::collection::vec((0..text.len(), 0..6usize, insert), 1..4).prop_map(move |edits| {
        let mut letters: Vec<char> = text.chars().collect();
        for (from, length, insert) in edits {
            letters.splice(from.min(letters.len())..(from + length).min(letters.len()), insert.chars());
        }
        letters.into_iter().collect()
    })
}

#[track_caller]
pub fn assert_fails<T>(result: crate::error::Result<T>, parts: &[&str]) {
    let Err(error) = result else { panic!("no error, where one should say {parts:?}") };
    let message = error.to_string();
    assert!(parts.iter().all(|part| message.contains(part)), "{message}\nshould say {parts:?}");
}

/// The folder that an environment variable names, for tests that need files from outside the project.
pub fn folder_from(variable: &str) -> std::path::PathBuf {
    std::env::var_os(variable).unwrap_or_else(|| panic!("{variable} is not set")).into()
}

/// What every reader promises, whatever it was given.
pub fn is_sound(capture: &crate::import::capture::Capture) -> bool {
    let finite = |frame| {
        capture.world(frame).iter().all(|joint| {
            joint.position.length().is_finite() && (joint.rotation.dot(joint.rotation) - 1.0).abs() < 1e-3
        })
    };
    capture.frames() > 0 && capture.frame_time > 0.0 && (0..capture.frames()).all(finite)
}
