"""Prints what pyfuzzylite makes of an FLL file on seeded random inputs, as JSON.

Usage: python fuzzylite_table.py F.fll ROWS

pyfuzzylite is an outside checker: install it in an environment of its own, with `numpy<2`.
"""

import json
import math
import random
import sys
from pathlib import Path

import fuzzylite  # type: ignore
import numpy


def span_of_terms(variable: fuzzylite.Variable) -> tuple[float, float]:
    """What stands in for a range that the file leaves out."""
    numbers = [float(word) for term in variable.terms for word in term.parameters().split()]
    finite = [0.0, *filter(math.isfinite, numbers)]
    return min(finite), max(finite)


def main(path: Path, count: int) -> None:
    engine = fuzzylite.FllImporter().from_file(path)
    faults: list[str] = []
    if not engine.is_ready(faults):
        sys.exit(f"{path}: {'; '.join(faults)}")
    for variable in engine.variables:
        if not math.isfinite(variable.drange):
            variable.range = span_of_terms(variable)

    chance = random.Random(1)
    rows: list[list[float | None]] = []
    for _ in range(count):
        for sense in engine.input_variables:
            # Senses often rest at an end of their range, and a wide range hides terms near its low end.
            share = chance.choice([0.0, 1.0, chance.random() ** 6, *[chance.random()] * 5])
            sense.value = round(sense.minimum + share * sense.drange, 4)
        engine.process()
        values = [numpy.asarray(variable.value).item() for variable in engine.variables]
        rows.append([None if math.isnan(value) else value for value in values])

    inputs = [sense.name for sense in engine.input_variables]
    ranges = [output.drange or 1.0 for output in engine.output_variables]
    json.dump({"inputs": inputs, "ranges": ranges, "rows": rows}, sys.stdout)


if __name__ == "__main__":
    main(Path(sys.argv[1]), int(sys.argv[2]))
