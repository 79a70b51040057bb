"""What a program can change about how terms are read and written: its operators, and a few flags."""

STANDARD_OPERATORS = (
    (1200, "xfx", ":- --> =>"),
    (1200, "fx", ":- ?-"),
    (1150, "fx", "dynamic discontiguous initialization meta_predicate module_transparent multifile public"),
    (1150, "fx", "table thread_local volatile"),
    (1105, "xfy", "|"),
    (1100, "xfy", ";"),
    (1050, "xfy", "-> *->"),
    (1000, "xfy", ","),
    (900, "fy", "\\+"),
    (800, "xfx", ":="),
    (700, "xfx", "< = =.. =@= \\=@= =:= =< == =\\= > >= @< @=< @> @>= \\= \\== as is :< >:<"),
    (600, "xfy", ":"),
    (500, "yfx", "+ - /\\ \\/"),
    (400, "yfx", "* / // mod rdiv rem div << >> xor"),
    (200, "xfx", "**"),
    (200, "xfy", "^"),
    (200, "fy", "- + \\"),
    (1, "fx", "$"),
)
# Those of library(clpfd).
CONSTRAINT_OPERATORS = (
    (760, "yfx", "#<==>"),
    (750, "xfy", "#==>"),
    (750, "yfx", "#<=="),
    (740, "yfx", "#\\/"),
    (730, "yfx", "#\\"),
    (720, "yfx", "#/\\"),
    (710, "fy", "#\\"),
    (700, "xfx", "#> #< #>= #=< #= #\\= in ins in_set"),
    (450, "xfx", ".."),
)
KINDS = ("xfx", "xfy", "yfx", "fy", "fx", "xf", "yf")
# By which operands may have the operator's own priority: neither, the left, the right, both.
PREFIXES, INFIXES, POSTFIXES = ("fx", "fx", "fy", "fy"), ("xfx", "yfx", "xfy", ""), ("xf", "yf", "xf", "yf")


# The standard prefix and infix operators, once the first notation has worked them out.
STANDARD_TABLES: list[dict[str, tuple[int, int, int]]] = []


def kind_of(operator: tuple[int, int, int], kinds: tuple[str, ...]) -> str:
    """An operator's type, such as xfy, from its own priority and the highest that its operands may have."""
    priority, left, right = operator
    return kinds[(left == priority) + 2 * (right == priority)]


class Notation:
    """The operators and flags in force.

    Each table maps a name to its priority and the highest priorities of its left and right operands.
    """

    def __init__(self) -> None:
        self.prefix: dict[str, tuple[int, int, int]] = {}
        self.infix: dict[str, tuple[int, int, int]] = {}
        self.postfix: dict[str, tuple[int, int, int]] = {}
        self.double_quotes = "string"
        self.iso = False
        self.conversions: dict[str, str] = {}
        self.version = 0  # It rises with each change, for whoever remembers what a text was read as.
        self.outer: list[Notation] = []  # For each module now being loaded, the notation from before it.
        if STANDARD_TABLES:
            self.prefix, self.infix = map(dict.copy, STANDARD_TABLES)
        else:
            self.restore_standard_operators()
            STANDARD_TABLES[:] = self.prefix.copy(), self.infix.copy()

    def table(self, kind: str) -> dict[str, tuple[int, int, int]]:
        return self.infix if len(kind) == 3 else self.prefix if kind[0] == "f" else self.postfix

    def define(self, priority: int, kind: str, name: str) -> None:
        self.version += 1
        if priority:
            self.table(kind)[name] = priority, priority - (kind[0] != "y"), priority - (kind[-1] != "y")
        else:
            self.table(kind).pop(name, None)

    def define_everywhere(self, priority: int, kind: str, name: str) -> None:
        """For `user:Name`, which outlasts the module that declares it."""
        for notation in self, *self.outer:
            notation.define(priority, kind, name)

    def enter_module(self, inherits: bool = False) -> None:
        """A module starts with `user`'s operators, or with `inherits` those now in force, and with default flags."""
        self.outer.append(self.copy(with_outer=False))
        if not inherits:
            self.become(self.outer[0])
        self.double_quotes = "codes" if self.iso else "string"
        self.version += 1

    def leave_modules(self, depth: int) -> None:
        """Go back to how things were when only `depth` modules had been entered."""
        if len(self.outer) > depth:
            self.become(self.outer[depth])
            del self.outer[depth:]

    def become(self, other: "Notation") -> None:
        # Readers and writers hold the tables themselves, so those are changed in place.
        for own, wanted in (self.prefix, other.prefix), (self.infix, other.infix), (self.postfix, other.postfix):
            own.clear()
            own.update(wanted)
        self.double_quotes = other.double_quotes
        self.version += 1

    def restore_standard_operators(self) -> None:
        for priority, kind, names in STANDARD_OPERATORS:
            for name in names.split():
                self.define(priority, kind, name)

    def add_constraint_operators(self) -> list[tuple[int, str, str]]:
        """Define those of library(clpfd) whose names are free, and return them."""
        added = [
            (priority, kind, name)
            for priority, kind, names in CONSTRAINT_OPERATORS
            for name in names.split()
            if name not in self.table(kind)
        ]
        for operator in added:
            self.define(*operator)
        return added

    def operators(self, only: str | None = None) -> list[tuple[int, str, str]]:
        return [
            (table[name][0], kind_of(table[name], kinds), name)
            for table, kinds in ((self.prefix, PREFIXES), (self.infix, INFIXES), (self.postfix, POSTFIXES))
            for name in (table if only is None else table.keys() & {only})
        ]

    def copy(self, with_outer: bool = True) -> "Notation":
        twin = Notation.__new__(Notation)
        vars(twin).update({key: dict(value) if isinstance(value, dict) else value for key, value in vars(self).items()})
        twin.outer = [notation.copy() for notation in self.outer] if with_outer else []
        return twin
