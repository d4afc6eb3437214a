"""Draws the plots of docs/validation.md and prints their figures. Run it from the root of the repository.

Usage: python validation_plots.py SUREFOOT TRAJECTORIES SEED
"""

import subprocess
import sys
import tempfile
from pathlib import Path

import matplotlib.pyplot as plt
import numpy as np
from matplotlib.axes import Axes
from pedestrians import Tracks, density_and_speed, flow, lanes, passages

SCENES = "data/scenes/validation"
JUELICH = {0.5: 1.34, 1.14: 1.20, 1.68: 0.96, 2.06: 0.66, 2.46: 0.43}
ORANGE, BLUE = "#d9642b", "#2c5a9c"


def surefoot(*args: str) -> bytes:
    return subprocess.run([sys.argv[1], *args, "--seed", sys.argv[3]], check=True, capture_output=True).stdout


def simulate(scene: str, *flags: str) -> Tracks:
    with tempfile.TemporaryDirectory() as folder:
        surefoot("export", scene, "--format", "pedpy", "--fps", "10", "-o", folder, *flags)
        return Tracks.load(Path(folder) / "crowd.txt")


def real(name: str, fps: float, metres: float, along_y: bool) -> Tracks:
    tracks = Tracks.load(Path(sys.argv[2]) / f"{name}.txt", fps, metres)
    return Tracks(tracks.walker, tracks.time, -tracks.y, tracks.x) if along_y else tracks


def draw_paths(axes: Axes, tracks: Tracks, title: str, bounds: tuple[float, float, float, float]) -> None:
    direction = tracks.direction()
    for rows in tracks.each():
        colour = ORANGE if direction[rows[0]] > 0 else BLUE
        axes.plot(tracks.x[rows], tracks.y[rows], color=colour, linewidth=0.4, alpha=0.6)
    axes.set(title=title, aspect="equal", xlim=bounds[:2], ylim=bounds[2:], xlabel="m")


def save(name: str) -> None:
    plt.savefig(f"docs/validation/{name}.png", dpi=72, bbox_inches="tight")


def corridor() -> None:
    _, axes = plt.subplots(figsize=(8, 4.5))
    runs = [real(f"uo-{run}", 16, 0.01, True) for run in ["050-180-180", "180-180-180", "180-180-070"]]
    measured = np.concatenate([density_and_speed(run, (-2, 2), (15, 90)) for run in runs])
    axes.plot(*measured.T, ".", color="0.7", label="Jülich, each second")
    axes.errorbar(list(JUELICH), list(JUELICH.values()), 0.12, fmt="ks", label="Jülich means, ±0.12 m/s")
    crowds = [simulate(f"{SCENES}/one-way.toml", "--agents", str(round(144 * density))) for density in JUELICH]
    ours = np.array([density_and_speed(crowd).mean(axis=0) for crowd in crowds])
    print("density and speed", ours.round(2).tolist())
    axes.plot(*ours.T, "o-", color=ORANGE, label="Surefoot")
    axes.set(xlabel="people per m²", ylabel="m/s", xlim=0, ylim=0)
    axes.legend()
    save("speed")


def doors() -> None:
    _, (left, middle, right) = plt.subplots(1, 3, figsize=(13, 4))
    crowds = [
        ("Jülich", 0.5, real("040_c_56_h-", 25, 1, True), "0.4"),
        ("Surefoot", 1, simulate("bottleneck"), ORANGE),
        ("Surefoot", 2, simulate(f"{SCENES}/wide-door.toml"), BLUE),
    ]
    for name, width, tracks, colour in crowds:
        times = passages(tracks)
        print(name, width, "m door", round(flow(tracks) / width, 2))
        right.plot(times - times[0], np.arange(len(times)) / width, color=colour, label=f"{name}, {width} m")
    right.fill_between([0, 65], [0, 65 * 1.3], [0, 65 * 2.3], color="0.9", label="1.3 to 2.3 a second")
    right.set(xlabel="s", title="People through each metre of door")
    right.legend()
    for axes, (name, width, tracks, _) in zip([left, middle], crowds, strict=False):
        draw_paths(axes, tracks, f"{name}, {width} m", (-5, 1.5, -3, 3))
    save("doors")


def two_way() -> None:
    _, (left, right) = plt.subplots(1, 2, figsize=(13, 3.5))
    measured = real("bi_corr_400_b_03", 25, 0.01, False)
    measured.y -= 2
    for axes, name, tracks in [(left, "Jülich", measured), (right, "Surefoot", simulate("corridor"))]:
        figures = lanes(tracks)
        print(name, figures, "shuffled", lanes(tracks, shuffled=True)["order"])
        draw_paths(axes, tracks, f"{name}: order {figures['order']:.2f}", (-4, 4, -2, 2))
    save("lanes")


def rimea() -> None:
    _, (left, right) = plt.subplots(1, 2, figsize=(12, 4.5))
    draw_paths(left, simulate(f"{SCENES}/corner.toml"), "Test 6", (-0.5, 12.5, -12, 0.5))
    left.plot([12, 12, 0, 0, 10, 10], [-12, 0, 0, -2, -2, -12], "k")
    for count, colour in [("four", BLUE), ("two", ORANGE)]:
        crowd = simulate(f"{SCENES}/{count}-doors.toml")
        times = np.sort([crowd.time[rows[-1]] for rows in crowd.each()])
        right.plot(times, np.arange(len(times))[::-1], color=colour, label=f"{count} doors")
    right.set(xlabel="s", title="Test 9: people yet to leave")
    right.legend()
    save("rimea")


if __name__ == "__main__":
    for plot in [corridor, doors, two_way, rimea]:
        plot()
