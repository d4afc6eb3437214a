//! The shaders, as wgpu would hand them to Metal and to Direct3D.

use std::collections::BTreeSet;
use std::path::Path;

use naga::back::{hlsl, msl};
use naga::valid::{Capabilities, ValidationFlags, Validator};

/// The files of each module, in order.
const MODULES: [&str; 9] = [
    "inset",
    "common sky",
    "common ground",
    "common scenery",
    "common venue",
    "batch pose",
    "batch lists",
    "batch common skin figure",
    "batch common skin mannequin",
];
/// The renderer puts these first. Their values do not matter here.
const CONSTANTS: [&str; 7] = ["PASSES", "LEVELS", "BLOCK", "DEPTH", "TOP", "JACKET", "STRIPES"];

#[test]
fn every_shader_translates_to_msl_and_to_hlsl() {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("shaders");
    let files = folder.read_dir().unwrap().map(|entry| entry.unwrap().file_name().into_string().unwrap());
    let named = MODULES.iter().flat_map(|module| module.split(' ')).map(|name| format!("{name}.wgsl"));
    assert_eq!(BTreeSet::from_iter(files), BTreeSet::from_iter(named));
    for name in MODULES {
        let constants =
            CONSTANTS.iter().filter(|_| name.starts_with("batch")).map(|own| format!("const {own} = 4u;\n"));
        let files =
            name.split(' ').map(|own| std::fs::read_to_string(folder.join(format!("{own}.wgsl"))).unwrap());
        let source: String = constants.chain(files).collect();
        let module = naga::front::wgsl::parse_str(&source)
            .unwrap_or_else(|error| panic!("{}", error.emit_to_string(&source)));
        let info = Validator::new(ValidationFlags::all(), Capabilities::default()).validate(&module).unwrap();

        let options =
            msl::Options { lang_version: (2, 1), fake_missing_bindings: true, ..Default::default() };
        let (_, metal) = msl::write_string(&module, &info, &options, &Default::default()).unwrap();
        assert!(
            !metal.entry_point_names.is_empty() && metal.entry_point_names.iter().all(Result::is_ok),
            "{name}: {:?}",
            metal.entry_point_names
        );
        let (mut text, options, pipeline) = (String::new(), hlsl::Options::default(), Default::default());
        let direct = hlsl::Writer::new(&mut text, &options, &pipeline).write(&module, &info, None).unwrap();
        assert!(direct.entry_point_names.iter().all(Result::is_ok), "{name}: {:?}", direct.entry_point_names);
    }
}
