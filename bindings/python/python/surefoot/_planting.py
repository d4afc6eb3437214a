"""Planting the feet of your own animation.

A pose has a row for each bone, relative to its parent: x, y, z, and a unit quaternion x, y, z, w.
"""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _native


class Bone(NamedTuple):
    """One joint at rest. Its parent is an earlier one, and only the first has none."""

    name: str
    parent: int | None
    offset: Sequence[float]


def plant_feet(skeleton: Sequence[Bone], poses: ArrayLike, fps: float) -> NDArray[np.float32]:
    """A whole take, frame after frame, with the slide taken out of its feet."""
    return _native.plant_feet(skeleton, _flat(poses), fps).reshape(np.shape(poses))


class FootPlanter:
    """Plants a humanoid frame by frame, with Y up. `standing` is any pose with both feet flat and pointing ahead."""

    def __init__(self, skeleton: Sequence[Bone], standing: ArrayLike) -> None:
        self._planter = _native.FootPlanter(skeleton, _flat(standing))

    def plant(
        self,
        pose: ArrayLike,
        seconds: float,
        *,
        root: ArrayLike = (0, 0, 0, 0, 0, 0, 1),
        contacts: Sequence[bool] | None = None,
        ground: Callable[[float, float, float], float] | None = None,
    ) -> NDArray[np.float32]:
        """The next pose, planted. It comes some `seconds` after the last.

        `root` puts it in the world, with its floor at the root's height. `contacts` say whether the left foot and the
        right are down, or else that is found. `ground(x, y, z)` is the height under a point, or else the floor's.
        """
        down = None if contacts is None else [bool(foot) for foot in contacts]
        return self._planter.plant(_flat(pose), _flat(root).tolist(), seconds, down, ground).reshape(np.shape(pose))


def _flat(transforms: ArrayLike) -> NDArray[np.float32]:
    array = np.ascontiguousarray(transforms, dtype=np.float32)
    if array.shape[-1] != 7:
        raise ValueError(f"a transform has seven numbers, and this array has the shape {array.shape}")
    return array.reshape(-1)
