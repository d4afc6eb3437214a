import re
from pathlib import Path

import dask_jobqueue
import distributed

MANUAL = Path(__file__).parents[3] / "docs/python.md"


class Loopback(distributed.LocalCluster):
    """Stands in for a SLURM cluster, which takes the same arguments but is not to be had."""

    def __init__(self, cores, memory, **_):
        loopback = {"protocol": "tcp://", "host": "127.0.0.1", "dashboard_address": "127.0.0.1:0"}
        super().__init__(
            processes=False, n_workers=1, threads_per_worker=min(cores, 2), memory_limit=memory, **loopback
        )

    def scale(self, n=None, jobs=None):
        return super().scale(n if jobs is None else 1)


def test_the_manuals_examples_run(monkeypatch):
    monkeypatch.setattr(dask_jobqueue, "SLURMCluster", Loopback)
    examples, names = re.findall(r"```python\n(.*?)```", MANUAL.read_text(), re.DOTALL), {}
    for example in examples:
        exec(example, names)  # noqa: S102
    assert len(examples) >= 5 and names["table"].error.isna().all()
