//! The bytes that a walker takes, and what an hour does to a crowd.
//!
//! `cargo bench --bench memory --no-default-features [-- CLIPS]`. It fails if the hour shows a fault.

use std::alloc::System;
use std::sync::Arc;

use stats_alloc::{INSTRUMENTED_SYSTEM, StatsAlloc};
use surefoot::Result;
use surefoot::internal::math::{TICK_RATE, Vec2};
use surefoot::internal::measure::Meter;
use surefoot::internal::scene::{Overrides, Scene};
use surefoot::internal::sim::Crowd;
use surefoot::internal::stage::Scenario;

#[global_allocator]
static HEAP: &StatsAlloc<System> = &INSTRUMENTED_SYSTEM;

const MINUTE: u32 = 60 * TICK_RATE;
/// A walker who stays within so many metres of one place for a minute is stuck.
const STUCK: f32 = 1.0;
/// A record holds a number that is not finite as its largest count. No sound one comes near that.
const WILD: u32 = 1_000_000_000;

fn main() -> Result<()> {
    let clips = std::env::args().skip(1).find(|word| !word.starts_with('-'));
    let waves = |agents| {
        let overrides = Overrides { agents: Some(agents), clips: clips.clone(), ..Overrides::default() };
        Ok::<_, surefoot::Error>(Crowd::new(Arc::new(Scenario::load(
            Scene::load("waves")?.with(overrides)?,
        )?)))
    };
    let (before, mut crowd) = (live_bytes(), waves(100_000)?);
    // Those who stand take more, so there must be time for their share to settle.
    (0..20 * TICK_RATE).for_each(|_| crowd.tick());
    let bytes = live_bytes() - before - crowd.stage().terrain.heights.bytes();
    println!(
        "100,000 walkers take {} bytes each, with their cast and clips but not the terrain",
        bytes / 100_000
    );
    drop(crowd);
    hour(waves(1000)?);
    Ok(())
}

fn live_bytes() -> usize {
    HEAP.stats().bytes_allocated - HEAP.stats().bytes_deallocated
}

fn hour(mut crowd: Crowd) {
    let stage = crowd.stage().clone();
    let places = |crowd: &Crowd| -> Vec<Vec2> {
        crowd.frame().records.iter().map(|record| record.pelvis().flat()).collect()
    };
    let (mut slides, mut heaps, mut least_roamed) = (Vec::new(), Vec::with_capacity(60), f32::MAX);
    for minute in 0..60 {
        let mut meter = matches!(minute, 0 | 59).then(|| Meter::new(stage.clone()));
        let (began, mut roamed) = (places(&crowd), vec![0f32; stage.cast.len()]);
        for tick in 0..MINUTE {
            crowd.tick();
            let mut counts = crowd.frame().records.iter().flat_map(|record| &record.values);
            assert!(
                counts.all(|count| count.unsigned_abs() < WILD),
                "a value is not finite in minute {minute}"
            );
            meter.iter_mut().for_each(|meter| meter.observe(crowd.frame()));
            if tick % 10 == 0 {
                for (id, at) in places(&crowd).into_iter().enumerate() {
                    assert!(stage.field.clearance(at) > 0.0, "walker {id} is outside in minute {minute}");
                    roamed[id] = roamed[id].max((at - began[id]).length());
                }
            }
        }
        least_roamed = roamed.into_iter().fold(least_roamed, f32::min);
        slides.extend(meter.and_then(|meter| meter.finish().crowd().get("slide_p95_mm")));
        heaps.push(live_bytes());
    }
    println!("In an hour of 1,000 walkers, all were finite and inside the field.");
    println!("The least that one roamed in a minute: {least_roamed:.1} m");
    println!("Heap after the first and last minute: {} and {} KB", heaps[0] / 1000, heaps[59] / 1000);
    println!("Slide p95 in the first and last minute: {:.2} and {:.2} mm", slides[0], slides[1]);
    assert!(least_roamed > STUCK && heaps[59] < heaps[0] + heaps[0] / 50 && slides[1] < 1.2 * slides[0]);
}
