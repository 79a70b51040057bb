"""Every predicate that a program can call, with arguments of every kind, gives an answer or one of our errors."""

import contextlib
import itertools
import os
import random

from reasoner import KnowledgeBase, ReasonerError
from reasoner.knowledge.base import knowledge_of
from reasoner.knowledge.contents import Knowledge

ARGUMENTS = """_ X Y 0 1 -1 3 1152921504606846975 -9223372036854775808 100000000000000000000 1.5 inf a [] '' "s"
    "~w~t~3|" [a]
    [1,2] [X|Y] [a|b] [[]] [97,98] [a-1] [A=B] f(X) f(a,b) a/1 a:b X:Y (a,b) (a:-b) (true;X) - user_output '$VAR'(1) {a}
    '[|]' 1+2 atom(Z) system:true (system:'$x') true f() library() '[|]'() (a:f())""".split()
ROUNDS = int(os.environ.get("REASONER_FUZZ", 12))


def test_no_call_ends_in_anything_but_an_answer_or_an_error(capsys, monkeypatch):
    monkeypatch.setattr("sys.stdin", None)
    rng = random.Random(ROUNDS)
    for name, arity in sorted(Knowledge().prolog.modules.visible()):
        kb = KnowledgeBase(memory=8 << 20)
        knowledge_of(kb).prolog.program.stress = rng.random() < 0.5
        quoted = name.replace("\\", "\\\\")
        for _ in range(ROUNDS if arity else 1):
            goal = f"'{quoted}'({', '.join(rng.choices(ARGUMENTS, k=arity))})" if arity else f"'{quoted}'"
            before = rng.choice(["", "", "dif(X, b), "])
            try:
                with contextlib.suppress(ReasonerError):
                    list(itertools.islice(kb.query(before + goal, steps=2000), 3))
            except Exception as error:
                raise AssertionError(before + goal) from error
        assert kb.holds("true")
