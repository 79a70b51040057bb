"""`reasoner mcp`, driven by the SDK's own client."""

import asyncio
import json
import sys

import pytest

from tests.support import reasoner

mcp = pytest.importorskip("mcp")


async def converse(folder):
    arguments = ["-m", "reasoner", "mcp", "--timeout", "1", "start.kb"]
    async with mcp.Client(mcp.StdioServerParameters(command=sys.executable, args=arguments, cwd=folder)) as client:

        async def call(tool, **given):
            result = await client.call_tool(tool, given)
            reply = json.loads(result.content[0].text)
            assert result.is_error == any(own["status"] == "error" for own in reply.get("results", [reply]))
            return reply

        tools = {tool.name: tool.description for tool in (await client.list_tools()).tools}
        assert tools.keys() == {"tell", "ask", "decide", "help", "reset"}
        assert "counts and lists a propositional formula's models" in tools["ask"]

        wrong = await call("decide", goal="Q(a)", premises=["P(a)", "∀x (P(x) → Q(x)"])
        assert (wrong["status"], wrong["file"], wrong["column"]) == ("error", "premise 2", 16)
        assert "never closed" in wrong["hint"]
        right = await call("decide", goal="Q(a)", premises=["P(a)", "all x.(P(x) -> Q(x))"])
        assert right["status"] == "proved" and right["proof"][-1]["clause"] == "□"
        assert (await call("decide", goal="P", premises=[]))["counter_model"] == {"P": False}

        told = await call("tell", text="axiom whale(x) → ¬fish(x). loop :- write(noise), nl, loop. :- writeln(hello).")
        assert told == {"results": [], "output": "hello\n"}
        endless = await call("ask", question="loop", timeout=0.2)
        assert endless["status"] == "unknown" and "0.2 s" in endless["reason"] and "noise" in endless["output"]
        infinite = (
            "satisfiable ¬L(x, x), L(x, y) ∧ L(y, z) → L(x, z), L(x, f(x)), L(x, y) → L(x, g(x, y)) ∧ L(g(x, y), y)"
        )
        assert "1 s" in (await call("ask", question=f"{infinite} with timeout = 1000", timeout=1000))["reason"]

        for refused in "halt", "open('made.txt', write, _)":
            assert (await call("ask", question=refused))["status"] == "error"
        assert (await call("ask", question="read(X)"))["answers"] == [{"X": "end_of_file"}]
        assert (await call("ask", question="numlist(1, 100000, L)"))["omitted"] == ["answers"]
        assert (await call("decide", goal="fish(orca)"))["status"] == "refuted"
        await call("reset")
        assert (await call("decide", goal="fish(orca)"))["status"] == "independent"
        assert "limit" in (await client.call_tool("help", {"name": "models"})).content[0].text


def test_an_agent_gets_proofs_hints_and_limits(tmp_path):
    (tmp_path / "start.kb").write_text("whale(orca).\n:- writeln(loading).\n")
    asyncio.run(asyncio.wait_for(converse(tmp_path), 120))
    assert not (tmp_path / "made.txt").exists()


def test_a_file_may_be_called_mcp(tmp_path):
    (tmp_path / "mcp.kb").write_text("valid P ∨ ¬P.")
    assert reasoner("mcp.kb", cwd=tmp_path).stdout.endswith("yes\n")
