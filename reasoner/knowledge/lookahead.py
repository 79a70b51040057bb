"""Follows the directives that change how the rest of a text is read: operators, flags, modules and loads.

A text is read whole before any of it runs, so these must take effect once while it is read, and again when they run.
"""

import os
import re
from collections.abc import Callable
from contextlib import suppress

from reasoner.core.errors import ReasonerError
from reasoner.core.files import InputFile, name_parts
from reasoner.core.sources import Source
from reasoner.knowledge.programs import read_program
from reasoner.prolog.builtins.declarations import define_operators, unqualified
from reasoner.prolog.builtins.flags import set_syntax_flag
from reasoner.prolog.builtins.system import PROLOG_SUFFIXES, SUFFIXES, exists_source, library_named, locate
from reasoner.prolog.engine import Engine
from reasoner.prolog.modules import exported_operators, library_operators
from reasoner.syntax.notation import Notation
from reasoner.syntax.terms import Compound, Term, operands

LOADERS = ("consult", "ensure_loaded", "use_module", "include", "reexport", "load_files", "autoload")
# A file with none of these is not worth reading twice.
MAY_CHANGE_SYNTAX = re.compile(r"op\(|_flag\(|consult|ensure_loaded|use_module|include\(|reexport|load[ _(]|:- *\[")


class Lookahead:
    """Keeps `notation` as one text's directives leave it. `read_through` reads another file with the same notation.

    `seen` has the files that have been looked into, each with the operators that it exports.
    """

    def __init__(
        self,
        engine: Engine,
        source: Source,
        notation: Notation,
        seen: dict[str | None, list[Compound]],
        read_through: Callable[[Source, "Lookahead"], None],
    ) -> None:
        self.engine, self.source, self.notation, self.read_through = engine, source, notation, read_through
        self.seen = seen
        seen[source.path] = []
        self.missing: list[str] = []  # The libraries that it has asked for, and that are nowhere to be found.
        # From each of these places on, whether to warn of a variable that occurs only once.
        self.singleton_checks = [(0, engine.modules.checks_singletons)]

    def obey(self, goals: Term, start: int = 0) -> None:
        """Follow the directive that begins at `start`. A faulty one is passed over here, and reported when it runs."""
        for goal in [Compound("consult", goals)] if isinstance(goals, list) else operands(goals):
            with suppress(ReasonerError):
                match unqualified(goal)[1]:
                    case Compound("op", (priority, kind, names)):
                        define_operators(self.notation, priority, kind, names)
                    case Compound("set_prolog_flag", (name, value)):
                        set_syntax_flag(self.notation, name, value)
                        self.engine.program.atoms.iso = self.notation.iso
                    case Compound("module", (_, list(exports))):
                        self.notation.enter_module()
                        self.seen[self.source.path] = exported_operators(exports)
                        self.obey_exports(self.source.path)
                    case Compound("style_check", (Compound("+" | "-" as sign, ("singleton",)),)):
                        self.singleton_checks.append((start, sign == "+"))
                    case Compound("no_style_check", ("single_var",)):
                        self.singleton_checks.append((start, False))
                    case Compound("begin_tests", _):
                        self.notation.enter_module(inherits=True)
                    case Compound("end_tests", (_,)):
                        self.notation.leave_modules(max(0, len(self.notation.outer) - 1))
                    case Compound(name, (files, *_)) if name in LOADERS:
                        for file in operands(files):
                            operators = self.preview(file, name == "include")
                            if name == "reexport":
                                self.seen[self.source.path] += operators

    def preview(self, name: Term, is_part: bool = False) -> list[Compound]:
        """Take the operators of a file that this one loads, and the flags too if it `is_part` of this one.

        Returns those that it exports.
        """
        if operators := library_operators(library := library_named(name)):
            for operator in operators:
                self.obey(operator)
            return operators
        if library and not exists_source(self.engine, name):
            self.missing.append(library)
        with suppress(ReasonerError):
            path = locate(self.engine, name, os.path.dirname(self.source.path or ""), SUFFIXES)
            if name_parts(path)[1] in (".kb", *PROLOG_SUFFIXES) and os.path.abspath(path) not in self.seen:
                source = read_program(InputFile(path, warn=lambda _: None))
                if MAY_CHANGE_SYNTAX.search(source.text):
                    depth, quotes = len(self.notation.outer), self.notation.double_quotes
                    try:
                        self.read_through(source, self)
                    finally:
                        self.notation.leave_modules(depth)
                        self.notation.double_quotes = self.notation.double_quotes if is_part else quotes
            self.obey_exports(os.path.abspath(path))
            return self.seen.get(os.path.abspath(path), [])
        return []

    def obey_exports(self, path: str | None) -> None:
        for operator in self.seen.get(path, ()):
            self.obey(operator)
