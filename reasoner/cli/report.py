"""Gathers a run's results, warnings and output into one HTML page."""

from reasoner.cli.transcript import Transcript
from reasoner.core.files import write_file
from reasoner.core.results import Result
from reasoner.prolog.builtins.streams import Streams
from reasoner.render import html, prose


class Report:
    """The page that `--html` writes. If it `is_silent`, it leaves out what the program writes."""

    def __init__(self, path: str, title: str, streams: Streams, is_silent: bool) -> None:
        self.path = path
        self.title = title
        self.sections: list[str] = []
        self.transcript = Transcript(streams, echoes=True)
        self.transcript.is_silent = is_silent

    def add(self, result: Result) -> None:
        self.sections.append(html.section(result, self.transcript.take()))

    def narrate(self, text: str, is_prose: bool) -> None:
        self.sections.append(prose.as_html(text) if is_prose else html.aside(text))

    def warn(self, text: str) -> None:
        self.sections.append(html.aside(text, "warning"))

    def save(self) -> None:
        rest = [html.aside(output)] if (output := self.transcript.take()) else []
        write_file(self.path, html.page(self.title, self.sections + rest).encode(errors="backslashreplace"))
