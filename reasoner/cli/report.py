"""Gathers a run's results, warnings and output into one HTML page."""

from reasoner.cli.transcript import Transcript
from reasoner.core.files import write_file
from reasoner.core.results import Result
from reasoner.prolog.builtins.streams import Streams
from reasoner.render import html


class Report:
    """The page that `--html` writes."""

    def __init__(self, path: str, title: str, streams: Streams) -> None:
        self.path = path
        self.title = title
        self.sections: list[str] = []
        self.transcript = Transcript(streams, echoes=True)

    def add(self, result: Result) -> None:
        self.sections.append(html.section(result, self.transcript.take()))

    def warn(self, text: str) -> None:
        self.sections.append(html.aside(text, "warning"))

    def save(self) -> None:
        rest = [html.aside(output)] if (output := self.transcript.take()) else []
        write_file(self.path, html.page(self.title, self.sections + rest).encode(errors="backslashreplace"))
