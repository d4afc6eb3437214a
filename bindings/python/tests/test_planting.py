import numpy as np
import pytest
import surefoot
from scipy.spatial.transform import Rotation


@pytest.fixture
def take():
    """A skeleton, its rest pose, and a walk whose feet slide."""
    crowd = surefoot.Crowd(
        {"seconds": 7, "field": {"size": 40}, "group": [{"count": 1, "area": [0, -15], "exit": [0, 15]}]}
    )
    skeleton, world = crowd.skeleton(0), np.array([frame.poses[0] for frame in crowd][120:])
    poses = world.copy()
    for joint, bone in list(enumerate(skeleton))[1:]:
        back = Rotation.from_quat(world[:, bone.parent, 3:]).inv()
        poses[:, joint, :3], poses[:, joint, 3:] = (
            bone.offset,
            (back * Rotation.from_quat(world[:, joint, 3:])).as_quat(),
        )
    poses[:, 0, 2] *= 1.15
    return skeleton, [[*bone.offset, 0, 0, 0, 1] for bone in skeleton], poses


def toes(skeleton, poses):
    joint, points = [bone.name for bone in skeleton].index("LeftToeBase"), np.zeros((len(poses), 3))
    while joint is not None:
        points = poses[:, joint, :3] + Rotation.from_quat(poses[:, joint, 3:]).apply(points)
        joint = skeleton[joint].parent
    return points


def creep(points):
    """Metres a second, over the slowest third of the frames."""
    return 60 * np.quantile(np.linalg.norm(np.diff(points, axis=0), axis=1), 0.33)


def test_both_planters_take_out_the_slide_and_the_live_one_follows_the_ground(take):
    skeleton, rest, poses = take
    planter = surefoot.FootPlanter(skeleton, rest)
    live = toes(skeleton, np.array([planter.plant(pose, 1 / 60, ground=lambda x, y, z: 0.5) for pose in poses]))
    assert creep(toes(skeleton, poses)) > 0.15
    assert creep(live) < 0.02 and live[:, 1].min() == pytest.approx(0.52, abs=0.01)
    assert creep(toes(skeleton, surefoot.plant_feet(skeleton, poses, 60))) < 0.02


def test_bad_poses_and_a_failing_ground_raise(take):
    skeleton, rest, poses = take
    planter = surefoot.FootPlanter(skeleton, rest)
    with pytest.raises(ZeroDivisionError):
        planter.plant(poses[0], 0.1, contacts=(True, False), ground=lambda x, y, z: x / 0)
    with pytest.raises(surefoot.Error, match="21 transforms for 22 bones"):
        planter.plant(poses[0, 1:], 0.1)
    with pytest.raises(ValueError, match="seven numbers"):
        surefoot.plant_feet(skeleton, poses[..., :3], 60)
