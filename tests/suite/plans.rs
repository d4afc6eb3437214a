//! Floor plans as WKT, and starts as CSV.

use surefoot::internal::math::Vec2;

use crate::common::{Desk, figure};
use crate::staging::{scenario, starts, tracks};

const PLAN: &str = "POLYGON ((0 0, 10 0, 10 6, 0 6, 0 0), (4 2, 6 2, 6 4, 4 4, 4 2))";
const SCENE: &str = "seconds = 12\nplan = 'floor.wkt'\n[[group]]\nstarts = 'people.csv'\nexit = [9, -3]\n";

fn desk(plan: &str, people: &str) -> Desk {
    let desk = Desk::new();
    desk.write("s.toml", SCENE);
    desk.write("floor.wkt", plan);
    desk.write("people.csv", people);
    desk
}

#[test]
fn walkers_with_no_area_start_inside_the_plan() {
    let is_inside = |Vec2 { x, z }: Vec2| {
        (0.0..10.0).contains(&x) && (-6.0..0.0).contains(&z) && (x - 5.0).abs().max((z + 3.0).abs()) > 1.0
    };
    assert!(starts(&scenario(&format!("agents = 80\nplan = '{PLAN}'"))).into_iter().all(is_inside));
}

#[test]
fn each_row_enters_where_and_when_it_says() {
    let tracks =
        tracks(&scenario("seconds = 8\n[[group]]\nexit = [30, 0]\nstarts = \"x,z,time\\n1,2,5\\n-3,4,0.5\""));
    for (track, (time, at)) in tracks.iter().zip([(0.5, Vec2::new(-3.0, 4.0)), (5.0, Vec2::new(1.0, 2.0))]) {
        assert!((track[0].0 - time).abs() < 0.11 && (track[0].1 - at).length() < 1e-3, "{:?}", track[0]);
    }
}

#[test]
fn files_read_the_same_however_they_were_saved_and_a_run_needs_neither() {
    let clean = desk(PLAN, "x,z\n1,-1\n2,-5\n");
    let saved = desk(
        &format!("\u{feff}{}\r\n", PLAN.to_lowercase().replace(", ", ",\r\n")),
        "\u{feff}ID, X ,\"Y\",\r\n7,1,1.0,\r\n\r\n8, 2,5,\r\n,,,",
    );
    let stats = clean.stats("s.toml");
    assert_eq!((&stats["crowd"], figure(&stats["crowd"], "arrived")), (&saved.stats("s.toml")["crowd"], 2.0));
    clean.succeed("record s.toml -o a.run");
    ["floor.wkt", "people.csv"].iter().for_each(|name| std::fs::remove_file(clean.path(name)).unwrap());
    clean.succeed("verify a.run");
}

#[test]
fn a_mistake_in_either_is_named_with_its_file() {
    let rows = "x,z\n1,-1";
    for (plan, people, words) in [
        ("LINESTRING (0 0, 1 1)", rows, ["floor.wkt", "one POLYGON"]),
        ("POLYGON ((0 0, 9 0, 9", rows, ["floor.wkt", "not valid WKT"]),
        ("POLYGON ((0 0, 9000 0, 9000 9000, 0 0))", rows, ["floor.wkt", "in metres"]),
        ("POLYGON ((0 0, 9 9, 9 0, 0 9, 0 0))", rows, ["floor.wkt", "crosses itself"]),
        (PLAN, "x;z\n1,5;2", ["people.csv:1", "commas"]),
        (PLAN, "x,z,tme\n1,-1,0", ["people.csv:1", "`time`"]),
        (PLAN, "x,y,z\n1,1,0", ["people.csv:1", "`floor`"]),
        (PLAN, "x,z\n1,-1\n1,5,-2", ["people.csv:3", "decimal point"]),
        (PLAN, "id,x,z\n1,1,-1\nTotal,1,-1", ["people.csv:3", "`Total`"]),
        (PLAN, "x,z\n1,nan", ["people.csv:2", "`z` must be a number"]),
        (PLAN, "x,z\n5,-3", ["s.toml:4", "inside a wall"]),
    ] {
        desk(plan, people).fail("stats s.toml", 1, &words);
    }
    desk(PLAN, rows).fail("stats s.toml --agents 2", 1, &["`starts` for 1"]);
}

#[test]
fn the_walkable_area_of_an_export_is_the_plan_and_can_be_one() {
    let desk = desk(PLAN, "x,z\n1,-1");
    (0..2).for_each(|_| _ = desk.succeed("export s.toml --format pedpy -o out"));
    let written = String::from_utf8(desk.read("out/walkable.wkt")).unwrap();
    let plan = surefoot::internal::scene::Plan::parse(&written, 100.0).unwrap();
    let [outline, hole] =
        [&plan.outlines, &plan.holes].map(|regions| regions.iter().map(|region| region.area()).sum::<f32>());
    assert!((outline - 60.0).abs() < 0.01 && (hole - 4.0).abs() < 0.01, "{written}");
    assert!((plan.outlines[0].bounds().centre - Vec2::new(5.0, -3.0)).length() < 1e-3, "{written}");
}
