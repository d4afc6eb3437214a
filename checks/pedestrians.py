"""Measures trajectories, real or simulated, as docs/validation.md describes, and prints one figure as JSON.

Usage: python pedestrians.py speed|flow|order crowd.txt
"""

import json
import re
import sys
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

Array = NDArray[np.float64]
Span = tuple[float, float]


@dataclass
class Tracks:
    """Rows in order of walker and then of time. A corridor runs along x, and a door is passed at x = 0."""

    walker: Array
    time: Array
    x: Array
    y: Array

    @staticmethod
    def load(path: Path, fps: float | None = None, metres: float = 1.0) -> "Tracks":
        """Reads `id frame x y z`. Without `fps`, the header gives it."""
        if fps is None:
            header = re.search(r"framerate:\s*([\d.]+)", path.read_text()[:1000])
            assert header, f"{path} gives no frame rate"
            fps = float(header[1])
        rows = np.loadtxt(path)
        rows = rows[np.lexsort((rows[:, 1], rows[:, 0]))]
        return Tracks(rows[:, 0], rows[:, 1] / fps, rows[:, 2] * metres, rows[:, 3] * metres)

    def each(self) -> list[NDArray[np.intp]]:
        """The rows of each walker."""
        return np.split(np.arange(len(self.walker)), np.flatnonzero(np.diff(self.walker)) + 1)

    def moments(self, stretch: Span, seconds: Span) -> list[NDArray[np.intp]]:
        """The rows that are inside a stretch of x, once a second."""
        inside = (self.x >= stretch[0]) & (self.x < stretch[1])
        times = np.arange(seconds[0], seconds[1] + 0.5)
        moments = [np.flatnonzero(inside & (np.abs(self.time - time) < 1e-6)) for time in times]
        return [rows for rows in moments if len(rows)]

    def direction(self) -> Array:
        """For each row, 1 if its walker goes up x and -1 if it goes down."""
        return np.concatenate([np.full(len(r), np.sign(self.x[r[-1]] - self.x[r[0]])) for r in self.each()])

    def speed(self) -> Array:
        """For each row, the speed along x over the second about it, in its walker's direction."""

        def of(time: Array, x: Array) -> Array:
            before, after = np.maximum(time - 0.5, time[0]), np.minimum(time + 0.5, time[-1])
            return (np.interp(after, time, x) - np.interp(before, time, x)) / np.maximum(after - before, 1e-9)

        return np.concatenate([of(self.time[r], self.x[r]) for r in self.each()]) * self.direction()


def density_and_speed(tracks: Tracks, stretch: Span = (30, 50), seconds: Span = (8, 19)) -> Array:
    """Both, once a second, in a stretch of a corridor 1.8 m wide."""
    speed, area = tracks.speed(), 1.8 * (stretch[1] - stretch[0])
    return np.array([(len(rows) / area, speed[rows].mean()) for rows in tracks.moments(stretch, seconds)])


def passages(tracks: Tracks) -> Array:
    """When each walker first passes the door, in order."""
    beyond = [tracks.time[rows][tracks.x[rows] > 0] for rows in tracks.each()]
    return np.sort([times[0] for times in beyond if len(times)])


def flow(tracks: Tracks) -> float:
    """People a second through the door, without the first and the last tenth of them."""
    times = passages(tracks)
    steady = times[len(times) // 10 : -(len(times) // 10)]
    return float((len(steady) - 1) / (steady[-1] - steady[0]))


def lanes(tracks: Tracks, seconds: Span = (25, 75), shuffled: bool = False) -> dict[str, float]:
    """The order, density and speed in the middle 8 m of a corridor 4 m wide."""
    direction, speed, moments = tracks.direction(), tracks.speed(), tracks.moments((-4, 4), seconds)
    random = np.random.default_rng(0)
    orders: list[float] = []
    for rows in moments:
        ways = random.permutation(direction[rows]) if shuffled else direction[rows]
        in_lane = (np.abs(tracks.y[rows, None] - tracks.y[rows]) < 0.3) & ~np.eye(len(rows), dtype=bool)
        others = in_lane.sum(axis=1)
        orders.extend(((in_lane @ ways)[others > 0] / others[others > 0]) ** 2)
    return {
        "order": float(np.mean(orders)),
        "density": float(np.mean([len(rows) for rows in moments])) / 32,
        "speed": float(speed[np.concatenate(moments)].mean()),
    }


def main(what: str, path: Path) -> None:
    tracks = Tracks.load(path)
    figures = {
        "speed": lambda: dict(zip(["density", "speed"], density_and_speed(tracks).mean(axis=0), strict=True)),
        "flow": lambda: {"flow": flow(tracks)},
        "order": lambda: lanes(tracks),
    }
    json.dump(figures[what](), sys.stdout)


if __name__ == "__main__":
    main(sys.argv[1], Path(sys.argv[2]))
