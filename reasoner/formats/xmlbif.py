"""XMLBIF 0.3, read and written, and 0.2, read. A DOCTYPE is passed over, entities are refused, nothing is fetched."""

import re
from dataclasses import dataclass, field, replace
from html import escape
from typing import NoReturn
from xml.parsers import expat

from reasoner.core.errors import ReadError, ReasonerError
from reasoner.core.files import Path, decode, input_file, read_bytes
from reasoner.core.sources import Source, Span
from reasoner.probability.model import TableError
from reasoner.probability.network import Network


@dataclass(eq=False, repr=False)
class Element:
    """An XML element, with its place for errors."""

    tag: str
    attributes: dict[str, str]
    line: int
    column: int
    children: list["Element"] = field(default_factory=list)
    pieces: list[str] = field(default_factory=list)

    @property
    def text(self) -> str:
        return "".join(self.pieces).strip()

    def all(self, *tags: str) -> list["Element"]:
        return [child for child in self.children if child.tag in tags]


def place(source: Source, line: int, column: int) -> Span:
    start = min(source.line_span(line).start + column, len(source.text) - 1)
    return Span(source, start, start)


def read_xml_source(path: Path) -> Source:
    """The text, in the encoding that it declares. Editors leave "UTF-8" or "UTF-16" there whatever they save as."""
    file, data = input_file(path), read_bytes(path)
    declared = re.match(rb"""<\?xml[^>]*?\sencoding\s*=\s*["'](?!(?i:utf|us-ascii))([\w.:-]+)["']""", data)
    if declared and not file.encoding:
        file = replace(file, encoding=declared[1].decode())
    return Source(decode(data, file), file.name)


def read_elements(source: Source) -> Element:
    """The document's tree."""
    parser = expat.ParserCreate()
    parser.SetParamEntityParsing(expat.XML_PARAM_ENTITY_PARSING_NEVER)
    stack = [Element("", {}, 1, 0)]

    def start(tag: str, attributes: dict[str, str]) -> None:
        upper = {key.upper(): value for key, value in attributes.items()}
        stack.append(Element(tag.upper(), upper, parser.CurrentLineNumber, parser.CurrentColumnNumber))
        stack[-2].children.append(stack[-1])

    def refuse(name: str, *_: object) -> NoReturn:
        span = place(source, parser.CurrentLineNumber, parser.CurrentColumnNumber)
        raise ReadError(f"XML entities such as `{name}` are never expanded", span, "write its text in its place")

    parser.StartElementHandler = start
    parser.EndElementHandler = lambda _: stack.pop()
    parser.CharacterDataHandler = lambda text: stack[-1].pieces.append(text)
    parser.CommentHandler = lambda _: stack[-1].pieces.append(" " if stack[-1].tag == "TABLE" else "")
    parser.EntityDeclHandler = parser.SkippedEntityHandler = refuse
    try:
        parser.Parse(source.text.rstrip("\n"), True)
    except expat.ExpatError as error:
        span = place(source, error.lineno, error.offset)
        raise ReadError(f"this is not well-formed XML: {expat.ErrorString(error.code)}", span) from None
    return stack[0]


def read_xmlbif(source: Source) -> Network:
    """The network in an XMLBIF text."""

    def fail(message: str, element: Element) -> NoReturn:
        raise ReadError(message, place(source, element.line, element.column))

    def only(element: Element, tag: str) -> Element:
        if len(found := element.all(tag)) != 1:
            fail(f"expected one <{tag}> here, and found {len(found)}", element)
        return found[0]

    network = only(only(read_elements(source), "BIF"), "NETWORK")
    states, parents, tables = {}, {}, {}
    places: dict[str, Element] = {}
    for variable in network.all("VARIABLE"):
        if places.setdefault(name := only(variable, "NAME").text, variable) is not variable:
            fail(f"the variable `{name}` is declared twice", variable)
        if variable.attributes.get("TYPE", "").lower() in ("decision", "utility"):
            fail(f"`{name}` is a {variable.attributes['TYPE']} node, and a network has only chance nodes", variable)
        states[name] = [outcome.text for outcome in variable.all("OUTCOME", "VALUE")]
    for definition in network.all("DEFINITION", "PROBABILITY"):
        family = [only(definition, "FOR"), *definition.all("GIVEN")]
        for member in family:
            if member.text not in states:
                fail(f"the variable `{member.text}` is not declared", member)
        name, *above = (member.text for member in family)
        if name in parents:
            fail(f"`{name}` has a second table", definition)
        parents[name], places[name] = above, only(definition, "TABLE")
        try:
            tables[name] = [float(word) for word in places[name].text.split()]
        except ValueError as error:
            fail(f"the table of `{name}` holds {str(error).partition(': ')[2]}, which is not a number", places[name])
        if definition.tag == "PROBABILITY" and states[name] and not len(tables[name]) % len(states[name]):
            # In version 0.2 the variable's own value changes slowest.
            rows = len(tables[name]) // len(states[name])
            tables[name] = [cell for row in range(rows) for cell in tables[name][row::rows]]
    try:
        return Network(states, parents, tables)
    except ReasonerError as error:
        fail(error.message, places[error.variable] if isinstance(error, TableError) else network)


def write_xmlbif(network: Network, title: str = "unknown") -> str:
    network.need_numbers("an XMLBIF file")
    names = [escape(name) for name in network.names]
    lines = ['<?xml version="1.0" encoding="UTF-8"?>', '<BIF VERSION="0.3">', "<NETWORK>"]
    lines.append(f"<NAME>{escape(title)}</NAME>")
    for name, states in zip(names, network.states, strict=True):
        outcomes = (f"  <OUTCOME>{escape(state)}</OUTCOME>" for state in states)
        lines += '<VARIABLE TYPE="nature">', f"  <NAME>{name}</NAME>", *outcomes, "</VARIABLE>"
    for (*above, variable), table in zip(network.scopes, network.tables, strict=True):
        lines += "<DEFINITION>", f"  <FOR>{names[variable]}</FOR>", *(f"  <GIVEN>{names[v]}</GIVEN>" for v in above)
        lines += f"  <TABLE>{' '.join(repr(float(cell)) for cell in table)}</TABLE>", "</DEFINITION>"
    return "\n".join([*lines, "</NETWORK>", "</BIF>", ""])
