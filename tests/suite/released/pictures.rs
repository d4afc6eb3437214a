//! What only a picture of a released run shows.

use image::Rgba;

use super::fixtures::YARD;

#[test]
#[ignore = "needs a graphics adapter"]
fn a_brains_colours_are_still_drawn() {
    let desk = YARD.desk();
    // Walker 4's own top is grey, and its brain takes it from blue to red.
    let blue_and_red = |frame: u32| {
        desk.succeed(&format!("render yard.run --follow 4 --frames {frame} --size 320x240 -o {frame}.png"));
        let picture = image::load_from_memory(&desk.read(&format!("{frame}.png"))).unwrap().into_rgba8();
        [[2, 0], [0, 2]].map(|[own, other]| {
            let leads = |Rgba(bands): &&Rgba<u8>| bands[own].saturating_sub(40) > bands[1].max(bands[other]);
            picture.pixels().filter(leads).count()
        })
    };
    let ([blue, red_before], [blue_after, red]) = (blue_and_red(10), blue_and_red(300));
    assert!(blue > blue_after + 500 && red > red_before + 500, "{blue}, {blue_after}; {red_before}, {red}");
}
