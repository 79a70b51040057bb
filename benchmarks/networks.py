"""Bayesian networks beside pyAgrum's LazyPropagation, or with `--pgmpy` beside its VariableElimination.

Each inference starts from the loaded network, so planning is counted. `all` is every marginal under each of the
network's cases of evidence, and `one` is five single queries under each. Other arguments name networks.
"""

import json
import sys
from collections.abc import Iterator

from benchmarks.harness import SHARED, Case, compare, timed
from reasoner.core.files import read_source
from reasoner.formats.bif import read_bif

FOLDER = SHARED / "data" / "networks"
PGMPY = "--pgmpy" in sys.argv


def peer_for(path):
    """How the peer loads the file, and how it finds some variables' posteriors."""
    if PGMPY:
        from pgmpy.inference import VariableElimination
        from pgmpy.readwrite import BIFReader

        engine = VariableElimination(BIFReader(str(path)).get_model())
        return None, lambda names, given: [engine.query([n], given, show_progress=False).values[0] for n in names]
    import pyagrum

    pyagrum.setNumberOfThreads(1)
    network = pyagrum.loadBN(str(path))

    def posteriors(names, given):
        engine = pyagrum.LazyPropagation(network)
        engine.setEvidence(given)
        if len(names) == 1:
            engine.addTarget(names[0])
        engine.makeInference()
        return [engine.posterior(name)[0] for name in names]

    return lambda: pyagrum.loadBN(str(path)).size(), posteriors


def close(ours, theirs):
    return all(abs(a - b) < 1e-5 for x, y in zip(ours, theirs, strict=True) for a, b in zip(x, y, strict=True))


def cases(path) -> Iterator[Case]:
    network = read_bif(read_source(path))
    load, theirs = peer_for(path)
    expected = json.loads((FOLDER / "expected" / f"{path.stem}.json").read_text())["cases"]
    every = [([n for n in network.names if n not in c["evidence"]], c["evidence"]) for c in expected if c["evidence"]]
    single = [([name], given) for names, given in every for name in names[:: -(-len(names) // 5)]]

    def ours(names, given):
        if len(names) == 1:
            return [next(iter(network.distribution(names, given).distribution.values()))]
        return [next(iter(row.values())) for row in network.marginals(given).marginals.values()]

    if load:
        yield Case(f"{path.stem} load", timed(lambda: len(read_bif(read_source(path)).names)), timed(load))
    # pyAgrum needs more memory for all of link's marginals than a small machine has.
    for name, work in [("all", every), ("one", single)][path.stem == "link" :]:
        sides = (timed(lambda side=side, work=work: [side(*task) for task in work]) for side in (ours, theirs))
        yield Case(f"{path.stem} {name}", *sides, close)


if __name__ == "__main__":
    words = [word for word in sys.argv[1:] if word != "--pgmpy"]
    paths = [path for path in sorted(FOLDER.glob("*.bif")) if path.stem in words or not words]
    compare((case for path in paths for case in cases(path)), "pgmpy" if PGMPY else "pyAgrum")
