"""Prints the figures of RiMEA's tests, and of two experiments, as docs/validation.md has them.

Usage: python rimea.py SUREFOOT TRAJECTORIES SEED...
"""

import json
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

import numpy as np
from pedestrians import Array, Span, Tracks, density_and_speed, flow

SCENES = Path(__file__).resolve().parents[1] / "data/scenes/validation"


class Seed:
    def __init__(self, number: str) -> None:
        self.number = number

    def run(self, command: str, scene: str, *flags: str) -> bytes:
        line = [sys.argv[1], command, str(SCENES / f"{scene}.toml"), "--seed", self.number, *flags]
        return subprocess.run(line, check=True, capture_output=True).stdout

    def stats(self, scene: str, *flags: str) -> dict[str, Any]:
        figures: dict[str, Any] = json.loads(self.run("stats", scene, "--json", *flags))
        assert figures["crowd"]["under_way"] == 0, f"not everyone leaves {scene}"
        return figures

    def last(self, scene: str, *flags: str) -> float:
        return float(self.stats(scene, *flags)["crowd"]["arrival_last_s"])

    def tracks(self, scene: str, *flags: str) -> Tracks:
        with tempfile.TemporaryDirectory() as folder:
            self.run("export", scene, "--format", "pedpy", "--fps", "10", "-o", folder, *flags)
            return Tracks.load(Path(folder) / "crowd.txt")


def crowding(tracks: Tracks, stretch: Span, width: float = 2) -> float:
    """The people a square metre in the middle `width` of a stretch, over the middle half of the run."""
    end = tracks.time.max()
    inside = (stretch[0] < tracks.x) & (tracks.x < stretch[1]) & (abs(tracks.y) < width / 2)
    return float((inside & (abs(tracks.time - end / 2) < end / 4)).sum() / (5 * end) / (np.ptp(stretch) * width))


def lateness(tracks: Tracks) -> Array:
    """For each walker, the seconds from its delay until it is a metre from its start."""
    gone = [np.hypot(tracks.x[rows] - tracks.x[rows[0]], tracks.y[rows] - tracks.y[rows[0]]) > 1 for rows in tracks.each()]
    return np.array([is_gone.argmax() / 10 - 10 * (index + 1) for index, is_gone in enumerate(gone)])


def turned(tracks: Tracks, line: float, sign: float = 1) -> Tracks:
    """With a line of constant y where a door is expected."""
    return Tracks(tracks.walker, tracks.time, sign * (tracks.y - line), tracks.x)


def figures(seed: Seed) -> Iterator[tuple[str, float]]:
    yield "1: s", seed.last("lone-walker")
    stair = seed.tracks("stair")
    for name, rows in zip(["2: up", "3: down"], stair.each(), strict=True):
        yield f"{name}, m/s", 87 / float(((stair.x[rows] > 0) & (stair.x[rows] < 8.7)).sum())
    for density in [0.5, 1.14, 1.68, 2.06, 2.46, 3, 4, 5]:
        crowd = seed.tracks("one-way", "--agents", str(round(144 * density)))
        yield f"4: {density} per m2, m/s", density_and_speed(crowd, (25, 55))[:, 1].mean()
    late = lateness(seed.tracks("delays"))
    yield from [("5: least s", late.min()), ("5: most s", late.max())]
    yield "6: crossings", seed.stats("corner")["crowd"]["wall_crossings"]
    lanes = seed.tracks("speeds")
    speeds = [abs(lanes.y[rows[-1]] - lanes.y[rows[-101]]) / 10 for rows in lanes.each()]
    yield from [("7: mean", float(np.mean(speeds))), ("7: deviation", float(np.std(speeds, ddof=1)))]
    for agents in ["45", "180"]:
        yield f"8: {agents}, s", seed.last("storeys", "--agents", agents)
    four, two = (seed.tracks(f"{count}-doors").time.max() for count in ["four", "two"])
    yield from [("9: four, s", four), ("9: two, s", two), ("9: ratio", two / four)]
    yield from [(f"10: by {way['name']}", way["walkers"]) for way in seed.stats("twelve-rooms")["exits"]]
    hall = seed.tracks("near-and-far")
    yield from [("11: by the near", sum(hall.x[rows[-1]] < 22.5 for rows in hall.each())), ("11: s", hall.time.max())]
    rooms = seed.tracks("two-bottlenecks")
    yield from [("12: first, per m2", crowding(rooms, (-2, 0))), ("12: second, per m2", crowding(rooms, (13, 15)))]
    for way, before in [("up", (-2.0, 0.0)), ("down", (2.9, 4.9))]:
        hall = seed.tracks(f"crowd-{way}")
        yield from [(f"13: {way}, s", hall.time.max()), (f"13: {way}, per m2 at the stair", crowding(hall, before))]
    yield "14: s", seed.last("two-ways")
    yield from [(f"15: {group['name']}, s", group["arrival_last_s"]) for group in seed.stats("corner-and-straights")["groups"]]
    for density in [0.5, 0.9, 1.2, 1.5]:
        file = seed.tracks("single-file", "--agents", str(round(80 * density)))
        yield f"16: {density} per m, m/s", density_and_speed(file, (25, 55))[:, 1].mean()
    yield "junction, /s", flow(turned(seed.tracks("junction"), 2))
    yield "narrow exit, /s", flow(seed.tracks("narrow-exit"))


def main() -> None:
    with ThreadPoolExecutor() as pool:
        runs = list(pool.map(lambda number: list(figures(Seed(number))), sys.argv[3:]))
    for column in zip(*runs, strict=True):
        values = [value for _, value in column]
        print(f"{column[0][0]:36}{np.mean(values):8.2f} ± {np.std(values, ddof=1):.2f}")
    real = Path(sys.argv[2])
    print("real junction", flow(turned(Tracks.load(real / "traj_KO_240_050_240.txt", 16), 2)))
    print("real narrow exit", flow(turned(Tracks.load(real / "uo-180-180-095.txt", 16, 0.01), -4, -1)))


if __name__ == "__main__":
    main()
