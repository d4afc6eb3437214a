"""A film's frames, drawn by the program `surefoot` on many machines."""

import json
import subprocess
import tempfile
from collections.abc import Sequence
from pathlib import Path
from typing import Any, Unpack

from . import _cluster
from ._native import Error
from ._parcel import Job, Parcel
from ._scenes import File, Options, Source, opened

# Of the run's frames. Even at one picture a second, so many hold one.
_SHORTEST = 60


def render(
    source: Source,
    folder: File,
    client: Any = None,
    *,
    frames: tuple[int, int] | None = None,
    fps: float = 60,
    piece: int = 120,
    flags: Sequence[str] = (),
    program: str = "surefoot",
    **options: Unpack[Options],
) -> list[Path]:
    """Draws what `surefoot render -o folder` does, a `piece` of the run's frames to a task, and lists the pictures.

    Each worker needs the `program`. `flags` are more of its own, such as ["--size", "1920x1080"]. Pieces that are in
    the folder already are not drawn again.
    """
    if piece < _SHORTEST or any(flag.startswith(("--start-frame", "--plate")) for flag in flags):
        raise ValueError(f"a piece has {_SHORTEST} frames or more, and neither --start-frame nor --plate")
    job, folder = Job.of(source, options), Path(folder)
    crowd = opened(source, options)
    first, last = frames or (0, crowd.frame_count() - 1)
    if not 0 <= first <= last < crowd.frame_count():
        raise Error(f"there are no frames {first}..{last}\n  help: the frames are 0..{crowd.frame_count() - 1}")
    parcel = Parcel.of(crowd.files())
    starts = range(first, max(last - _SHORTEST + 2, first + 1), piece)
    spans = [f"{start}..{end - 1}" for start, end in zip(starts, [*starts[1:], last + 1], strict=True)]
    commands = [[program, "render", "--frames", span, "--fps", str(fps), *flags] for span in spans]
    pieces = {parcel.key(job, command): (job, command) for command in commands}

    notes = folder / ".pieces.json"
    noted: dict[str, list[str]] = json.loads(notes.read_bytes()) if notes.exists() else {}
    done = {
        key: names for key, names in noted.items() if key in pieces and all((folder / own).exists() for own in names)
    }
    failures = []
    for key, outcome in _cluster.farmed(client, parcel, _draw, {key: pieces[key] for key in pieces if key not in done}):
        if isinstance(outcome, Exception):
            failures.append(outcome)
            continue
        for name, picture in outcome.items():
            _cluster.keep(folder / name, picture)
        done[key] = list(outcome)
        _cluster.keep(notes, json.dumps(done).encode())
    if failures:
        raise failures[0]
    return sorted(folder / name for names in done.values() for name in names)


def _draw(parcel: Parcel, job: Job, command: list[str]) -> dict[str, bytes]:
    """In a folder of its own, since the program outlives a worker that is killed."""
    with parcel.unpacked(job) as (source, options), tempfile.TemporaryDirectory(prefix="surefoot-") as pictures:
        flags = [f"--character={name}" for name in options.pop("characters")]
        flags += [f"--{name}={value}" for name, value in options.items() if value is not None]
        ended = subprocess.run([*command, *flags, "-o", pictures, source], capture_output=True, text=True, check=False)
        if ended.returncode != 0:
            raise Error(ended.stderr.strip().removeprefix("error: "))
        return {file.name: file.read_bytes() for file in Path(pictures).glob("*.png")}
