//! Runs that are cut, damaged or made up.

use std::ops::Range;
use std::sync::LazyLock;

use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};
use surefoot::internal::anim::feet::FeetMode;
use surefoot::internal::frame::Frame;
use surefoot::internal::measure::Meter;
use surefoot::internal::run::{Source, verify};

use crate::common::{Desk, play};
use crate::fuzzed::readers::container::{self, HEADER, PREAMBLE};

struct Sound {
    bytes: Vec<u8>,
    frames: Vec<Frame>,
    sections: Vec<Range<usize>>,
}

/// A run of two chunks and a half.
static SOUND: LazyLock<Sound> = LazyLock::new(|| {
    let desk = Desk::new();
    desk.succeed("record flat --agents 2 --seconds 2.5 -o a.run");
    let bytes = desk.read("a.run");
    let sections = container::sections(&bytes);
    Sound { bytes, frames: play(&mut Source::open(&desk.path("a.run")).unwrap()).0, sections }
});

impl Sound {
    fn tagged(&self, tag: &[u8; 4]) -> impl Iterator<Item = Range<usize>> {
        self.sections.iter().filter(move |section| self.bytes[section.start..].starts_with(tag)).cloned()
    }

    /// Places all through the preamble, the first sections and the frames.
    fn places(&self) -> impl Iterator<Item = usize> {
        let chosen = self.sections[..6].iter().chain(&self.sections[self.sections.len() - 10..]);
        let within = |section: &Range<usize>| {
            [0, 5, 10, 13, 18, HEADER, section.len() / 2, section.len() - 1].map(|at| section.start + at)
        };
        (0..PREAMBLE).chain(chosen.flat_map(within))
    }
}

fn open(desk: &Desk, bytes: &[u8]) -> surefoot::Result<Source> {
    desk.write("a.run", bytes);
    Source::open(&desk.path("a.run"))
}

#[test]
fn a_cut_run_opens_up_to_its_last_whole_chunk_and_says_so() {
    let desk = Desk::new();
    for length in SOUND.places().skip(1) {
        // Each chunk has a block for each of its two bands.
        let whole = (SOUND.tagged(b"RECS").filter(|block| block.end <= length).count() / 2 * 60).min(150);
        match open(&desk, &SOUND.bytes[..length]) {
            Err(error) => assert!(whole == 0 && error.to_string().contains("cut short"), "{length}: {error}"),
            Ok(mut run) => {
                assert!(run.warning().unwrap().contains(&format!("{whole} of 150 frames")), "{length}");
                assert!(play(&mut run) == (SOUND.frames[..whole].to_vec(), None), "{length}");
            }
        }
    }
}

#[test]
fn one_flipped_bit_is_reported_and_never_played() {
    let desk = Desk::new();
    for at in SOUND.places() {
        let mut bytes = SOUND.bytes.clone();
        bytes[at] ^= 1 << (at % 8);
        let (frames, error) = match open(&desk, &bytes) {
            Ok(mut run) => play(&mut run),
            Err(error) => (Vec::new(), Some(error.to_string())),
        };
        let error = error.unwrap_or_else(|| panic!("a flip in byte {at} went unnoticed"));
        assert!(error.contains("a.run") && (at < PREAMBLE || error.contains("damaged")), "{at}: {error}");
        assert!(SOUND.frames.starts_with(&frames), "{at}");
    }
}

#[test]
fn chunks_out_of_order_and_bytes_after_the_end_are_damage() {
    let (desk, bytes) = (Desk::new(), &SOUND.bytes);
    let marks: Vec<usize> = SOUND.tagged(b"MARK").map(|mark| mark.start).collect();
    for wrong in [[&bytes[..marks[1]], &bytes[marks[2]..]].concat(), bytes.repeat(2)] {
        assert!(open(&desk, &wrong).err().unwrap().to_string().contains("damaged"));
    }
}

#[test]
fn damage_leaves_no_result_behind() {
    let (desk, mut bytes) = (Desk::new(), SOUND.bytes.clone());
    bytes[SOUND.tagged(b"RECS").next().unwrap().end - 5] ^= 4;
    desk.write("a.run", bytes);
    for command in ["verify", "stats --csv a.csv", "record -o b.run", "export --format bvh -o ."] {
        desk.fail(&format!("{command} a.run"), 1, &["a.run", "damaged", "frame 0"]);
    }
    assert_eq!(desk.list(""), ["a.run"]);
}

#[test]
fn a_section_that_unpacks_to_far_too_much_is_refused_unread() {
    let desk = Desk::new();
    for tag in [b"ACTS", b"KEYS", b"HGTS", b"CAST", b"STAY", b"RECS"] {
        let bytes = container::altered(&SOUND.bytes, SOUND.tagged(tag).next().unwrap(), |plain| {
            *plain = vec![0; 4 << 20]
        });
        assert!(open(&desk, &bytes).err().unwrap().to_string().contains("larger than it can be"));
    }
}

#[test]
fn a_made_up_run_with_good_checksums_never_panics() {
    let (desk, mut random) = (Desk::new(), Xoshiro256PlusPlus::seed_from_u64(104));
    let (mut refused, mut played) = (0, 0);
    for tag in [
        b"HEAD", b"ACTS", b"LEGS", b"KEYS", b"UPPR", b"GRND", b"HGTS", b"CAST", b"MARK", b"STAY", b"USED",
        b"RECS",
    ] {
        let sections: Vec<_> = SOUND.tagged(tag).collect();
        for _ in 0..24 {
            let bytes = container::altered(
                &SOUND.bytes,
                sections[random.random_range(0..sections.len())].clone(),
                |plain| {
                    for _ in 0..random.random_range(1..4) {
                        // Keeping the top bit keeps the length of a number, so the damage gets past the decoder.
                        let at = random.random_range(0..plain.len());
                        plain[at] ^= random.random_range(1..128);
                    }
                },
            );
            match open(&desk, &bytes).and_then(use_in_every_way) {
                Ok(()) => played += 1,
                Err(_) => refused += 1,
            }
        }
    }
    assert!(refused > 20 && played > 20, "{refused} refused and {played} played");
}

fn use_in_every_way(mut run: Source) -> surefoot::Result<()> {
    // Nearly all differ from a new simulation. What matters is that one can be made.
    let _ = verify(&mut run, || {});
    for feet in FeetMode::ALL {
        run.restart(Some(feet))?;
        let mut meter = Meter::new(run.stage().clone());
        while let Some(frame) = run.next_frame()? {
            meter.observe(frame);
        }
        serde_json::to_string(&meter.finish().crowd()).unwrap();
    }
    Ok(())
}
