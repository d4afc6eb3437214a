//! The hash, the length and the figures of a released run.

use surefoot::Crowd;

use super::fixtures::{RUNS, Run, assert_holds, json};

/// Counts are exact. The rest leaves room for other rounding and other bins.
pub fn tolerance(at: &str) -> f64 {
    match at.rsplit('_').next() {
        Some("mm" | "deg") => 1.0,
        _ => 0.02,
    }
}

#[test]
fn a_released_run_keeps_its_hash_and_its_figures() {
    for run in RUNS {
        assert_holds(&run.desk().stats(run.0), &run.pinned("stats"), run.0, tolerance);
    }
}

#[test]
fn a_released_run_verifies() {
    for run in RUNS {
        run.desk().succeed(&format!("verify {}", run.0));
    }
}

#[test]
fn the_library_gives_a_released_runs_frames_and_who_is_in_them() {
    for run in RUNS {
        let (desk, stats, cast) = (run.desk(), run.pinned("stats"), run.pinned("cast"));
        let (mut crowd, mut frames) = (Crowd::open(desk.path(run.0)).unwrap(), 0);
        assert_eq!(stats["cut_short"], crowd.is_cut_short(), "{}", run.0);
        let stays: Vec<[u32; 3]> = serde_json::from_value(run.pinned("stays")).unwrap();
        while let Some(frame) = crowd.next_frame().unwrap() {
            assert_eq!(frame.index(), frames);
            let due = stays.iter().filter(|&&[_, first, last]| (first..=last).contains(&frames));
            let present = frame.walkers().map(|walker| walker.id());
            assert!(present.eq(due.map(|&[id, ..]| id)), "{}, frame {frames}", run.0);
            for agent in cast["agents"].as_array().unwrap().iter().filter(|own| own["first_frame"] == frames)
            {
                let walker = frame.walkers().find(|walker| agent["id"] == walker.id()).unwrap();
                assert_eq!(agent["group"], walker.group(), "{}", run.0);
            }
            frames += 1;
        }
        assert_eq!(stats["frames"], frames, "{}", run.0);
    }
}

#[test]
fn a_released_run_that_was_killed_opens_by_its_final_name_with_a_warning() {
    let run = Run("throng.run.part");
    let (outcome, stats) = (run.desk().run("stats throng.run --json"), run.pinned("stats"));
    assert_eq!(outcome.code, Some(0), "{}", outcome.stderr);
    assert_eq!(json(outcome.stdout)["hash"], stats["hash"]);
    let words = ["warning", &stats["frames"].to_string()];
    assert!(words.iter().all(|word| outcome.stderr.contains(word)), "{}", outcome.stderr);
}
