"""The Bayesian Interchange Format (`.bif`), read and written."""

import math
import re
from itertools import chain, groupby, product

from reasoner.core.errors import ReadError, ReasonerError, did_you_mean, listed
from reasoner.core.sources import Source, Span
from reasoner.probability.model import TableError
from reasoner.probability.network import Network
from reasoner.syntax._driver import Driver, UnexpectedToken
from reasoner.syntax.diagnosis import expectation
from reasoner.syntax.tree import Node

# A few lines can declare a table that would fill the memory, and this refuses it first.
MOST_CELLS = 1 << 25
PLAIN = re.compile(r'[^\s,;{}()|"/](?:/?[^\s,;{}()|"/*]|\*)*')
WORDS = re.compile(r'"[^"]*"|[^\s,"]+')
PARTS = re.compile(r'(?:"[^"]*"|[^,"])+')
COMMENT_OR_TEXT = re.compile(r'"[^"]*"|/\*.*?\*/', re.DOTALL)


def read_bif(source: Source) -> Network:
    """The network in a BIF text. Each fault has the place of its block."""
    try:
        blocks = Driver("bif", source).tree(0)
    except UnexpectedToken as error:
        found = f"`{error.span.text[:40]}`" if error.span.text else "the end of the file"
        wanted = expectation({name.replace("NUMBERS", "NUMBER"): text for name, text in error.expected.items()})
        raise ReadError(f"expected {wanted} before {found}", error.span) from None
    states: dict[str, list[str]] = {}
    places: dict[str, Node] = {}
    for block in blocks.all("variable"):
        written, count, values = block.children
        if places.setdefault(name := bare(written), block) is not block:
            raise ReadError(f"the variable `{name}` is declared twice", written.span)
        states[name] = states_in(values.children, int(count.text))
        if len(states[name]) != int(count.text):
            raise ReadError(f"`{name}` is said to have {count.text} values, and lists {len(states[name])}", count.span)
    parents: dict[str, list[str]] = {}
    tables: dict[str, list[float]] = {}
    origins: dict[str, list[Node | None]] = {}
    for block in blocks.all("probability"):
        family = block.children[0].children
        name, *above = names = [bare(node) for node in family]
        for node, member in zip(family, names, strict=True):
            if member not in states:
                hint = did_you_mean(member, states)
                raise ReadError(f"the variable `{member}` is not declared", node.span, hint)
        if name in tables:
            raise ReadError(f"`{name}` has a second table", block.span)
        parents[name], places[name] = above, block
        tables[name], origins[name] = read_table(block, name, above, states)
    for name in states:
        if name not in tables:
            raise ReadError(f"`{name}` has no table", places[name].span)
    try:
        return Network(states, parents, tables)
    except TableError as error:
        row = None if error.row is None else origins[error.variable][error.row]
        raise error.at((row or places[error.variable]).span) from None
    except ReasonerError as error:
        raise error.at(Span(source, 0, 0)) from None


def bare(token: Node) -> str:
    return token.source.text[token.start : token.end].strip('"')


def states_in(tokens: list[Node], count: int) -> list[str]:
    """Each word is a state if that gives as many as were promised. Otherwise only commas separate them."""
    words = [token for token in tokens if token.kind != "COMMA"]
    if len(words) == count or (len(words) == len(tokens) and count > 1):
        return [bare(word) for word in words]
    runs = [list(run) for is_comma, run in groupby(tokens, lambda token: token.kind == "COMMA") if not is_comma]
    return [" ".join(map(bare, run)) for run in runs]


def numbers(tokens: list[Node]) -> list[float]:
    return [float(word) for token in tokens for word in token.text.replace(",", " ").split()]


def read_table(
    block: Node, name: str, above: list[str], states: dict[str, list[str]]
) -> tuple[list[float], list[Node | None]]:
    """The cells, and where each row was written."""
    text, size = block.source.text, len(states[name])
    count = math.prod([len(states[parent]) for parent in above])
    if count * size > MOST_CELLS:
        raise ReadError(f"the table of `{name}` has more than the limit of {MOST_CELLS:,} cells", block.span)
    if len(block.children) == 2 * count + 1 and (plain := plain_rows(block, above, states, size)):
        return plain
    rows: list[list[float]] = [[] for _ in range(count)]
    origins: list[Node | None] = [None] * count
    default = None
    cells: list[float] = []
    for node in block.children[1:]:
        if node.kind == "NUMBERS":
            cells += map(float, text[node.start : node.end].replace(",", " ").split())
        elif node.kind == "default":
            default = node
        elif node.kind == "table" and node.children[0].kind != "LABEL":
            whole = numbers(node.children)
            if len(whole) != count * size or any(origins):
                problem = "repeats rows" if any(origins) else f"needs {count * size} numbers, and has {len(whole)}"
                raise ReadError(f"the table of `{name}` {problem}", node.span)
            # Here the variable's own value changes slowest.
            rows, origins = [whole[row::count] for row in range(count)], [node] * count
        else:
            label = node.children[0] if node.children else node
            row = row_of(label, above, states)
            if origins[row]:
                raise ReadError(f"the row {label.text} of `{name}` is repeated", label.span)
            origins[row], cells = label, rows[row]
            if node.children:
                cells += numbers(node.children[1:])
    for row, origin in enumerate(origins):
        if origin is None and default:
            origins[row], rows[row] = default, numbers(default.children)
        if len(rows[row]) != size:
            key = next(key for at, key in enumerate(product(*[states[parent] for parent in above])) if at == row)
            problem = f"needs {size} numbers, and has {len(rows[row])}" if origins[row] else "is missing"
            raise ReadError(f"the row ({', '.join(key)}) of `{name}` {problem}", (origins[row] or block).span)
    return [cell for own in rows for cell in own], origins


def plain_rows(
    block: Node, above: list[str], states: dict[str, list[str]], size: int
) -> tuple[list[float], list[Node | None]] | None:
    """A table as programs write it, each row `(a, b) 0.1, 0.9;`, is converted in one go."""
    text, nodes = block.source.text, block.children
    places = {text[nodes[at].start + 1 : nodes[at].end - 1]: at for at in range(1, len(nodes), 2)}
    try:
        order = [places[label] for label in map(", ".join, product(*[states[parent] for parent in above]))]
        rows = [text[nodes[at + 1].start : nodes[at + 1].end].split(",") for at in order]
        cells = [*map(float, chain.from_iterable(rows))]
    except (KeyError, ValueError):
        return None
    return (cells, [nodes[at] for at in order]) if set(map(len, rows)) == {size} else None


def row_of(label: Node, above: list[str], states: dict[str, list[str]]) -> int:
    inside = COMMENT_OR_TEXT.sub(lambda match: match[0] if match[0][0] == '"' else " ", label.text[1:-1])
    words = [word.strip('"') for word in WORDS.findall(inside)]
    if len(words) != len(above):
        words = [" ".join(word.strip('"') for word in WORDS.findall(part)) for part in PARTS.findall(inside)]
    if len(words) != len(above):
        raise ReadError(f"the row {label.text} needs {len(above)} values, one for each parent", label.span)
    row = 0
    for parent, word in zip(above, words, strict=True):
        if word not in states[parent]:
            raise ReadError(f"`{parent}` has no value `{word}`: it has {listed(states[parent], 'and')}", label.span)
        row = row * len(states[parent]) + states[parent].index(word)
    return row


def quoted(name: str) -> str:
    if '"' in name or "\n" in name:
        raise ReasonerError(f"BIF cannot hold the name {name!r}", hint="save it as XMLBIF (.xml)")
    return name if PLAIN.fullmatch(name) else f'"{name}"'


def write_bif(network: Network, title: str = "unknown") -> str:
    network.need_numbers("a BIF file")
    names = [quoted(name) for name in network.names]
    states = [[quoted(state) for state in own] for own in network.states]
    lines = [f"network {quoted(title)} {{", "}"]
    for name, own in zip(names, states, strict=True):
        lines += f"variable {name} {{", f"  type discrete [ {len(own)} ] {{ {', '.join(own)} }};", "}"
    for (*above, variable), table, size in zip(network.scopes, network.tables, network.sizes, strict=True):
        given = " | " + ", ".join(names[parent] for parent in above) if above else ""
        lines.append(f"probability ( {names[variable]}{given} ) {{")
        for row, key in enumerate(product(*(states[parent] for parent in above))):
            cells = ", ".join(repr(float(cell)) for cell in table[row * size : (row + 1) * size])
            lines.append(f"  ({', '.join(key)}) {cells};" if above else f"  table {cells};")
        lines.append("}")
    return "\n".join(lines) + "\n"
