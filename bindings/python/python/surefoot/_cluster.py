"""Work on a Dask cluster."""

import os
import uuid
from collections.abc import Callable, Iterator, Mapping
from contextlib import ExitStack
from pathlib import Path
from typing import Any, TypeVar

from ._parcel import Parcel

T = TypeVar("T")

# By default Dask asks the network for this machine's address, and listens on every one.
_LOOPBACK = {"protocol": "tcp://", "host": "127.0.0.1", "dashboard_address": "127.0.0.1:0"}


def farmed(
    client: Any, parcel: Parcel, work: Callable[..., T], tasks: Mapping[str, tuple[Any, ...]]
) -> Iterator[tuple[str, T | Exception]]:
    """Each of the `tasks`, as it ends, with what `work(parcel, *task)` gave or raised."""
    from distributed import Client, as_completed

    if not tasks:
        return
    with ExitStack() as cleanup:
        if client is None:
            client = cleanup.enter_context(_local(Client, len(tasks)))
        # As a task and not scattered, so that the scheduler has it for a worker that replaces a dead one.
        shared = client.submit(_same, parcel, key=f"parcel-{uuid.uuid4()}")
        names = {
            client.submit(work, shared, *task, key=f"surefoot-{uuid.uuid4()}"): name for name, task in tasks.items()
        }
        cleanup.callback(lambda: client.cancel(list(names)))
        for future in as_completed(list(names), loop=client.loop):
            name = names.pop(future)
            try:
                outcome = future.result()
            except Exception as error:  # noqa: BLE001 (whatever a task raised is its outcome)
                outcome = error
            future.release()
            yield name, outcome


def keep(path: Path, contents: bytes) -> None:
    """Writes a file that is whole or absent, whenever the program is stopped."""
    path.parent.mkdir(parents=True, exist_ok=True)
    part = path.with_name(f".surefoot-{uuid.uuid4()}")
    part.write_bytes(contents)
    part.replace(path)


def _local(client: Any, tasks: int) -> Any:
    """Threads serve, since a run lets go of the GIL, and a script then needs no guard round its main code."""
    threads = min(tasks, os.cpu_count() or 1)
    return client(processes=False, n_workers=1, threads_per_worker=threads, **_LOOPBACK, set_as_default=False)


def _same(parcel: Parcel) -> Parcel:
    return parcel
