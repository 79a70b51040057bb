"""From a sentence as it is typed to the words of a grammar."""

import re
import unicodedata
from collections.abc import Collection, Iterator, Sequence

from reasoner.core.errors import ReasonerError

FINAL = ".?!…"
PIECE = re.compile(r"\w+(?:['-]\w+)*|\S")


def fold(word: str) -> str:
    return unicodedata.normalize("NFC", word.replace("’", "'").casefold())


class Lexicon:
    """A grammar's words.

    A word matches exactly where it can, and otherwise whatever its case and however its accents are encoded.
    """

    def __init__(self, words: Collection[str]) -> None:
        self.words = words
        self.folded = {fold(word): word for word in sorted(words, key=str.islower)}

    def find(self, word: str) -> str | None:
        return word if word in self.words else self.folded.get(fold(word))

    def pieces(self, chunk: str) -> list[str]:
        """The words in text without spaces, whose punctuation and clitics (`York's`) may be words of their own."""
        if self.find(chunk):
            return [chunk]
        if (stem := chunk[:-1]) and not chunk[-1].isalnum() and self.find(stem):
            return [stem, chunk[-1]]
        found: list[str] = []
        for piece in PIECE.findall(chunk.replace("’", "'")):
            clitic = re.fullmatch(r"(\w+?)(n't|'\w+)", piece)
            found += clitic.groups() if clitic and not self.find(piece) and self.find(clitic[2]) else [piece]
        return found

    def spellings(self, sentence: str | Sequence[str]) -> Iterator[list[str]]:
        """The lists of words to try, the most literal first. Unknown words are left as they are."""
        typed = isinstance(sentence, str)
        chunks = sentence.split() if isinstance(sentence, str) else list(sentence)
        if not all(isinstance(chunk, str) for chunk in chunks):
            raise ReasonerError("a sentence is a text, or a list of words that are each a text")
        tokens = [piece for chunk in chunks for piece in self.pieces(chunk)] if typed else chunks
        words = [self.find(token) or token for token in tokens]
        end = len(words)
        while end and words[end - 1] and not words[end - 1].strip(FINAL):
            end -= 1
        if not all(word in self.words for word in words[end:]):
            words = words[:end]
        endings = [words]
        # A mark that the grammar knows, and that stands apart, was meant as a word.
        if typed and chunks and not (chunks[-1] in self.words and end < len(words)):
            endings += [words[:end], *([*words[:end], mark] for mark in FINAL if mark in self.words)]
        for index, ending in enumerate(endings):
            if ending not in endings[:index]:
                yield ending
                first = ending[0] if ending else ""
                if first != (other := first[:1].swapcase() + first[1:]) and other in self.words:
                    if typed or first[0].isupper():
                        yield [other, *ending[1:]]
