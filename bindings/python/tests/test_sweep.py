import json
import shutil
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
import surefoot
from distributed import Client

INPUTS = Path(__file__).parents[3] / "tests/fixtures/format-1/inputs"
LOOPBACK = ["--host", "127.0.0.1", "--dashboard-address", "127.0.0.1:0", "--no-dashboard"]


@pytest.fixture
def cluster(tmp_path_factory):
    """A client, and its two workers. They start in a folder that has none of a scene's files."""
    apart = tmp_path_factory.mktemp("cluster")

    def start(*words):
        command = [sys.executable, "-m", "dask", *words, *LOOPBACK, "--scheduler-file", "scheduler.json"]
        return subprocess.Popen(command, cwd=apart, stderr=subprocess.DEVNULL)

    processes = [
        start("scheduler", "--port", "0"),
        *(start("worker", "--no-nanny", "--nthreads", "1") for _ in range(2)),
    ]
    try:
        with Client(scheduler_file=apart / "scheduler.json", timeout=60, set_as_default=False) as client:
            client.wait_for_workers(2, timeout=60)
            yield client, processes[1:]
    finally:
        for process in processes:
            process.kill()
            process.wait()


@pytest.fixture
def scene():
    """It names one file by an absolute path, and one in another folder."""
    Path("shot").mkdir()
    shutil.copy(INPUTS / "puppet.glb", ".")
    Path("shot/flat.obj").write_text("v -12 0 -12\nv -12 0 12\nv 12 1 12\nv 12 1 -12\nf 1 2 3 4")
    ground = json.dumps(str(Path("shot/flat.obj").absolute()))
    text = f"seconds = 40\n[terrain]\nfile = {ground}\n[[group]]\nname = 'all'\ncount = 60\ncharacter = '../puppet.glb'"
    Path("shot/a.toml").write_text(text, encoding="utf-16")
    return "shot/a.toml"


def wait_for(condition):
    deadline = time.monotonic() + 120
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.01)


def test_a_cluster_gives_the_hashes_of_single_runs_without_the_files_and_though_a_worker_is_killed(
    cluster, scene, program
):
    client, workers = cluster
    hashes = [json.loads(program(f"stats {scene} --seed {seed} --json").stdout)["hash"] for seed in range(1, 13)]
    with ThreadPoolExecutor() as apart:
        sweeping = apart.submit(surefoot.sweep, scene, 12, client=client, keep="kept")
        wait_for(lambda: list(Path().glob("kept/*.json")) or sweeping.done())
        shutil.rmtree("shot")
        Path("puppet.glb").unlink()
        assert all(client.processing().values())
        workers[0].kill()
        table = sweeping.result(timeout=300)
    assert table.hash.tolist() == hashes and table.error.isna().all()


def test_variations_have_means_and_intervals_and_one_that_fails_has_its_error(scene, program):
    table = surefoot.sweep(scene, range(1, 4), {"group.all.speed": [1.0, 99], "agents": [5]}, seconds=4)
    sound, failed = table[:3], table[3:]
    assert table["group.all.speed"].tolist() == [1, 1, 1, 99, 99, 99] and (sound.walkers == 5).all()
    assert failed.hash.isna().all() and failed.error.str.match(f"{Path(scene).absolute()}:.*speed").all()

    table = surefoot.sweep("corridor", 4, seconds=5, keep=None)
    printed = json.loads(program("stats corridor --seconds 5 --seeds 1..4 --json").stdout)["crowd"]["mean_speed_m_s"]
    for part in ("mean", "low", "high"):
        assert table[f"mean_speed_m_s_{part}"][0] == pytest.approx(printed[part], abs=1e-3)


def test_a_built_in_scene_and_a_dict_can_be_varied():
    shutil.copy(INPUTS / "puppet.glb", ".")
    table = surefoot.sweep("station", [5], {"event.bang.at": [20, 0]}, seconds=3, characters="puppet.glb")
    assert (
        table.hash[0] == surefoot.stats("station", seed=5, seconds=3, characters="puppet.glb")["hash"] != table.hash[1]
    )
    scene = {"seconds": 1, "group": [{"count": 3}]}
    table = surefoot.sweep(scene, 1, {"group.0.character": ["puppet.glb", "lost.glb"]})
    assert (
        table.hash[0] == surefoot.stats(scene, seed=1, characters="puppet.glb")["hash"] and "lost.glb" in table.error[1]
    )
    with pytest.raises(ValueError, match="no 'north'"):
        surefoot.sweep(scene, 1, {"group.north.speed": [1]})
    with pytest.raises(surefoot.Error, match="lost.toml"):
        surefoot.sweep("lost.toml", 1)


def test_a_sweep_resumes_from_what_it_kept_until_a_file_changes(scene):
    def sweep(seeds):
        return surefoot.sweep(scene, seeds, agents=3, seconds=1).hash.tolist()

    sweep(1)
    (kept,) = Path("surefoot-sweep").iterdir()
    kept.write_text(json.dumps(json.loads(kept.read_text()) | {"hash": "kept"}))
    assert sweep(2)[0] == "kept"
    Path("shot/flat.obj").write_text(Path("shot/flat.obj").read_text().replace(" 1 12", " 2 12"))
    assert "kept" not in sweep(2)


def test_a_farmed_render_has_the_pictures_of_one_and_draws_again_only_what_is_missing(cluster, scene, program):
    def farm():
        flags = ["--size", "96x54"]
        return surefoot.render(scene, "farmed", cluster[0], frames=(10, 200), fps=3, piece=60, flags=flags, agents=9)

    pictures = farm()
    assert program(f"render {scene} --agents 9 --frames 10..200 --fps 3 --size 96x54 -o whole").returncode == 0
    whole = {file.name: file.read_bytes() for file in Path("whole").iterdir()}
    assert {file.name: file.read_bytes() for file in pictures} == whole and len(whole) == 10
    pictures[0].unlink()
    pictures[-1].write_bytes(b"left alone")
    assert farm()[0].read_bytes() == whole[pictures[0].name] and pictures[-1].read_bytes() == b"left alone"
