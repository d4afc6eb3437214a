//! Runs from other versions: earlier, later, and of another simulation.

use std::path::Path;

use ciborium::Value;
use surefoot::internal::run::Source;
use surefoot::internal::scene::Scene;
use surefoot::internal::stage::{Member, Scenario};

use crate::common::{Desk, play};
use crate::fuzzed::readers::container;

/// A desk with `a.run` on it, and that run's hash.
fn recorded() -> (Desk, String) {
    let desk = Desk::new();
    let hash = desk.succeed("record crossing --agents 6 --seconds 1.5 -o a.run");
    (desk, hash)
}

/// Changes one field of the first section that has this `tag`.
fn edit(desk: &Desk, tag: &[u8; 4], field: &str, change: impl FnOnce(&mut Value)) {
    let run = desk.read("a.run");
    let section = container::sections(&run).into_iter().find(|section| run[section.start..].starts_with(tag));
    let edited = container::altered(&run, section.unwrap(), |plain| {
        let mut fields = ciborium::from_reader::<Value, _>(&plain[..]).unwrap().into_map().unwrap();
        if fields.iter().all(|(name, _)| name.as_text() != Some(field)) {
            fields.push((field.into(), Value::Null));
        }
        change(&mut fields.iter_mut().find(|(name, _)| name.as_text() == Some(field)).unwrap().1);
        plain.clear();
        ciborium::into_writer(&Value::Map(fields), plain).unwrap();
    });
    desk.write("a.run", edited);
}

#[test]
fn a_run_of_another_revision_is_whole_but_not_simulated_again() {
    let (desk, hash) = recorded();
    assert!(desk.succeed("verify a.run --strict").contains("match a new simulation"));
    edit(&desk, b"HEAD", "revision", |revision| *revision = 999.into());
    let said = desk.succeed("verify a.run");
    assert!(
        [&hash, "are whole", "could not be simulated again", "revision 999"]
            .iter()
            .all(|words| said.contains(words)),
        "{said}"
    );
    desk.fail("verify a.run --strict", 1, &["could not be simulated again"]);
    desk.succeed("record a.run --feet off -o b.run");
    assert!(desk.succeed("verify b.run").contains("revision 999"));

    let run = desk.read("a.run");
    let block =
        container::sections(&run).into_iter().rfind(|section| run[section.start..].starts_with(b"RECS"));
    desk.write("a.run", container::altered(&run, block.unwrap(), |plain| *plain.last_mut().unwrap() ^= 2));
    desk.fail("verify a.run", 1, &["states the hash"]);
}

#[test]
fn a_later_format_asks_for_an_upgrade() {
    let (desk, _) = recorded();
    let mut run = desk.read("a.run");
    assert_eq!(run[12..16], [2, 0, 0, 0]);
    run[12] = 3;
    desk.write("a.run", run);
    desk.fail("stats a.run", 1, &["a.run", "format 3", "upgrade"]);
}

#[test]
fn a_run_plays_and_exports_though_its_scene_and_brains_can_no_longer_be_read() {
    for (field, garbled) in
        [("scene", Value::from("agnets = [")), ("brains", Value::Array(vec!["Engin".into()]))]
    {
        let (desk, _) = recorded();
        let whole = |desk: &Desk| {
            desk.succeed("export a.run --format usd -o out");
            (desk.stats("a.run --feet ankle"), desk.list("out"), desk.read("out/crowd.usda"))
        };
        let before = whole(&desk);
        edit(&desk, b"TEXT", field, |text| *text = garbled);
        assert!(whole(&desk) == before);
        assert!(desk.succeed("verify a.run").contains("cannot be read"));
    }
}

#[test]
fn sections_fields_and_channels_that_this_version_does_not_know_are_passed_over() {
    let (desk, hash) = recorded();
    let (mut frames, _) = play(&mut Source::open(&desk.path("a.run")).unwrap());
    edit(&desk, b"HEAD", "weather", |weather| *weather = "rain".into());
    edit(&desk, b"HEAD", "channels", |channels| {
        *channels.as_array_mut().unwrap().last_mut().unwrap() = "sense.thirst".into()
    });
    let run = desk.read("a.run");
    let sections = container::sections(&run);
    let mut note = run[..sections[0].end].to_vec();
    note[container::PREAMBLE..][..4].copy_from_slice(b"note");
    let note = container::altered(&note, sections[0].clone(), |_| {}).split_off(container::PREAMBLE);
    let noted = sections.iter().flat_map(|section| [&run[section.clone()], &note]);
    desk.write(
        "a.run",
        [&run[..container::PREAMBLE], &note].into_iter().chain(noted).collect::<Vec<_>>().concat(),
    );

    // The channel that it now lacks reads as 0, and its hash is still that of what it stores.
    frames
        .iter_mut()
        .flat_map(|frame| &mut frame.records)
        .for_each(|record| *record.values.last_mut().unwrap() = 0);
    assert!(play(&mut Source::open(&desk.path("a.run")).unwrap()) == (frames, None));
    assert_eq!(desk.stats("a.run")["hash"], hash);
}

#[test]
fn a_channel_that_a_run_does_not_use_is_not_stored() {
    let (desk, _) = recorded();
    let run = desk.read("a.run");
    let frames = play(&mut Source::open(&desk.path("a.run")).unwrap()).0;
    let records: Vec<_> = frames[..60].iter().flat_map(|frame| &frame.records).collect();
    let channels = 0..records[0].values.len();
    let used =
        channels.clone().filter(|&channel| records.iter().any(|record| record.values[channel] != 0)).count();
    assert!(used + 5 <= channels.len(), "{used}");
    let bands =
        container::sections(&run).into_iter().filter(|section| run[section.start..].starts_with(b"RECS"));
    let mut columns = 0;
    for block in bands.take(2) {
        container::altered(&run, block, |plain| {
            columns += postcard::take_from_bytes::<usize>(plain).unwrap().0
        });
    }
    let walkers: std::collections::BTreeSet<u32> = records.iter().map(|record| record.id).collect();
    assert_eq!(columns, used * walkers.len());
}

/// Format 1 kept these only as the text of its scene, and has a frozen reading of that.
#[test]
fn a_first_format_run_has_the_groups_goals_obstacles_and_camera_that_its_scene_describes() {
    for name in ["flat.run", "yard.run", "throng.run.part"] {
        let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures/format-1").join(name);
        let run = Source::open(&path).unwrap();
        let (stage, scene): (_, Scene) = (run.stage(), run.scenario().unwrap().scene.clone());
        let fresh =
            Scenario::new(scene, run.scenario().unwrap().brains.clone(), stage.sets.clone()).unwrap().stage;
        assert_eq!(
            (&stage.groups, &stage.goals, &stage.camera),
            (&fresh.groups, &fresh.goals, &fresh.camera),
            "{name}"
        );
        assert_eq!((&stage.name, stage.has_comings_and_goings), (&fresh.name, fresh.has_comings_and_goings));
        assert!(stage.obstacles == fresh.obstacles, "{name}");
        let who = |member: &Member| (member.id, member.group, member.index, member.seed, member.hidden);
        assert!(stage.cast.iter().map(who).eq(fresh.cast.iter().map(who)), "{name}");
    }
}
