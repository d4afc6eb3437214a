"""Crowds, frame by frame."""

import json
import os
import tempfile
import warnings
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple, Self, TypeAlias, Unpack

import numpy as np
from numpy.typing import NDArray

from . import _usd
from ._planting import Bone
from ._scenes import File, Options, Source, opened, plain

Point: TypeAlias = Sequence[float] | NDArray[np.floating[Any]]

# Below every floor.
_LOWEST = -5000.0


@dataclass(frozen=True, eq=False)
class Frame:
    """The crowd at one moment, in metres with Y up. Its arrays are its own, and have a row for each of `ids`."""

    index: int
    """Sixtieths of a second since the run began."""
    ids: NDArray[np.uint32]
    """Of those who are present, in order."""
    poses: NDArray[np.float32]
    """Walker, joint, and seven numbers in the world. The pelvis is first. A joint that a walker lacks is NaN."""

    @property
    def positions(self) -> NDArray[np.float32]:
        """Walker, joint, and x, y, z."""
        return self.poses[..., :3]

    @property
    def rotations(self) -> NDArray[np.float32]:
        """Walker, joint, and a unit quaternion: x, y, z, w."""
        return self.poses[..., 3:]


class Member(NamedTuple):
    """What stays the same about a walker."""

    group: str
    party: int
    height: float


class Crowd:
    """A built-in scene by its name, a scene file, a scene as a dict, or a run. Iterating gives its frames.

    A point is (x, z), or (x, y, z) to pick a floor. One crowd serves one thread at a time.
    """

    def __init__(self, source: Source = "waves", **options: Unpack[Options]) -> None:
        self._crowd = opened(source, options)
        for warning in self._crowd.warnings():
            warnings.warn(warning, stacklevel=2)

    def __iter__(self) -> Self:
        return self

    def __next__(self) -> Frame:
        if (frame := self._crowd.next_frame()) is None:
            raise StopIteration
        return Frame(*frame)

    @property
    def frame_count(self) -> int:
        return self._crowd.frame_count()

    @property
    def cast(self) -> list[Member]:
        """Everyone who ever takes part, by id."""
        return [Member(*member) for member in self._crowd.cast()]

    def skeleton(self, id: int) -> list[Bone]:
        """A walker's joints, in the order of a frame's."""
        return [Bone(*bone) for bone in self._crowd.skeleton(id)]

    def seek(self, frame: int) -> None:
        """Makes this frame come next. A scene is simulated up to it, from the start if it is behind."""
        self._crowd.seek(frame)

    def add_walker(self, group: str, at: Point) -> int:
        """Adds one who is like those of a group, and returns its id. It enters once there is room."""
        return self._crowd.add_walker(group, _point(at))

    def remove_walker(self, id: int) -> None:
        self._crowd.remove_walker(id)

    def send(self, id: int, to: Point) -> None:
        """Has a walker and its party drop what they are doing, go to a point, and stand there."""
        self._crowd.send(id, _point(to))

    def raise_event(self, name: str, at: Point | None = None) -> None:
        """Has the scene's event of this name happen now, at its own place or at another."""
        self._crowd.raise_event(name, None if at is None else _point(at, height=1.6))

    def move_body(self, body: int, at: Point, radius: float = 0.3, *, other_end: Point | None = None) -> None:
        """Puts something that walkers keep clear of, under a number of your own. A car has another end."""
        ends = (at, at if other_end is None else other_end)
        self._crowd.move_body(body, [_point(end, height=0.0) for end in ends], radius)

    def remove_body(self, body: int) -> None:
        self._crowd.remove_body(body)

    def cut(self) -> None:
        """Ends the scene with the last frame that was given."""
        self._crowd.cut()

    def record(self, path: File) -> str:
        """Writes the whole run, with all that it has been told, and returns its hash."""
        return self._crowd.record(os.fspath(path))

    def stats(self) -> dict[str, Any]:
        """What `surefoot stats --json` prints."""
        return dict(json.loads(self._crowd.stats()))

    def export(
        self,
        folder: File,
        format: str,
        *,
        frames: tuple[int, int] | None = None,
        fps: float = 60,
        start_frame: int | None = None,
        handles: int = 0,
        only: Iterable[int] | None = None,
        visible: bool = False,
        size: tuple[int, int] = (1280, 720),
        level: str = "fine",
        force: bool = False,
    ) -> int:
        """Does what `surefoot export` does, and returns how many walkers it wrote. The format may also be `usdc`."""
        shot = {"frames": frames, "fps": fps, "start_frame": start_frame, "handles": handles, "size": size}
        ids = None if only is None else plain(list(only))
        given = shot | {"only": ids, "visible": visible, "level": level, "force": force}
        if format == "usdc":
            return _usd.binary(Path(folder), force, lambda text: self._crowd.export(text, given | {"format": "usd"}))
        return self._crowd.export(os.fspath(folder), given | {"format": format})

    def to_pedpy(self, fps: float = 20) -> tuple[Any, Any]:
        """Its `pedpy.TrajectoryData`, and its `pedpy.WalkableArea`, which is None if that is in several parts."""
        import pedpy

        with tempfile.TemporaryDirectory() as folder:
            self.export(folder, "pedpy", fps=fps)
            ground = Path(folder, "walkable.wkt").read_text()
            paths = pedpy.load_trajectory(trajectory_file=Path(folder, "crowd.txt"))
            return paths, pedpy.WalkableArea(ground) if ground.startswith("POLYGON") else None


def stats(source: Source = "waves", **options: Unpack[Options]) -> dict[str, Any]:
    """What `surefoot stats --json` prints."""
    return Crowd(source, **options).stats()


def _point(point: Point, height: float = _LOWEST) -> list[float]:
    match [float(metres) for metres in point]:
        case [x, z]:
            return [x, height, z]
        case [_, _, _] as whole:
            return whole
    raise ValueError(f"a point is (x, z) or (x, y, z), not {point!r}")
