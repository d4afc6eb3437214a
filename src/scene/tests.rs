//! What scenes are read as, and how mistakes in them are worded.

use super::*;
use crate::math::Vec2;

const AREAS: &str =
    "[areas]\nhome = [0, 0]\nshop = { box = [[4, 4], [6, 6]] }\ngate = { circle = [9, 0], radius = 1 }\n";

#[test]
fn a_mistake_in_the_staging_is_named_with_its_line() {
    // Each comes after the areas, a `[[group]]` and its count, so it begins on line 7.
    for (text, expected) in [
        ("exti = 'gate'", "line 7: unknown key `exti`\n  help: did you mean `exit`?"),
        ("exit = 'gaet'", "line 7: unknown area `gaet`\n  help: did you mean `gate`?"),
        ("exit = []", "line 7: `exit` must be 1 to 64 areas"),
        ("exit = 'gate'\nthen = 'stand'", "line 8: `then` does not go with `exit`"),
        ("then = 'repeat'", "line 5: there is no `route` to repeat"),
        ("route = [3, 4]", "line 7: `route` must be a list of stops"),
        ("route = [\n'home',\n{ to = 'shop', wiat = 3 }]", "line 9: unknown key `wiat`"),
        ("route = [{ wait = -1 }]", "line 7: `wait` must be a number of seconds"),
        ("route = [{}]", "line 7: `to` is missing"),
        ("area = [1, 2, 3, 4]", "line 7: `area` must be given as `[x, z]`"),
        ("area = [1e9, nan]", "line 7: `area` must be given as `[x, z]`"),
        ("area = { circle = [0, 0] }", "line 7: `radius` is missing"),
        ("area = { box = [[0, 0], [0, 5]] }", "line 7: `box` must be two opposite corners"),
        ("area = { polygon = [[0, 0], [2, 2], [2, 0], [0, 2]] }", "line 7: the polygon crosses itself"),
        ("area = 'home'\nformation = { at = [0, 0] }", "line 8: `formation` does not go with `area`"),
        ("speed = [1.5, 1.0]", "line 7: `speed` must be `[least, most]`"),
        ("speed = 30", "line 7: `speed` must be metres per second from 0.3 to 6, not 30"),
        ("speed = { mean = 1.2 }", "line 7: `deviation` is missing"),
        ("look = { top = 'red' }", "line 7: `top` must be a colour"),
        ("look = { shirt = '#ff0000' }", "line 7: unknown key `shirt`"),
        ("rate = 0", "line 7: `rate` must be walkers per second"),
        ("[[group]]\ncount = 1", "line 7: there is already a group named `crowd`"),
        ("[[group]]\nname = 'b'", "line 7: `count` is missing"),
        ("[[group]]\nname = 'b'\ncount = 200000", "line 7: a scene has at most"),
        ("[[walker]]\nid = 5", "line 8: `id` must be a whole number from 0 to 4, not 5"),
        ("[[walker]]\ngroup = 'crwod'\nindex = 0", "line 8: unknown group `crwod`"),
        ("[[walker]]\nid = 1\n[[walker]]\ngroup = 'crowd'\nindex = 1", "line 9: this walker is already"),
        ("[[wall]]\npoints = [[0, 0]]", "line 8: a wall needs 2 to"),
        ("[[obstacle]]\nheight = 2", "line 7: a shape has exactly one of"),
        ("[field]\nsize = [10, 9000]", "line 8: `size` must be a number of metres"),
        ("[field]\nbox = [[0, 0], [9, 0.5]]", "line 8: `box` must be two corners that are 1 to 1500 m apart"),
        ("[terrain]\nfile = 'a.tif'\nbox = [[-900, 0], [900, 5]]", "line 9: `box` must be two corners"),
        ("[terrain]\nfile = 'a.exr'\nsize = 9", "line 8: ground cannot be read from this kind of `file`"),
        ("[terrain]\nfile = 'a.obj'\noffset = [1, nan]", "line 9: `offset` must be `[x, y, z]` or `[x, z]`"),
        ("[terrain]\nfile = 'a.tif'\nscale = 2\nheights = [0, 1]", "`scale` does not go with `heights`"),
        ("speed\u{a0}= 1", "no-break space"),
        (r#"clips = "my\takes""#, "backslash"),
        ("speed = 1,2", "decimal point"),
        ("clips = \"C:\\Users\\me\"", "backslash"),
    ] {
        let error = Scene::parse(&format!("{AREAS}[[group]]\ncount = 5\n{text}")).unwrap_err().to_string();
        assert!(error.contains(expected), "{error}");
    }
}

#[test]
fn a_single_walker_keeps_what_it_does_not_change() {
    let scene = Scene::parse(&format!(
        "speed = 1.1\n{AREAS}[[group]]\nname = 'a'\ncount = 2\n\
         [[group]]\nname = 'b'\ncount = 4\nroute = ['shop']\nexit = 'gate'\n\
         [[walker]]\nid = 2\nroute = ['home']\n[[walker]]\nid = 3\nthen = 'wander'\n\
         [[walker]]\nid = 4\nexit = 'shop'\n[[walker]]\nid = 0\nroute = ['gate']"
    ))
    .unwrap();
    let way = |group: usize, index| {
        let itinerary = &scene.groups[group].role(index).itinerary;
        (itinerary.goals().map(|goal| scene.goals[goal].name.as_str()).collect::<String>(), itinerary.end)
    };
    assert_eq!(way(1, 3), ("`shop``gate`".into(), End::Leave));
    assert_eq!(way(1, 0), ("`home``gate`".into(), End::Leave));
    assert_eq!(way(1, 1), ("`shop`".into(), End::Wander));
    assert_eq!(way(1, 2), ("`shop``shop`".into(), End::Leave));
    assert_eq!([way(0, 0), way(0, 1)], [("`gate`".into(), End::Stand), (String::new(), End::Wander)]);
    assert_eq!(scene.goals.len(), 3);
    assert_eq!(scene.groups[1].role(0).traits.speed.unwrap().0, Spread::Even { min: 1.1, max: 1.1 });
}

#[test]
fn flags_share_walkers_in_proportion_and_give_every_group_the_same_clips() {
    let scene =
        Scene::parse("[[group]]\nname = 'a'\ncount = 30\nclips = 'cmu-16'\n[[group]]\ncount = 10").unwrap();
    let clips =
        |scene: &Scene| scene.bodies().iter().map(|[clips, _]| clips.name.clone()).collect::<Vec<_>>();
    assert_eq!(clips(&scene), ["cmu-16", "builtin"]);
    let with = |scene: Scene, agents| {
        scene.with(Overrides { agents: Some(agents), ..Overrides::default() }).unwrap()
    };
    let counts = |scene: Scene| [scene.groups[0].count, scene.groups[1].count];
    assert_eq!([1, 7, 400].map(|agents| counts(with(scene.clone(), agents))), [[1, 0], [5, 2], [300, 100]]);
    assert_eq!(with(with(scene.clone(), 1), 40), scene);
    let overrides = Overrides { clips: Some("cmu-104".into()), ..Overrides::default() };
    assert_eq!(clips(&scene.with(overrides).unwrap()), ["cmu-104"]);
}

#[test]
fn a_field_is_given_by_size_or_corners_or_else_holds_the_scene() {
    let field = |text: &str| Scene::parse(text).unwrap().field();
    let expected = Field::between(Vec2::new(98.0, -52.0), Vec2::new(112.0, -38.0));
    assert_eq!(field("[field]\nsize = 14\ncentre = [105, -45]"), expected);
    assert_eq!(field("[field]\nbox = [[112, -52], [98, -38]]"), expected);
    let staged = "[[group]]\ncount = 1\narea = { box = [[100, -50], [102, -48]] }\nexit = { circle = [109, -41], radius = 1 }";
    assert_eq!(field(staged), expected);
    assert_eq!(field("[[walker]]\nid = 0\nstart = [9, 9]"), field(""));
    assert_eq!(field("[[walker]]\nid = 0\nstart = [40, 9]").high().x, 42.0);
}

#[test]
fn built_in_scenes_load_by_name_and_a_misspelt_one_gets_a_suggestion() {
    for (name, _) in BUILT_IN {
        let scene = Scene::load(name).unwrap();
        assert_eq!(scene.name, name);
    }
    let waves = Scene::load("waves").unwrap();
    assert_eq!((waves.agents(), waves.frames()), (200, 3600));
    assert!(Scene::load("wavs").unwrap_err().to_string().contains("did you mean `waves`?"));
}

#[test]
fn paths_in_a_scene_start_from_its_own_folder() {
    let folder = tempfile::tempdir().unwrap();
    let load = |text: &str| {
        std::fs::write(folder.path().join("park.toml"), text).unwrap();
        Scene::load(folder.path().join("park.toml")).unwrap()
    };
    let scene = load("clips = 'walk.bvh'\ncharacter = [{ name = 'ann.glb' }]\nbrain = 'shy.fll'");
    assert_eq!(scene.name, "park");
    let body = scene.bodies()[0].map(|named| PathBuf::from(&named.name));
    assert_eq!(body, ["walk.bvh", "ann.glb"].map(|name| folder.path().join(name)));
    assert_eq!(Path::new(&scene.groups[0].brain), folder.path().join("shy.fll"));
    let scene = load("clips = 'cmu-16'");
    assert_eq!(scene.bodies()[0].map(|named| named.name.as_str()), ["cmu-16", "mannequin"]);
    assert_eq!(scene.groups[0].brain, "default");
}

#[test]
fn absurd_overrides_are_refused_and_large_crowds_are_not() {
    let with = |agents, seconds| {
        let overrides = Overrides { agents: Some(agents), seconds: Some(seconds), ..Overrides::default() };
        Scene::load("waves").unwrap().with(overrides)
    };
    assert_eq!(with(200_000, 1.0).unwrap().agents(), 200_000);
    for (agents, seconds) in [(0, 1.0), (u32::MAX, 1.0), (1, 0.0), (1, -1.0), (1, f32::NAN), (1, 1e30)] {
        assert!(with(agents, seconds).unwrap_err().to_string().contains("must be"));
    }
}
