"""Why a sentence has no parse."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from reasoner.core.errors import listed, near
from reasoner.language._chart import Chart
from reasoner.language.automaton import NONE, Automaton
from reasoner.language.forest import Forest
from reasoner.language.rules import rule_text

# Of the words or categories that could have come next.
SHOWN = 12


@dataclass(frozen=True)
class Obstacle:
    """Where parsing stopped.

    `reached` is the number of words that begin some sentence, and `expected` what could come after them.
    """

    unknown: Sequence[str] = ()
    reached: int | None = None
    expected: Sequence[str] = ()
    message: str = ""


def few(names: Sequence[str], word: str) -> str:
    more = [f"{len(names) - SHOWN} more"] if len(names) > SHOWN + 1 else names[SHOWN:]
    return listed([*names[:SHOWN], *more], word)


def unknown_words(words: Sequence[str], automaton: Automaton) -> Obstacle | None:
    """The obstacle, if the grammar lacks any of the words."""
    unknown = list(dict.fromkeys(word for word in words if word not in automaton.words))
    if not unknown:
        return None
    message = f"the grammar does not have the word{'s' * (len(unknown) > 1)} {few([f'`{w}`' for w in unknown], 'and')}"
    alike = (word for word in automaton.words if word[:1] == unknown[0][:1] or word[-2:] == unknown[0][-2:])
    guess = near(unknown[0], alike)[:1] if len(unknown) == 1 else []
    return Obstacle(unknown, message=message + "".join(f" (did you mean `{word}`?)" for word in guess))


def obstacle(forest: Forest) -> Obstacle:
    """Find the longest beginning of the sentence that some sentence has."""
    automaton, words = forest.automaton, forest.words

    def chart(length: int, features: bool, open_ended: bool) -> Chart:
        used = forest.features if features else None
        numbers = forest.numbers[:length]
        return Chart(automaton.tables, numbers, automaton.start, "left_corner", used, forest.limits, open_ended)

    whole = chart(len(words), False, False) if forest.features or forest.strategy == "bottom_up" else forest.chart
    if whole.root != NONE:
        return disagreement(forest, chart(len(words), True, False))
    reached = whole.reached
    prefix = chart(reached, False, True)
    classes, names = forest.grammar.mentions
    found = Obstacle((), reached, [names[symbol] for symbol in prefix.expected(classes)])
    wanted = [*found.expected, *["the end of the sentence"] * (prefix.root != NONE)]
    expected = f"expected {few(wanted, 'or')}" if wanted else "no rule can go on"
    if reached == len(words):
        place = f"after the last word, `{words[-1]}`" if words else "but the sentence is empty"
    else:
        place = f"after `{words[reached - 1]}`" if reached else "at the start"
        place += f", but word {reached + 1} is `{words[reached]}`"
    return replace(found, message=f"{expected} {place}")


def disagreement(forest: Forest, chart: Chart) -> Obstacle:
    """The words fit the rules but for their features. The widest clash is the likeliest to be the one that matters."""

    def width(clash: tuple[int, int, int]) -> int:
        _, arc, child = clash
        return chart.vertex(child)[3] - chart.vertex(child if arc == NONE else arc)[2]

    automaton, features = forest.automaton, forest.features
    assert features is not None
    if not chart.clashes:
        return Obstacle(message="the features do not agree")
    state, arc, child = max(chart.clashes, key=width)
    key, variant, start, end = chart.vertex(child)
    position, values = next(
        (
            (position, values)
            for position, values in features.items(state, 0 if arc == NONE else chart.vertex(arc)[1])
            if any(automaton.symbols[following] == ~key for following in automaton.follows[position])
        ),
        (None, ()),
    )
    phrase = f"`{' '.join(forest.words[start:end])}`"
    if position is None:
        return Obstacle(message=f"the features do not agree: no rule that fits the words before {phrase} can take it")
    rule = automaton.owners[position]
    wanted = rule_text(automaton.rules[rule], position - automaton.beginnings[rule]) + features.bindings(rule, values)
    found = automaton.names[~key] + forest.suffix(variant)
    return Obstacle(message=f"the features do not agree: {phrase} is {found}, which does not fit {wanted}")
