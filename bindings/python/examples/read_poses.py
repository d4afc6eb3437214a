"""Reads every pose of 10,000 walkers, and prints the nanoseconds that each takes, as examples/read_poses.rs does."""

import time

import surefoot

crowd = surefoot.Crowd("waves", agents=10_000, seconds=5)
start = time.perf_counter_ns()
walkers = sum(len(frame.positions) for frame in crowd)
print((time.perf_counter_ns() - start) // walkers)
