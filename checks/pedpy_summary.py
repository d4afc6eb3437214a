"""Loads a trajectory file with PedPy's own loader and no defaults, and prints what it found as JSON.

Usage: python pedpy_summary.py crowd.txt
"""

import json
import sys
from pathlib import Path

import pedpy  # type: ignore


def main(path: Path) -> None:
    trajectories = pedpy.load_trajectory(trajectory_file=path)
    speeds = pedpy.compute_individual_speed(traj_data=trajectories, frame_step=5)
    summary = {
        "frame_rate": trajectories.frame_rate,
        "rows": len(trajectories.data),
        "walkers": trajectories.number_pedestrians,
        "median_speed": float(speeds.speed.median()),
    }
    area = pedpy.WalkableArea(path.with_name("walkable.wkt").read_text())
    summary["walkable_m2"] = area.area
    summary["is_inside"] = pedpy.is_trajectory_valid(traj_data=trajectories, walkable_area=area)
    json.dump(summary, sys.stdout)


if __name__ == "__main__":
    main(Path(sys.argv[1]))
