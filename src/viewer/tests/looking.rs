//! Moving through time, and looking at walkers.

use std::sync::{RwLock, mpsc};

use super::*;
use crate::anim::Side;
use crate::measure::Meter;
use crate::viewer::backstage;

#[test]
fn a_click_on_a_walker_follows_it_and_opens_its_feet_and_brain() {
    let mut desk = Desk::open(&recipe("waves", FeetMode::Plant));
    assert!(desk.says("synthetic gait; --clips cmu-104"));
    desk.enter("Frame", "200");
    desk.settle();
    let (stage, view) = (desk.studio().show.stage().clone(), desk.studio().views[0].clone());
    let (moment, rect) = (view.still.moment(), view.place.rect());
    let seen = moment.records.iter().find_map(|record| {
        let pixel = view.camera.project(moment.stature(&stage, record).0, view.place.size)?;
        Some((*record, rect.min + egui::vec2(pixel.x, pixel.y)))
            .filter(|(_, at)| rect.shrink(90.0).contains(*at))
    });
    let (record, at) = seen.unwrap();
    desk.drag(PointerButton::Primary, at, at);
    desk.wait_to_read(&format!("Walker {}", record.id));
    assert!(desk.studio().title().ends_with(&format!("paused at frame 200, following walker {}", record.id)));
    desk.wait_for("three seconds of plots", |desk| desk.studio().show.panes[0].trace.contains_key(&20));
    let (member, layer) =
        (stage.member(record.id), record.motion().layers.into_iter().find(|it| it.weight > 0.0).unwrap());
    assert!(desk.says(&format!("{}: {:.2}", stage.set(member).clips[layer.clip].name, layer.weight)));
    assert!(
        ["Foot speed plot", "Contact plot", "Knee angle plot", "Hip drop plot"]
            .iter()
            .all(|plot| desk.says(plot))
    );
    for (tab, words) in
        [("Senses", "opening curves"), ("Rules", "if mood is any then go is yes"), ("Outputs", "yes: 0.50")]
    {
        desk.click(tab);
        assert!(desk.says(words), "{tab}");
    }
    desk.press(Key::Escape);
    assert!(!desk.says("Walker ") && !desk.studio().wants_to_quit);
}

#[test]
fn the_side_camera_holds_still_for_as_long_as_its_foot_is_down() {
    let mut desk = Desk::open(&recipe("waves", FeetMode::Off));
    desk.press(Key::G);
    let (id, mut cameras) = (desk.studio().operator.followed().unwrap(), Vec::new());
    for frame in (0..120).step_by(6) {
        desk.0.state_mut().as_mut().unwrap().show.playhead.seek(frame);
        desk.settle();
        let motion = desk.shown(0).find(id).unwrap().motion();
        let (camera, spot) = (desk.studio().views[0].camera, motion.footings[0].to);
        if motion.swing(Side::Left).is_none() {
            let eye = crate::math::Vec2::new(camera.eye.x, camera.eye.z) - spot.position;
            assert!(eye.normalized().dot(crate::math::Vec2::from_yaw(spot.yaw).left()) > 0.99);
            cameras.push((spot, camera));
        }
    }
    let stances: Vec<_> = cameras.chunk_by(|one, next| one.0 == next.0).collect();
    assert!((2..=4).contains(&stances.len()), "{}", stances.len());
    assert!(stances.iter().all(|stance| stance.iter().all(|(_, camera)| *camera == stance[0].1)));
}

#[test]
fn scrubbing_a_live_crowd_or_a_run_shows_the_very_frames_that_were_simulated() {
    let (folder, live) = (tempfile::tempdir().unwrap(), recipe("waves", FeetMode::Plant));
    let (run, expected) = (folder.path().join("a.run"), frames(live.open().unwrap()));
    record(&live, &run);
    for recipe in [live.clone(), live.with_source(run)] {
        let mut desk = Desk::open(&recipe);
        let track = desk.0.get_by_label("Timeline").rect();
        let at = |frame: u32| track.lerp_inside([frame as f32 / 359.0, 0.7]);
        for frame in [340, 15, 359, 200] {
            desk.drag(PointerButton::Primary, at(desk.frame()), at(frame));
            desk.settle();
            assert_eq!(desk.shown(0), expected[frame as usize]);
        }
        for (button, frame) in [("Step back", 199), ("Step back", 198), ("Step on", 199)] {
            desk.click(button);
            desk.settle();
            assert_eq!(desk.shown(0), expected[frame]);
        }
        desk.drag(PointerButton::Secondary, at(130), at(100));
        assert_eq!((desk.frame(), desk.studio().show.playhead.looped), (199, Some([100, 130])));
        desk.click("Play");
        for lap in [120..131, 100..110, 120..131] {
            desk.wait_for("the loop", |desk| {
                assert!((100..=130).contains(&desk.frame()));
                lap.contains(&desk.frame())
            });
        }
        desk.press(Key::L);
        desk.wait_for("the end", |desk| desk.studio().title().ends_with("ended at frame 359"));
    }
}

#[test]
fn a_runs_glitches_are_those_of_stats_and_a_click_goes_to_that_walker_and_frame() {
    let (folder, live) = (tempfile::tempdir().unwrap(), recipe("waves", FeetMode::Off));
    let (run, expected) = (folder.path().join("a.run"), frames(live.open().unwrap()));
    record(&live, &run);
    let mut meter = Meter::new(live.open().unwrap().stage().clone());
    expected.iter().for_each(|frame| meter.observe(frame));
    let report = meter.finish();
    let steps = report.crowd().get("steps").unwrap();

    let mut desk = Desk::open(&live.with_source(run));
    desk.click("Glitches");
    desk.wait_to_read(&format!("{steps} steps in the first 6.0 s"));
    let findings = desk.studio().show.panes[0].take.survey.findings();
    assert_eq!(findings.glitches, report.glitches(8));
    assert_eq!(f64::from(findings.slides.iter().sum::<u32>()), steps);
    let glitch = findings.glitches[0];
    let name = format!(
        "{} of walker {}, {}, at frame {}",
        glitch.kind.name(),
        glitch.walker,
        glitch.foot.name(),
        glitch.frame()
    );
    desk.click(&name);
    desk.settle();
    assert!((glitch.first..=glitch.last).contains(&desk.frame()));
    assert_eq!(desk.shown(0), expected[glitch.frame() as usize]);
    let operator = &desk.studio().operator;
    assert_eq!((operator.followed(), operator.foot), (Some(glitch.walker), Some(glitch.foot)));

    let row = desk.0.get_by_label(&name).rect().center();
    for pressed in [true, false, true, false] {
        let click = Event::PointerButton {
            pos: row,
            button: PointerButton::Primary,
            pressed,
            modifiers: Modifiers::NONE,
        };
        desk.0.input_mut().events.push(click);
        desk.0.step();
    }
    let playhead = &desk.studio().show.playhead;
    let [first, last] = playhead.looped.unwrap();
    assert!(
        first <= glitch.first && glitch.last <= last && playhead.halt().is_none() && playhead.speed < 1.0
    );

    desk.click("Walkers");
    let mut ranked: Vec<_> =
        report.walkers().map(|(id, figures)| (figures.get("slide_max_mm").unwrap(), id)).collect();
    ranked.sort_by(|a, b| b.0.total_cmp(&a.0));
    for _ in 0..2 {
        desk.click("Sort by worst");
        let tops = ranked.iter().map(|(_, id)| desk.0.get_by_label(&format!("walker {id}")).rect().top());
        assert!(tops.is_sorted());
        ranked.reverse();
    }
    desk.click(&format!("walker {}", ranked[5].1));
    assert_eq!(desk.studio().operator.followed(), Some(ranked[5].1));
}

#[test]
fn each_overlay_draws_something_and_h_hides_them_all() {
    let mut desk = Desk::open(&recipe("crossing", FeetMode::Plant));
    desk.enter("Frame", "300");
    desk.press(Key::F);
    desk.settle();
    desk.wait_for("footprints", |desk| desk.studio().show.panes[0].take.survey.findings().frames > 320);
    let drawn = |desk: &Desk| {
        let picture = desk.studio().views[0].place.rect();
        desk.0.output().shapes.iter().filter(|shape| shape.clip_rect == picture).count()
    };
    let mut before = drawn(&desk);
    for name in ["Skeleton", "Ghost", "Plant spots", "Toe trails", "Footprints", "Routes"] {
        desk.click(name);
        assert!(drawn(&desk) > std::mem::replace(&mut before, drawn(&desk)), "{name}");
    }
    desk.press(Key::H);
    assert!(drawn(&desk) <= 1 && !desk.says("Timeline"));
    desk.press(Key::Questionmark);
    desk.wait_to_read("Play or pause");
    desk.press(Key::Escape);
    assert!(!desk.says("Play or pause") && desk.studio().operator.followed().is_some());
}

#[test]
fn the_camera_and_the_panels_work_while_the_simulation_is_stuck() {
    let mut desk = Desk::open(&recipe("waves", FeetMode::Plant));
    let (gate, (stuck, is_stuck)) = (RwLock::new(()), mpsc::channel());
    std::thread::scope(|scope| {
        let closed = gate.write().unwrap();
        scope.spawn(|| {
            backstage::work(|| {
                rayon::broadcast(|_| {
                    stuck.send(()).unwrap();
                    drop(gate.read());
                })
            })
        });
        assert_eq!(is_stuck.iter().take(rayon::current_num_threads()).count(), rayon::current_num_threads());
        let (camera, first) = (desk.studio().views[0].camera, desk.shown(0).records);
        desk.enter("Frame", "300");
        desk.wait_to_read("Making frame 300");
        desk.press(Key::ArrowLeft);
        desk.wait_for("the camera", |desk| desk.studio().views[0].camera != camera);
        assert_eq!(desk.shown(0).records, first);
        drop(closed);
    });
    desk.settle();
    assert_eq!(desk.studio().show.panes[0].index(), Some(300));
}

#[test]
fn a_window_of_any_size_lays_out_and_keeps_its_pictures_inside_it() {
    let mut desk = Desk::open(&recipe("waves", FeetMode::Plant));
    desk.click("off");
    desk.press(Key::F);
    for key in [Key::B, Key::B, Key::Questionmark] {
        desk.press(key);
        for (width, height, scale) in
            [(160.0, 120.0, 1.0), (17.0, 17.0, 1.0), (701.0, 333.0, 1.25), (1400.0, 900.0, 2.0)]
        {
            desk.0.set_pixels_per_point(scale).step();
            desk.0.set_size(egui::vec2(width, height)).run_steps(2);
            let window = egui::Rect::from_min_size(Pos2::ZERO, egui::vec2(width, height));
            assert!(desk.studio().views.iter().all(|view| window.contains_rect(view.place.rect())));
        }
        assert_eq!(desk.studio().views.len(), 2);
    }
}
