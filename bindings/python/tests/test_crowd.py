import json
import signal
import threading
import time
from pathlib import Path

import numpy as np
import pedpy
import pytest
import surefoot
from pxr import Usd, UsdSkel

PUPPET = Path(__file__).parents[3] / "tests/fixtures/format-1/inputs/puppet.glb"


def test_a_dict_a_file_and_the_program_give_the_same_crowd(program):
    Path("a.toml").write_text('name = "a"\nseconds = 1\n[[group]]\ncount = 5\nspeed = [1.0, 1.5]')
    scene = {"name": "a", "seconds": 1, "group": [{"count": np.int64(5), "speed": np.array([1.0, 1.5]), "area": None}]}
    printed = json.loads(program("stats a.toml --seed 3 --json").stdout)
    assert surefoot.stats(Path("a.toml"), seed=3) == printed
    assert surefoot.stats(scene, seed=np.uint32(3))["hash"] == printed["hash"]


def test_frames_are_arrays_of_their_own_and_a_run_seeks_to_the_same():
    crowd = surefoot.Crowd("waves", agents=70, seconds=0.5)
    frames = list(crowd)
    assert [frame.index for frame in frames] == list(range(crowd.frame_count)) == list(range(30))
    first, last = frames[0], frames[-1]
    assert first.positions.shape == (70, 22, 3) and first.ids.tolist() == list(range(70))
    assert np.allclose(np.linalg.norm(last.rotations, axis=-1), 1, atol=1e-4) and not np.allclose(
        first.poses, last.poses
    )
    bones = crowd.skeleton(9)
    lengths = np.linalg.norm(last.positions[9, 1:] - last.positions[9, [bone.parent for bone in bones[1:]]], axis=-1)
    assert np.allclose(lengths, np.linalg.norm([bone.offset for bone in bones[1:]], axis=-1), atol=1e-4)
    crowd.record("a.run")
    run = surefoot.Crowd("a.run")
    run.seek(29)
    assert np.array_equal(next(run).poses, last.poses)


def test_joints_that_a_walker_lacks_are_not_numbers():
    crowd = surefoot.Crowd("flat", agents=12, characters=[PUPPET, "mannequin"])
    counts = np.isfinite(next(crowd).poses[..., 0]).sum(axis=1).tolist()
    assert counts == [len(crowd.skeleton(id)) for id in range(12)] and len(set(counts)) == 2


def test_a_frame_may_be_empty():
    crowd = surefoot.Crowd({"seconds": 1, "group": [{"count": 1, "begin": 30, "rate": 1, "area": [0, 0]}]})
    assert next(crowd).positions.shape == (0, 22, 3)


def test_errors_have_the_programs_text(program):
    Path("a.toml").write_text("secnds = 1")
    for source in ("a.toml", "plasa", "lost.run"):
        with pytest.raises(surefoot.Error) as error:
            surefoot.Crowd(source)
        assert f"error: {error.value}\n" == program(f"stats {source}").stderr
    with pytest.raises(TypeError, match="sed"):
        surefoot.Crowd("flat", sed=1)


def test_a_directed_crowd_does_as_it_is_told_and_verifies(program):
    scene = {
        "seconds": 99,
        "field": {"size": 20},
        "group": [{"name": "all", "count": 3}],
        "event": [{"name": "shout", "place": [0, 0]}],
    }
    crowd = surefoot.Crowd(scene)
    newcomer = crowd.add_walker("all", (-6, 0))
    crowd.send(newcomer, np.array([2.0, 3.0]))
    crowd.remove_walker(0)
    crowd.move_body(7, (-2, 1), 0.5, other_end=(-2, 2))
    crowd.seek(900)
    crowd.raise_event("shout", (1, 1))
    crowd.remove_body(7)
    frame = next(crowd)
    assert frame.ids.tolist() == [1, 2, newcomer] and crowd.cast[newcomer].group == "all"
    assert np.linalg.norm(frame.positions[-1, 0, ::2] - (2, 3)) < 0.6
    crowd.cut()
    recorded = crowd.record("a.run")
    assert program("verify a.run --strict").stdout.startswith(f"{recorded}: all 901 frames")


@pytest.mark.parametrize(
    "work", [lambda crowd: crowd.stats(), lambda crowd: crowd.seek(5_000_000), lambda crowd: crowd.export("out", "csv")]
)
def test_other_threads_run_during_long_work_and_ctrl_c_ends_it(work):
    crowd = surefoot.Crowd("flat", agents=500, seconds=86_400)

    # Importing dask_jobqueue replaces it.
    signal.signal(signal.SIGINT, signal.default_int_handler)

    def interrupt():
        # It needs the GIL for each of these.
        for _ in range(20):
            time.sleep(0.01)
        signal.raise_signal(signal.SIGINT)

    with pytest.raises(KeyboardInterrupt):
        threading.Thread(target=interrupt).start()
        work(crowd)
    assert next(crowd).ids.size == 500 and not list(Path().glob("out/*"))


def test_trajectories_go_straight_into_pedpy():
    paths, ground = surefoot.Crowd("corridor", seconds=8).to_pedpy(fps=10)
    speeds = pedpy.compute_individual_speed(traj_data=paths, frame_step=5)
    assert paths.frame_rate == 10 and 0.8 < speeds.speed.median() < 1.6
    assert pedpy.is_trajectory_valid(traj_data=paths, walkable_area=ground)


def test_binary_usd_is_the_same_stage_and_spares_other_files():
    crowd = surefoot.Crowd("flat", agents=4, seconds=0.5, characters=[PUPPET, "mannequin"])
    for _ in range(2):
        assert crowd.export("binary", "usdc", fps=24, level="coarse") == 4
    crowd.export("text", "usd", fps=24, level="coarse")
    assert not list(Path("binary").glob("*.usda")) and list(Path("binary").glob("*.png"))
    stages = [Usd.Stage.Open(path) for path in ("binary/crowd.usdc", "text/crowd.usda")]
    assert len({tuple(prim.GetPath() for prim in stage.Traverse()) for stage in stages}) == 1
    turns = [
        [UsdSkel.Animation(prim).GetRotationsAttr().Get(5) for prim in stage.Traverse() if prim.IsA(UsdSkel.Animation)]
        for stage in stages
    ]
    assert turns[0] == turns[1] and len(turns[0]) == 4 and all(turns[0])
    Path("mine").mkdir()
    Usd.Stage.CreateNew("mine/crowd.usdc").Save()
    with pytest.raises(surefoot.Error, match="force"):
        crowd.export("mine", "usdc")
    assert [file.name for file in Path("mine").iterdir()] == ["crowd.usdc"]
