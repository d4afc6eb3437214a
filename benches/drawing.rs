//! What culling and mesh levels save: the opening view of `waves`, drawn with them and without.
//!
//! `cargo bench --bench drawing [-- WALKERS]`. Without them a software adapter takes minutes over one picture, which
//! is why this is no criterion benchmark.

use std::sync::Arc;
use std::time::Instant;

use image::RgbaImage;
use surefoot::Result;
use surefoot::internal::camera::{Orbit, Size};
use surefoot::internal::frame::Record;
use surefoot::internal::render::{Gpu, Moment, Offscreen, SUN, likeness};
use surefoot::internal::scene::{Overrides, Scene};
use surefoot::internal::sim::Crowd;
use surefoot::internal::stage::Scenario;

const SIZE: Size = Size { width: 1280, height: 720 };

fn main() -> Result<()> {
    let agents = Some(std::env::args().find_map(|word| word.parse().ok()).unwrap_or(10_000));
    let scenario =
        Arc::new(Scenario::load(Scene::load("waves")?.with(Overrides { agents, ..Overrides::default() })?)?);
    let (stage, crowd, gpu) = (scenario.stage.clone(), Crowd::new(scenario), Gpu::headless()?);
    let (records, adapter) = (&crowd.frame().records, gpu.adapter.get_info());
    println!(
        "{} walkers at {}x{} on {}, {}",
        records.len(),
        SIZE.width,
        SIZE.height,
        adapter.name,
        adapter.backend
    );

    let camera = Orbit::overview(&stage).camera(&stage.terrain, SIZE);
    let mut offscreen = Offscreen::new(&gpu, stage, SIZE)?;
    let mut median =
        |name: &str, records: &[Record], shortcuts: bool, times: usize| -> Result<(f64, RgbaImage)> {
            offscreen.renderer.shortcuts = shortcuts;
            let (mut seconds, mut picture) = (Vec::new(), RgbaImage::default());
            for _ in 0..times {
                let start = Instant::now();
                picture = offscreen.picture(&camera, SUN, Moment::at(records))?;
                seconds.push(start.elapsed().as_secs_f64());
            }
            seconds.sort_by(f64::total_cmp);
            let (median, census) = (seconds[times / 2], offscreen.renderer.census()?);
            println!(
                "{name:14} {:9.1} ms {:11} triangles, walkers by level {:?}",
                1e3 * median,
                census.triangles,
                census.walkers[0]
            );
            Ok((median, picture))
        };
    // The first of these compiles the shaders, and the median leaves it out.
    let (with, picture) = median("as drawn", records, true, 5)?;
    let (_, empty) = median("nobody", &[], true, 3)?;
    let (without, reference) = median("no shortcuts", records, false, 1)?;
    println!("{:.1} times as fast", without / with);
    println!(
        "{:.1} dB from the picture with no shortcuts, where that of nobody is {:.1} dB",
        likeness(&picture, &reference),
        likeness(&empty, &reference)
    );
    Ok(())
}
