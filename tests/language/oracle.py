"""Seeded random grammars, and their trees by brute force. It shares nothing with the chart parser."""

import itertools
import random
from functools import cache

from reasoner import KnowledgeBase

CATEGORIES, WORDS = "SAB", "ab"


def grammar(rules, name="g"):
    kb = KnowledgeBase()
    kb.tell(f"grammar {name} {{\n{rules}\n}}")
    return kb[name]


def random_sequence(pick, depth, least):
    items = []
    for _ in range(pick.randint(least, 3 - depth)):
        item = pick.choice(CATEGORIES + WORDS * 2)
        if depth < 2 and pick.random() < 0.2:
            choices = [random_sequence(pick, depth + 1, 1) for _ in range(pick.randint(1, 2))]
            item = pick.choice(["({})", "[{}]", "({})*", "({})+", "[{}]*"]).format(" | ".join(choices))
        items.append(item)
    return " ".join(items) or "ε"


def random_rules(seed):
    pick = random.Random(seed)
    least = int(pick.random() < 0.6)
    return {head: [random_sequence(pick, 0, least) for _ in range(pick.randint(1, 3))] for head in CATEGORIES}


def rules_text(rules):
    return "\n".join(f"{head} → {' | '.join(bodies)}" for head, bodies in rules.items())


def sentences(longest):
    return [list(words) for length in range(longest + 1) for words in itertools.product(WORDS, repeat=length)]


class TooMany(Exception):
    pass


def brute_trees(rules, words, height, repeats):
    """Every tree of at most this height in which no part is repeated more often."""

    def sequence(*parts):
        def match(start, depth):
            found = {(start, "")}
            for part in parts:
                found = {(end, left + right) for middle, left in found for end, right in part(middle, depth)}
                if len(found) > 150:
                    raise TooMany
            return found

        return match

    def choice(*parts):
        return lambda start, depth: {way for part in parts for way in part(start, depth)}

    def repeated(part, least):
        return choice(*(sequence(*[part] * times) for times in range(least, repeats + 1)))

    def symbol(name):
        @cache
        def match(start, depth):
            if name in WORDS:
                return {(start + 1, f" {name}")} if words[start : start + 1] == [name] else set()
            return {(end, f" ({name}{text})") for end, text in bodies[name](start, depth - 1)} if depth else set()

        return match

    def read(tokens):
        choices = [[]]
        while tokens and (token := tokens.pop(0)) not in ")]":
            if token == "|":
                choices.append([])
            elif token in "*+":
                choices[-1].append(repeated(choices[-1].pop(), token == "+"))
            elif token in "([":
                choices[-1].append(choice(read(tokens), *[sequence()] * (token == "[")))
            elif token != "ε":
                choices[-1].append(symbols[token])
        return choice(*(sequence(*parts) for parts in choices))

    symbols = {name: symbol(name) for name in CATEGORIES + WORDS}
    bodies = {head: read(list("|".join(texts).replace(" ", ""))) for head, texts in rules.items()}
    return {text[1:] for end, text in symbols["S"](0, height) if end == len(words)}
