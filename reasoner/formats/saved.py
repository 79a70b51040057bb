"""Saved models: JSON that holds only numbers and names, so that reading it runs nothing.

    {"format": "reasoner model", "version": 2, "kind": "tree", "checksum": …, "model": {…}}

The checksum finds damage. It is no defence against intent, so a model's parts are also checked against each other.
"""

import json
import os
import zlib
from fractions import Fraction
from typing import Any

import numpy

from reasoner.core.errors import ReasonerError
from reasoner.core.files import read_text, write_file
from reasoner.learning import LEARNERS, Learner, MultiLabel, Neurons
from reasoner.learning.inputs import Input, Inputs
from reasoner.learning.neurons import Unit
from reasoner.learning.tables import text_of
from reasoner.probability.hmm import HiddenMarkovModel, float_column

FORMAT, VERSION = "reasoner model", 2
# Version 2 added trees that test one value. A file of version 1 needs no change to be one of version 2.
READABLE = (1, 2)
State = dict[str, Any]


def kind_of(model: Any) -> str:
    """The kind that a model has in a knowledge base."""
    if isinstance(model, Learner):
        return model.method
    for shape, kind in (MultiLabel, "multilabel"), (Neurons, "neurons"), (HiddenMarkovModel, "hmm"):
        if isinstance(model, shape):
            return kind
    raise ReasonerError(f"a {type(model).__name__} cannot be saved in this format")


def checksum(state: Any) -> int:
    return zlib.crc32(json.dumps(state, sort_keys=True).encode())


def save_model(model: Any, path: str | os.PathLike[str]) -> None:
    """Write a learned model to a `.model` file."""
    kind = kind_of(model)
    state = WRITERS.get(kind, learner_state)(model)
    document = {"format": FORMAT, "version": VERSION, "kind": kind, "checksum": checksum(state), "model": state}
    write_file(os.fspath(path), json.dumps(document, separators=(",", ":")).encode() + b"\n")


def load_model(path: str | os.PathLike[str]) -> Any:
    """The learned model in a `.model` file."""
    name = os.fspath(path)
    try:
        document = json.loads(read_text(path))
    except (ValueError, RecursionError) as error:
        raise ReasonerError(f"cannot read {name}: it is not a saved model, or is cut short ({error})") from None
    if not isinstance(document, dict) or document.get("format") != FORMAT:
        raise ReasonerError(f"cannot read {name}: it is not a saved model")
    if document.get("version") not in READABLE:
        raise ReasonerError(
            f"cannot read {name}: its format is version {document.get('version')}, and this reads up to {VERSION}"
        )
    try:
        kind, state = document["kind"], document["model"]
        require(document["checksum"] == checksum(state))
        return READERS[kind](state) if kind in READERS else learner_from(state)
    except (ReasonerError, LookupError, TypeError, ValueError, AttributeError, ArithmeticError, RecursionError):
        raise ReasonerError(f"cannot read {name}: the model in it is damaged") from None


def require(holds: Any) -> None:
    if not holds:
        raise ValueError


def names(values: Any) -> list[str]:
    require(
        isinstance(values, list) and all(type(value) is str for value in values) and len(set(values)) == len(values)
    )
    return list(values)


def plain(value: Any) -> Any:
    if isinstance(value, list | tuple | numpy.ndarray):
        return [plain(part) for part in value]
    value = value.item() if isinstance(value, numpy.generic) else value
    if value is None or isinstance(value, str | int | float):
        return value
    return float(value) if isinstance(value, Fraction) else text_of(value)


def learner_state(model: Learner) -> State:
    inputs = model.inputs
    arrays = {name: getattr(model, name) for name in model.arrays}
    return {
        "method": model.method,
        "options": {name: plain(value) for name, value in model.get_params().items()},
        "target": {"name": model.target_, "place": model.place_, "numeric": model.numeric_},
        "labels": model.labels_,
        "originals": {label: plain(value) for label, value in model.originals_.items()},
        "inputs": {name: getattr(inputs, name) for name in ("columns", "named", "gaps", "sparse")},
        "used": [[own.name, own.role, list(own.slots), list(own.slots.values())] for own in inputs.used],
        "arrays": {
            name.rstrip("_"): {"shape": list(own.shape), "cells": cells_of(own)} for name, own in arrays.items()
        },
    }


def cells_of(array: Any) -> list[Any]:
    """JSON has no infinity or NaN, so they are written as text."""
    cells: list[Any] = array.ravel().tolist()
    for at in numpy.flatnonzero(~numpy.isfinite(array)):
        cells[at] = str(cells[at])
    return cells


def learner_from(state: State) -> Learner:
    """The learned model that saved JSON describes, checked so that a damaged file cannot reach a kernel."""
    model = LEARNERS[state["method"]](**state["options"])
    target = state["target"]
    model.target_, model.place_, model.numeric_ = str(target["name"]), int(target["place"]), bool(target["numeric"])
    model.labels_, model.originals_, model.notes_ = names(state["labels"]), dict(state["originals"]), []
    used = [
        Input(name, role, dict(zip(names(values), slots, strict=True))) for name, role, values, slots in state["used"]
    ]
    model.inputs_ = inputs = Inputs(used=used, **state["inputs"])
    slots = sorted(slot for own in used for slot in own.slots.values())
    require(
        slots == list(range(inputs.size, inputs.size + len(slots)))
        and all(type(n) is int for n in [*slots, inputs.sparse])
    )
    require(set(names([own.name for own in used])) <= set(names(inputs.columns)) and bool(used) != bool(inputs.sparse))
    require(len(used) == len(inputs.numeric) + len(inputs.categorical) + len(inputs.textual) and inputs.sparse >= 0)
    require(model.labels_ and 0 <= model.place_ <= model.n_features_in_)
    inputs.size += len(slots)
    for name, kind in model.arrays.items():
        array = state["arrays"][name.rstrip("_")]
        setattr(model, name, numpy.array(array["cells"], kind).reshape(array["shape"]))
    require(model.is_sound())
    return model


def multilabel_state(model: MultiLabel) -> State:
    each = [[label, learner_state(own)] for label, own in model.models.items()]
    return {"separator": model.separator, "targets": model.targets_, "models": each}


def multilabel_from(state: State) -> MultiLabel:
    models = {str(label): learner_from(own) for label, own in state["models"]}
    first = list(models.values())[0]
    model = MultiLabel(type(first)(**first.get_params()), state["separator"] and str(state["separator"]))
    model.targets_, model.models_ = names(state["targets"]), models
    return model


def number_text(number: Any) -> Any:
    return number if isinstance(number, float | int) else [number.numerator, number.denominator]


def number_from(written: Any) -> Any:
    require(isinstance(written, list | int | float))
    return Fraction(*map(int, written)) if isinstance(written, list) else written


def neurons_state(model: Neurons) -> State:
    units = [
        [name, activation, number_text(bias), [[source, number_text(weight)] for source, weight in weights.items()]]
        for name, activation, bias, weights in model.units
    ]
    return {"inputs": list(model.columns), "units": units}


def neurons_from(state: State) -> Neurons:
    units = [
        Unit(str(name), activation, number_from(bias), {source: number_from(weight) for source, weight in weights})
        for name, activation, bias, weights in state["units"]
    ]
    return Neurons(names(state["inputs"]), units)


def tagger_state(model: HiddenMarkovModel) -> State:
    if model.symbolic:
        raise ReasonerError("a model with symbols cannot be saved")

    def pairs(column: Any) -> list[Any]:
        return [[*pair] for pair in zip(column.tags, column.weights.part(0, len(column.tags)), strict=True)]

    return {
        "tags": model.tags,
        "order": model.order,
        "transitions": [*map(number_text, model.transitions)],
        "emissions": {
            word: [[tag, number_text(cell)] for tag, cell in row.items()] for word, row in model.emissions.items()
        },
        "folded": {key: pairs(column) for key, column in model.folded.items()},
        "suffixes": {key: pairs(column) for key, column in model.suffixes.items()},
        "unknown": pairs(model.unknown),
    }


def tagger_from(state: State) -> HiddenMarkovModel:
    tags = names(state["tags"])

    def chance(written: Any) -> Any:
        require(0 <= (number := number_from(written)) <= 1 + 1e-9)
        return number

    def row(pairs: list[Any]) -> dict[int, Any]:
        require(all(type(tag) is int and 0 <= tag < len(tags) for tag, _ in pairs))
        return {tag: chance(cell) for tag, cell in pairs}

    emissions = {word: row(pairs) for word, pairs in state["emissions"].items()}
    model = HiddenMarkovModel(tags, [*map(chance, state["transitions"])], emissions, int(state["order"]))
    model.folded = {key: float_column(row(pairs)) for key, pairs in state["folded"].items()}
    model.suffixes = {key: float_column(row(pairs)) for key, pairs in state["suffixes"].items()}
    model.unknown = float_column(row(state["unknown"]))
    return model


WRITERS: dict[str, Any] = {"multilabel": multilabel_state, "neurons": neurons_state, "hmm": tagger_state}
READERS: dict[str, Any] = {"multilabel": multilabel_from, "neurons": neurons_from, "hmm": tagger_from}
