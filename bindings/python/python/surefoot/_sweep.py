"""Many seeds and variations of a scene, as one table."""

import itertools
import json
import math
import operator
from collections.abc import Iterable, Mapping
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Any, Unpack

from . import _cluster
from ._native import Error
from ._parcel import Job, Parcel
from ._scenes import File, Options, Source, opened, plain

MOST_RUNS = 1_000_000


def sweep(
    source: Source,
    seeds: int | Iterable[int],
    vary: Mapping[str, Iterable[Any]] | None = None,
    client: Any = None,
    *,
    keep: File | None = "surefoot-sweep",
    **options: Unpack[Options],
) -> Any:
    """Runs every seed with every combination of what is to `vary`, and gives a `pandas.DataFrame` with a row for each.

    `seeds` may be a count, from 1. A key of `vary` is an option, or a path into the scene: "group.north.speed". With no
    Dask `client` this machine does the work. Results are kept in the folder `keep`, and not worked out again.
    """
    numbers = list(range(1, seeds + 1)) if isinstance(seeds, int) else list(dict.fromkeys(map(operator.index, seeds)))
    choices = {name: _listed(name, values) for name, values in (vary or {}).items()}
    if "seed" in choices or "seed" in options:
        raise ValueError("give the seeds as `seeds`")
    if not 0 < len(numbers) * math.prod(map(len, choices.values())) <= MOST_RUNS:
        raise ValueError(f"a sweep has 1 to {MOST_RUNS} runs")
    variations = [dict(zip(choices, values, strict=True)) for values in itertools.product(*choices.values())]
    base = Job.of(source, options)
    jobs = [_varied(base, variation) for variation in variations]
    parcels = _parcels(base, jobs, variations)

    runs = []
    for index, (job, parcel) in enumerate(zip(jobs, parcels, strict=True)):
        seeded = (replace(job, options=job.options | {"seed": seed}) for seed in numbers)
        runs += [(index, own, parcel.key(own)) for own in seeded]
    results = {key: json.loads(file.read_bytes()) for *_, key in runs if (file := _kept(keep, key)) and file.exists()}
    tasks = {key: (job,) for _, job, key in runs if key not in results}
    files = Parcel({path: contents for own in parcels for path, contents in own.files.items()}, parcels[0].folder)
    for key, outcome in _cluster.farmed(client, files, _measure, tasks):
        results[key] = {"error": _text_of(outcome)} if isinstance(outcome, Exception) else outcome
        if not isinstance(outcome, Exception) and (file := _kept(keep, key)):
            _cluster.keep(file, json.dumps(outcome).encode())

    rows = [variations[index] | {"seed": job.options["seed"], "hash": None, "error": None} for index, job, _ in runs]
    return _table(rows, [results[key] for *_, key in runs], [index for index, *_ in runs])


def _measure(parcel: Parcel, job: Job) -> dict[str, Any]:
    with parcel.unpacked(job) as (source, options):
        stats = json.loads(opened(source, options).stats())
    exits = {f"exit_{own['name']}": own["walkers"] for own in stats["exits"]}
    return {"hash": stats["hash"], "figures": stats["crowd"] | exits}


def _listed(name: str, values: Iterable[Any]) -> list[Any]:
    if isinstance(values, str) or not isinstance(values, Iterable):
        raise TypeError(f"give {name!r} a list of values")
    return [plain(value) for value in values]


def _varied(job: Job, variation: dict[str, Any]) -> Job:
    for path, value in variation.items():
        if path in job.options:
            job = replace(job, options=job.options | {path: value})
            continue
        *steps, last = path.split(".")
        table = scene = job.tables()
        for step in steps:
            table = _entry(table, step, path)
        if not isinstance(table, dict):
            raise TypeError(f"{path!r} does not end in a key of a table")
        table[last] = value
        job = replace(job, scene=plain(scene))
    return job


def _entry(table: Any, step: str, path: str) -> Any:
    """A table by its key, or one of a list by its `name` or its number."""
    if isinstance(table, dict):
        return table.setdefault(step, {})
    tables = [own for own in table if isinstance(own, dict)] if isinstance(table, list) else []
    named = {str(number): own for number, own in enumerate(tables)} | {
        own["name"]: own for own in tables if "name" in own
    }
    if step not in named:
        raise ValueError(f"the scene has no {step!r} for {path!r}; the choices are {', '.join(named)}")
    return named[step]


def _parcels(base: Job, jobs: list[Job], variations: list[dict[str, Any]]) -> list[Parcel]:
    """For each job. Only texts can name files, so jobs that differ in numbers alone have the same."""
    known: dict[str, Parcel] = {}
    kinds = [json.dumps(json.loads(json.dumps(own), parse_int=_nothing, parse_float=_nothing)) for own in variations]
    failure = None
    for job, kind in zip(jobs, kinds, strict=True):
        try:
            known[kind] = known.get(kind) or Parcel.of(job.files())
        except Error as error:
            failure = failure or error
    if failure is None:
        return [known[kind] for kind in kinds]
    # One that cannot be opened here is sent all the same, and gets a row with its error.
    files = [Path(path) for parcel in known.values() for path in parcel.files]
    with suppress(Error):
        files += base.files()
    if not files and not base.built_in and base.scene is None:
        raise failure
    return [known.get(kind) or Parcel.of(files) for kind in kinds]


def _nothing(_: str) -> None:
    return None


def _kept(folder: File | None, key: str) -> Path | None:
    return None if folder is None else Path(folder, f"{key}.json")


def _text_of(error: Exception) -> str:
    return str(error) if isinstance(error, Error) else f"{type(error).__name__}: {error}"


def _table(rows: list[dict[str, Any]], results: list[dict[str, Any]], variations: list[int]) -> Any:
    """Each figure is followed by its mean over the seeds of that variation, and by Student's 95% interval of that."""
    import pandas as pd
    from scipy.stats import t

    outcomes = [{name: own[name] for name in ("hash", "error") if name in own} for own in results]
    runs = pd.DataFrame([row | outcome for row, outcome in zip(rows, outcomes, strict=True)])
    figures = pd.DataFrame([own.get("figures", {}) for own in results], dtype=float)
    columns: dict[str, Any] = {}
    for name, values in figures.items():
        mean, error, count = (values.groupby(variations).transform(what) for what in ("mean", "sem", "count"))
        half = t.ppf(0.975, count - 1) * error
        columns |= {name: values, f"{name}_mean": mean, f"{name}_low": mean - half, f"{name}_high": mean + half}
    return pd.concat([runs, pd.DataFrame(columns)], axis=1)
