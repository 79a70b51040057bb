"""`reasoner mcp`: one untrusted knowledge base, as tools for a language model's agent.

The Model Context Protocol runs over standard input and output, through its official SDK. What a program prints is
kept, and goes back in the reply.
"""

import json
import threading
from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

import click

from reasoner import __version__
from reasoner.cli.batch.worker import MOST_WARNINGS, cap_memory
from reasoner.cli.sizes import memory_size
from reasoner.cli.transcript import Transcript
from reasoner.core.errors import InternalError, LimitReached, ReasonerError, ReasonerWarning
from reasoner.core.limits import Limits
from reasoner.core.results import Failure, Result, Unknown
from reasoner.core.sources import Source
from reasoner.knowledge.commands.loading import load_file
from reasoner.knowledge.contents import Knowledge
from reasoner.knowledge.runner import Runner
from reasoner.syntax.formula_reader import parse_formula
from reasoner.syntax.text import with_full_stop

Reply = dict[str, Any]
DEFAULT_TIMEOUT = 10.0
# Characters in one call and in one reply, and the answers to one query.
MOST_READ, MOST_WRITTEN, MOST_ANSWERS = 1_000_000, 60_000, 100
# What a result keeps, however long the reply is.
ESSENTIAL = ("kind", "status", "reason", "message", "hint", "line", "column", "count", "notes")
NOTATION = (
    "Formulas use ¬ ∧ ∨ ⊕ → ↔ ∀x ∃x = ≠ < ≤, or ~ & | xor -> <-> forall exists != <=. An argument is a variable if a "
    "quantifier binds it. Put brackets around what a quantifier covers: ∀x (Cat(x) → Pet(x))."
)
RESULTS = (
    "Each result has a `status`. `unknown` means that a limit was reached, and is not a no. An `error` has a "
    "`message`, a position and often a `hint`."
)


class Session:
    """The knowledge base, and the limits of each call on it. Calls take turns."""

    def __init__(self, files: Sequence[str], timeout: float, memory: int) -> None:
        self.files, self.timeout, self.memory = files, timeout, memory
        self.lock = threading.Lock()
        self.begin()

    def begin(self) -> None:
        self.knowledge = Knowledge(memory=self.memory)
        self.knowledge.prolog.streams.input.refill = None
        self.transcript = Transcript(self.knowledge.prolog.streams)
        for path in self.files:
            self.knowledge.collect(partial(load_file, path=path))
        self.transcript.take()

    def call(self, work: Callable[[Runner], None], texts: Sequence[str], timeout: float | None) -> Reply:
        """Do some work within the limits. No option in its text can lift them."""
        results: list[Result] = []
        warnings: list[ReasonerWarning] = []
        with self.lock:
            try:
                if sum(map(len, texts)) > MOST_READ:
                    raise ReasonerError(f"one call takes at most {MOST_READ:,} characters", hint="send it in parts")
                limits = Limits(self.timeout if timeout is None else min(timeout, self.timeout), memory=self.memory)
                work(Runner(self.knowledge, results.append, warnings.append, most=MOST_ANSWERS, within=limits))
            except LimitReached as limit:
                results.append(Unknown(verb="read", reason=limit.message))
            except ReasonerError as error:
                results.append(Failure(verb="read", error=error))
            except (InternalError, MemoryError) as error:
                results.append(Failure(verb="read", error=ReasonerError(str(error) or "the memory ran out")))
            output = self.transcript.take()
        parts = [part for result in results for part in (result.each() if isinstance(result, Failure) else [result])]
        notes = [own.message + (f" ({own.hint})" if own.hint else "") for own in warnings[:MOST_WARNINGS]]
        reply: Reply = {"results": [*map(as_json, parts)]}
        return reply | {key: value for key, value in {"output": output, "warnings": notes}.items() if value}

    def tell(self, text: str, timeout: float | None = None) -> Reply:
        return self.call(lambda runner: runner.run(Source(with_full_stop(text))), [text], timeout)

    def ask(self, question: str, timeout: float | None = None) -> Reply:
        def work(runner: Runner) -> None:
            runner.run(Source(with_full_stop(question)), conversational=True, single=True)

        return only_result(self.call(work, [question], timeout))

    def decide(self, goal: str, premises: list[str] | None = None, timeout: float | None = None) -> Reply:
        def work(runner: Runner) -> None:
            # Each text is read alone, so that an error says which it is in, and none can end the statement early.
            given = [parse_formula(text, name=f"premise {number}") for number, text in enumerate(premises or (), 1)]
            asked = parse_formula(goal, "goal", name="goal")
            sequent = f"{', '.join(f'({formula})' for formula in given)} ⊢ " if premises is not None else ""
            runner.run(Source(f"decide {sequent}({asked})."), conversational=True, single=True)

        reply = only_result(self.call(work, [goal, *(premises or ())], timeout))
        reply.pop("question", None)
        return reply

    def help(self, name: str = "") -> str:
        """What `help` prints at the prompt."""
        try:
            if name and not name.isidentifier():
                raise ReasonerError("give one word, such as `prove`, or nothing")
            with self.lock:
                return str(Knowledge().ask(f"help {name}" if name else "help"))
        except ReasonerError as error:
            return str(error)

    def reset(self) -> Reply:
        with self.lock:
            self.begin()
        return {"status": "yes"}


def as_json(result: Result) -> Reply:
    """An error also has the line that it is in, which its reader cannot look up in a file."""
    data = result.to_json()
    if isinstance(result, Failure) and (span := result.error.span):
        data["text"] = span.whole_line[max(0, span.column - 200) : span.column + 200]
    return data


def only_result(reply: Reply) -> Reply:
    """One question's result, with any output beside its keys. A question that has no answer has been done."""
    first, *others = reply.pop("results") or [{"kind": "done", "status": "yes"}]
    return {**first, **reply, **({"others": others} if others else {})}


def size_of(value: object) -> int:
    return len(json.dumps(value, ensure_ascii=False))


def shortened(reply: Reply) -> Reply:
    """The reply, less its longest parts if it is too long to read. `omitted` names them."""
    results = reply.get("results", [reply])
    sizes = [(size_of(result[key]), number, key) for number, result in enumerate(results) for key in result]
    excess = size_of(reply) - MOST_WRITTEN
    for size, number, key in sorted(sizes, reverse=True):
        if excess > 0 and size > MOST_WRITTEN // 100 and not (key in ESSENTIAL and size < MOST_WRITTEN // 10):
            del results[number][key]
            results[number].setdefault("omitted", []).append(key)
            excess -= size
    if excess > 0 and "results" in reply:
        results.sort(key=lambda result: result["status"] != "error")
        kept = max(1, len(results) * MOST_WRITTEN // (2 * (MOST_WRITTEN + excess)))
        reply |= {"results": results[:kept], "omitted": [f"{len(results) - kept:,} more results"]}
    return reply


def server_for(session: Session) -> Any:
    """The SDK's server, with the session's methods as its tools."""
    from mcp.server.mcpserver import MCPServer
    from mcp.types import CallToolResult, TextContent

    def answer(reply: Reply) -> CallToolResult:
        failed = any(result["status"] == "error" for result in reply.get("results", [reply]))
        # A lone surrogate, which a program can make, has no UTF-8.
        text = json.dumps(shortened(reply), ensure_ascii=False).encode(errors="replace").decode()
        content = TextContent(type="text", text=text)
        return CallToolResult(content=[content], structured_content=json.loads(text), is_error=failed)

    def tell(text: str, timeout: float | None = None) -> CallToolResult:
        return answer(session.tell(text, timeout))

    def ask(question: str, timeout: float | None = None) -> CallToolResult:
        return answer(session.ask(question, timeout))

    def decide(goal: str, premises: list[str] | None = None, timeout: float | None = None) -> CallToolResult:
        return answer(session.decide(goal, premises, timeout))

    def reset() -> CallToolResult:
        return answer(session.reset())

    def example(name: str) -> str:
        return session.help(name).partition("\nOption")[0].strip()

    limit = f"`timeout` is in seconds, and at most {session.timeout:g}."
    descriptions: dict[Callable[..., Any], list[str]] = {
        tell: [
            "Adds Prolog facts and rules, axioms and models, which later calls can use. Each ends with a full stop. "
            "A text with a syntax error adds nothing.",
            *map(example, ("axiom", "withdraw")),
            NOTATION,
            limit,
        ],
        ask: ["Answers one question: a Prolog query, or a statement from this list.", session.help(), RESULTS, limit],
        decide: [
            example("decide"),
            "Give each formula as a text of its own. Without `premises`, it uses all that was told. The result has "
            "the `proof`, or for `independent` a `model` where the goal is true and a `counter_model` where it is not.",
            NOTATION,
            RESULTS,
            limit,
        ],
        session.help: [example("help")],
        reset: ["Forgets all that was told."],
    }
    server = MCPServer("reasoner", instructions=f"{NOTATION}\n\n{RESULTS}", version=__version__, log_level="WARNING")
    for tool, paragraphs in descriptions.items():
        server.add_tool(tool, description="\n\n".join(paragraphs), structured_output=False)
    return server


@click.command(context_settings={"help_option_names": ["-h", "--help"]})
@click.argument("files", nargs=-1)
@click.option(
    "--timeout",
    type=click.FloatRange(min=0),
    default=DEFAULT_TIMEOUT,
    metavar="SECONDS",
    help="The longest that a call may take. 10 by default.",
)
@click.option("--memory", callback=memory_size, metavar="SIZE", help="The memory limit, such as 500M. 2G by default.")
def serve(files: tuple[str, ...], timeout: float, memory: int) -> None:
    """Serve a knowledge base, which starts with FILES, to an agent by the Model Context Protocol."""
    try:
        server = server_for(Session(files, timeout, memory))
    except ImportError:
        raise click.ClickException("`reasoner mcp` needs the SDK: pip install 'reasoner[mcp]'") from None
    except ReasonerError as error:
        raise click.ClickException(str(error)) from None
    cap_memory(memory)
    server.run("stdio")
