//! Reads every pose of 10,000 walkers, and prints the nanoseconds that each takes.
//!
//! `cargo run --release --example read_poses --no-default-features`. `bindings/python/examples/` has the same.

use std::time::Instant;

fn main() -> surefoot::Result<()> {
    let mut options = surefoot::Options::default();
    (options.agents, options.seconds) = (Some(10_000), Some(5.0));
    let mut crowd = surefoot::Crowd::open_with("waves", &options)?;
    let (mut joints, mut walkers, start) = (Vec::new(), 0, Instant::now());
    while let Some(frame) = crowd.next_frame()? {
        frame.pose_all(&mut joints);
        walkers += frame.walkers().count() as u128;
    }
    println!("{}", start.elapsed().as_nanos() / walkers);
    Ok(())
}
