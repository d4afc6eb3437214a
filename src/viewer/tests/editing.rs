//! Laying out a shot with the mouse.

use std::fs;

use super::*;
use crate::math::Vec3;
use crate::stage::Fate;
use crate::viewer::overlays::Pen;

const SCENE: &str = "\u{feff}# My shot.\r\nseconds = 8  # long enough\r\n\r\n[terrain]\r\nkind = 'flat'\r\n\r\n[field]\r\nsize = 24\r\n\r\n\
    [[group]]  # the extras\r\nname = 'extras'\r\ncount = 3  # few\r\n\r\n\
    [camera]\r\nposition = [0, 22, 20]\r\nlook_at = [0, 0, 0]\r\nfield_of_view = 45\r\n";

impl Desk {
    fn editing(source: &Path) -> Self {
        let mut desk =
            Self::open(&Recipe { source: source.into(), overrides: Overrides::default(), keep: None });
        desk.click("Edit");
        desk
    }

    fn pixel(&self, [x, y, z]: [f32; 3]) -> Pos2 {
        Pen::place(&self.studio().views[0], Vec3::new(x, y, z)).unwrap()
    }

    /// Over level ground.
    fn stroke(&mut self, from: [f32; 2], to: [f32; 2]) {
        let [from, to] = [from, to].map(|[x, z]| self.pixel([x, 0.0, z]));
        self.drag(PointerButton::Primary, from, to);
        self.settle();
    }

    fn line(&mut self, tool: &str, points: &[[f32; 2]]) {
        self.click(tool);
        points.iter().for_each(|&point| self.stroke(point, point));
        self.press(Key::Enter);
        self.settle();
    }

    fn choose(&mut self, id: u32) {
        let chest = self.shown(0).find(id).unwrap().pelvis() + Vec3::Y * 0.3;
        let at = self.pixel(chest.to_array());
        self.drag(PointerButton::Primary, at, at);
        self.wait_to_read(&format!("WALKER {id}"));
    }

    fn does(&mut self, button: &str) {
        self.click(button);
        self.settle();
    }
}

fn written(folder: &tempfile::TempDir) -> PathBuf {
    let path = folder.path().join("my shot.toml");
    fs::write(&path, SCENE).map(|()| path).unwrap()
}

#[test]
fn what_is_drawn_dragged_and_deleted_goes_into_the_file_and_undo_gives_back_its_very_bytes() {
    let folder = tempfile::tempdir().unwrap();
    let (path, has) = (written(&folder), |words: &str| {
        let text = fs::read_to_string(folder.path().join("my shot.toml")).unwrap();
        assert!(text.contains(words), "no {words} in {text}");
    });
    let mut desk = Desk::editing(&path);
    desk.click("Area");
    desk.stroke([-8.0, 2.0], [-5.0, 5.0]);
    has("area1 = { box = [[-8, 2], [-5, 5]] }");
    desk.stroke([-6.5, 3.5], [-5.5, 3.5]);
    desk.stroke([-4.0, 5.0], [-3.0, 6.0]);
    has("box = [[-7, 2], [-3, 6]]");
    desk.line("Wall", &[[0.0, -6.0], [4.0, -6.0], [4.0, -8.0]]);
    has("[[wall]]\r\npoints = [[0, -6], [4, -6], [4, -8]]");
    desk.line("Queue", &[[6.0, 0.0], [6.0, 4.0]]);
    desk.click("Seats");
    desk.stroke([-2.0, -2.0], [1.0, -2.0]);
    desk.line("Route", &[[6.1, 2.0], [2.0, 6.0], [0.0, -1.8], [-5.0, 3.0]]);
    has(r#"route = [{ queue = "queue1" }, [2, 6], { sit = "seats", wait = [20, 40] }, "area1"]"#);
    desk.enter("People", "5");
    has("[[group]]  # the extras\r\nname = 'extras'\r\ncount = 5  # few\r\n");
    desk.does("Add a group");
    desk.click("Leaves by");
    desk.does("area1");
    has("name = \"group1\"\r\ncount = 10\r\nexit = \"area1\"");
    assert_eq!(desk.studio().show.stage().cast.len(), 15);

    desk.stroke([0.0, -6.0], [0.0, -6.0]);
    desk.press(Key::Delete);
    desk.settle();
    assert!(!fs::read_to_string(&path).unwrap().contains("wall"));
    // What is in use cannot go.
    desk.stroke([-7.0, 2.0], [-7.0, 2.0]);
    desk.press(Key::Delete);
    desk.wait_to_read("unknown area `area1`");
    has("area1 = ");

    desk.press(Key::Plus);
    desk.settle();
    let eye = desk.studio().views[0].camera.eye;
    desk.does("Save the camera");
    assert!((desk.studio().show.stage().camera[0].position.y - eye.y).abs() < 0.01 && eye.y < 21.0);
    has("\u{feff}# My shot.\r\nseconds = 8  # long enough\r\n");

    let last = fs::read(&path).unwrap();
    (0..20).for_each(|_| desk.0.key_press_modifiers(Modifiers::COMMAND, Key::Z));
    desk.settle();
    assert_eq!(fs::read_to_string(&path).unwrap(), SCENE);
    (0..20).for_each(|_| desk.0.key_press_modifiers(Modifiers::COMMAND, Key::Y));
    desk.settle();
    assert_eq!(fs::read(&path).unwrap(), last);
}

#[test]
fn on_a_locked_take_a_note_for_one_walker_changes_no_other_and_leaves_the_camera() {
    let folder = tempfile::tempdir().unwrap();
    let mut desk = Desk::editing(&written(&folder));
    desk.0.state_mut().as_mut().unwrap().saver.folder = folder.path().to_str().unwrap().into();
    let camera = desk.studio().views[0].camera;
    desk.click("Lock the take");
    desk.wait_to_read("Kept 3 of 3");
    desk.0.state_mut().as_mut().unwrap().show.playhead.seek(420);
    desk.settle();
    let before = desk.shown(0);

    desk.choose(1);
    let mark = before.records[1].motion().root.position * 0.8;
    desk.click("Mark at 7.0 s");
    desk.stroke([mark.x, mark.z], [mark.x, mark.z]);
    let off = (desk.shown(0).records[1].motion().root.position - mark).length();
    assert!(off < 0.15, "{off} m");
    desk.choose(0);
    desk.does("Hide");
    assert_eq!(desk.studio().show.stage().fates, [Fate::Kept, Fate::New, Fate::Kept]);
    assert_eq!(desk.shown(0).records[1..], before.records[2..]);
    desk.does("Show 0");
    assert_eq!(desk.shown(0).records[0], before.records[0]);

    desk.choose(2);
    desk.click("Move start");
    desk.stroke([3.0, 3.0], [3.0, 3.0]);
    assert_eq!(desk.studio().show.stage().member(2).start.position, crate::math::Vec2::new(3.0, 3.0));
    assert_eq!(desk.studio().views[0].camera, camera);
}

#[test]
fn a_built_in_scene_is_copied_a_set_begins_a_scene_and_a_change_from_outside_is_never_written_over() {
    let folder = tempfile::tempdir().unwrap();
    let mut desk = Desk::open(&recipe("flat", FeetMode::Plant));
    desk.0.state_mut().as_mut().unwrap().saver.folder = folder.path().to_str().unwrap().into();
    desk.click("Edit");
    desk.does("Add a group");
    let copy = folder.path().join("flat-1/scene.toml");
    assert_eq!(desk.studio().loader.recipe.source, copy);

    let theirs = format!("# Theirs.\n{}", fs::read_to_string(&copy).unwrap());
    fs::write(&copy, &theirs).unwrap();
    desk.0.state_mut().as_mut().unwrap().undo(crate::viewer::editing::Way::Undo);
    desk.wait_to_read("changed outside the window");
    assert_eq!(fs::read_to_string(&copy).unwrap(), theirs);

    let set = folder.path().join("floor.obj");
    fs::write(&set, "v -9 2 -9\nv -9 2 9\nv 9 2 9\nv 9 2 -9\nf 1 2 3 4\n").unwrap();
    let mut desk = Desk::open(&recipe("flat", FeetMode::Plant));
    desk.0.state_mut().as_mut().unwrap().saver.folder = folder.path().to_str().unwrap().into();
    desk.drop_file(&set);
    desk.does("Edit");
    assert_eq!(desk.studio().loader.recipe.source, folder.path().join("floor-1.toml"));
    desk.0.event(Event::PointerMoved(desk.pixel([3.0, 2.0, -4.0])));
    desk.0.step();
    assert!((desk.studio().editor.cursor.unwrap() - Vec3::new(3.0, 2.0, -4.0)).length() < 0.01);
}
