from collections.abc import Mapping
from typing import TypeVar

from reasoner.syntax._driver import Driver
from reasoner.syntax.formulas import Formula

_Premise = TypeVar("_Premise")

def plain_formula(driver: Driver, is_premise: bool) -> Formula | None: ...
def plain_axioms(
    driver: Driver, position: int, infixes: Mapping[str, object], premise: type[_Premise]
) -> tuple[list[_Premise], int]: ...
