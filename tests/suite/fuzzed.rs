//! The fuzzers' seeds, and the small cases that they have found.

#[path = "../../fuzz/readers.rs"]
pub mod readers;

use std::path::Path;

#[test]
fn no_kept_case_makes_a_reader_panic() {
    let targets = [
        ("bvh", readers::bvh as fn(&[u8])),
        ("acclaim", readers::acclaim),
        ("brain", readers::brain),
        ("scene", readers::scene),
        ("obj", readers::obj),
        ("set", readers::set),
        ("model", readers::model),
        ("plan", readers::plan),
        ("starts", readers::starts),
        ("run", readers::run),
        ("new_run", readers::new_run),
    ];
    for (name, read) in targets {
        let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("fuzz/cases").join(name);
        let cases: Vec<_> = folder.read_dir().unwrap().map(|entry| entry.unwrap().path()).collect();
        assert!(!cases.is_empty(), "{name} has no case");
        for case in cases {
            let bytes = std::fs::read(&case).unwrap();
            assert!(std::panic::catch_unwind(|| read(&bytes)).is_ok(), "{}", case.display());
        }
    }
}
