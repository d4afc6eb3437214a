//! `brain eval`, and our brains beside pyfuzzylite.

use std::fs::File;
use std::path::{Path, PathBuf};
use std::process::Command;

use serde::Deserialize;

use crate::common::{Desk, Outcome};

const TIPPER: &str = "\
InputVariable: service
  term: good Ramp 0 10
InputVariable: food
  term: good Ramp 0 10
OutputVariable: tip
  defuzzifier: WeightedSum
  term: high Constant 20
RuleBlock:
  conjunction: Minimum
  rule: if service is good and food is not good then tip is high
";
const TIPS: &str = "service food tip\n5 2.5 10\n0 1 nan";

fn desk() -> Desk {
    let desk = Desk::new();
    desk.write("tip.fll", TIPPER);
    desk
}

#[test]
fn any_engine_is_evaluated_on_a_table_however_it_was_saved() {
    let desk = desk();
    for table in [
        "5 2.5\n0 1",
        "# two meals\r\n\r\nservice\tfood\r\n5.000\t25e-1\r\n0\t1\r\n",
        "food day Service\n2.5 Monday 5\n1 Friday 0",
        "\u{feff}\"service\",\"food\",\n5,2.5,\n,,\n0,1,",
        "5;2.5;99\n0;1;99",
        TIPS,
    ] {
        desk.write("in.fld", table);
        assert_eq!(desk.succeed("brain eval tip.fll --input in.fld"), TIPS, "{table}");
    }
    let mut piped = desk.command("brain eval tip.fll");
    piped.stdin(File::open(desk.path("in.fld")).unwrap());
    let Outcome { stdout, stderr, .. } = Outcome::of(piped);
    assert_eq!((stdout.trim_end(), stderr.as_str()), (TIPS, ""));
}

#[test]
fn a_bad_table_is_refused_with_its_line_and_no_result() {
    let desk = desk();
    for (table, expected) in [
        ("service fod\n1 2", "no column for the input `food`\n  help: is `fod` a misspelling"),
        ("service tip\n1 2", "in.fld:1: there is no column for the input `food`"),
        ("service food food\n1 2 3", "in.fld:1: there are two columns"),
        ("1 2\n\n3", "in.fld:3: this row has 1 values"),
        ("1,5,2", "in.fld:1: this row has 3 values, and the engine 2 inputs"),
        ("service food\n1,5 2", "in.fld:2: `1,5` is not a number"),
        ("1 2\n1 nan", "in.fld:2: an input must be finite"),
        ("1 2\n#N/A 2", "in.fld:2: `#N/A` is not a number"),
        ("# nothing", "in.fld: the table has no rows"),
    ] {
        desk.write("in.fld", table);
        desk.fail("brain eval tip.fll --input in.fld", 1, &[expected]);
    }
}

#[test]
fn an_engine_that_is_nearly_a_brain_is_evaluated_with_a_suggestion() {
    let desk = desk();
    desk.write("near.fll", TIPPER.replace("service", "slpoe").replace("tip", "turn"));
    desk.write("in.fld", "5 2.5");
    let outcome = desk.run("brain eval near.fll --input in.fld");
    assert_eq!(outcome.stdout, "slpoe food turn\n5 2.5 10\n");
    assert!(outcome.stderr.contains("near.fll:1: unknown sense `slpoe`\n  help: did you mean `slope`?"));
}

/// What `checks/fuzzylite_table.py` prints.
#[derive(Deserialize)]
struct Expected {
    inputs: Vec<String>,
    ranges: Vec<f64>,
    rows: Vec<Vec<Option<f64>>>,
}

fn fll_files(folder: &Path) -> Vec<PathBuf> {
    let within = |path: PathBuf| if path.is_dir() { fll_files(&path) } else { vec![path] };
    let paths = folder.read_dir().unwrap().flat_map(|entry| within(entry.unwrap().path()));
    paths.filter(|path| path.extension().is_some_and(|extension| extension == "fll")).collect()
}

#[test]
#[ignore = "needs pyfuzzylite in $SUREFOOT_FUZZYLITE_PYTHON"]
fn every_brain_that_we_ship_agrees_with_pyfuzzylite() {
    let python =
        std::env::var_os("SUREFOOT_FUZZYLITE_PYTHON").expect("SUREFOOT_FUZZYLITE_PYTHON must be set");
    let (root, desk) = (Path::new(env!("CARGO_MANIFEST_DIR")), Desk::new());
    let files = ["data", "tests"].map(|folder| fll_files(&root.join(folder))).concat();
    assert!(files.len() >= 2);
    for file in files {
        let mut driver = Command::new(&python);
        driver.arg(root.join("checks").join("fuzzylite_table.py")).arg(&file).arg("1000");
        let outcome = Outcome::of(driver);
        assert_eq!(outcome.code, Some(0), "{}", outcome.stderr);
        let Expected { inputs, ranges, rows } = serde_json::from_str(&outcome.stdout).unwrap();

        let line = |row: &Vec<Option<f64>>| {
            row[..inputs.len()].iter().map(|value| format!("{} ", value.unwrap())).collect::<String>() + "\n"
        };
        desk.write("in.fld", inputs.join(" ") + "\n" + &rows.iter().map(line).collect::<String>());
        desk.write("brain.fll", std::fs::read(&file).unwrap());
        let table = desk.succeed("brain eval brain.fll --input in.fld");
        assert_eq!(table.lines().count(), 1 + rows.len());

        let mut worst = 0f64;
        for (line, row) in table.lines().skip(1).zip(&rows) {
            let ours: Vec<f64> = line.split(' ').map(|cell| cell.parse().unwrap()).collect();
            assert_eq!(ours.len(), row.len());
            for ((ours, theirs), range) in ours.iter().zip(row).skip(inputs.len()).zip(&ranges) {
                let miss = theirs.map_or(f64::from(!ours.is_nan()), |theirs| (ours - theirs).abs() / range);
                assert!(miss <= 1e-3, "{}: ours {line}, theirs {row:?}", file.display());
                worst = worst.max(miss);
            }
        }
        println!("{}: within {worst:.1e} of each range", file.display());
    }
}
