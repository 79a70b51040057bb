"""Kills a writer again and again, and checks the store after each: `python -m tests.knowledge.kills FILE COUNT`."""

import os
import random
import signal
import sys
import time

from reasoner import KnowledgeBase

WIDTH = 20


def opened(path):
    kb = KnowledgeBase.open(path)
    return kb, kb.relation("batch", number=int, part=int, padding=str), kb.relation("last", number=int)


def rows(number):
    return [(number, part, "x" * 300) for part in range(WIDTH)] if number else []


def write_for_ever(path, pipe):
    """Each transaction replaces one batch by the next, and is then acknowledged."""
    kb, batch, last = opened(path)
    number = max(last, default=(0,))[0]
    while True:
        os.write(pipe, number.to_bytes(4))
        with kb.transaction():
            batch.remove(rows(number))
            last.remove([(number,)])
            number += 1
            kb.holds("assertz(last(N))", N=number)
            batch.add(rows(number))


def main(path, count):
    rng, number = random.Random(0), 0
    opened(path)[0].close()
    for _ in range(count):
        reading, writing = os.pipe()
        if not (child := os.fork()):
            try:
                write_for_ever(path, writing)
            finally:
                os._exit(1)
        os.close(writing)
        with open(reading, "rb") as pipe:
            heard = pipe.read(8)
            time.sleep(rng.random() * 0.003)
            os.kill(child, signal.SIGKILL)
            assert os.waitpid(child, 0)[1] == signal.SIGKILL
            acknowledged = int.from_bytes((heard + pipe.read())[-4:])
        kb, batch, last = opened(path)
        with kb:
            (number,), *others = list(last) or [(0,)]
            assert not others and number in (acknowledged, acknowledged + 1) and list(batch) == rows(number)
    print(f"{count} kills, {number} transactions")


if __name__ == "__main__":
    main(sys.argv[1], int(sys.argv[2]))
