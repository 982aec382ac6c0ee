"""Finding a text where it is quoted, and striking it out."""

import re
from collections.abc import Callable, Collection, Iterable
from typing import Any

from annotations.models import Corpus, Rule
from annotations.models.erasure import ERASED

# A shorter text turns up by chance.
TELLING_LENGTH = 8
RULE_PROSE = ("instructions", "prompt", "definition", "examples")


class Words:
    """Texts as people quote them: in any letter case and spacing, with or without the closing stop."""

    def __init__(self, texts: Iterable[str]) -> None:
        self.texts = {text.strip().rstrip(".!?… ") or text.strip() for text in texts} - {""}
        # Looking for the longest word first spares most texts the much slower pattern.
        self._patterns = [
            (
                max(re.findall(r"\w+", text), key=len, default="").casefold(),
                re.compile(r"(?<!\w)" + r"\s+".join(map(re.escape, text.split())) + r"(?!\w)", re.IGNORECASE),
            )
            for text in sorted(self.texts, key=len, reverse=True)
        ]

    @property
    def telling(self) -> "Words":
        """Those that may be struck out without asking."""
        return Words(text for text in self.texts if len(text) >= TELLING_LENGTH)

    def struck_from(self, text: str) -> str:
        folded = text.casefold()
        for word, pattern in self._patterns:
            if word in folded:
                text = pattern.sub(ERASED, text)
        return text

    def occur_in(self, text: str) -> bool:
        return self.struck_from(text) != text


def reworded(data: Any, reword: Callable[[str], str], keys: Collection[str] = (), key: str = "") -> Any:
    """JSON data with its texts reworded: all of them, or those directly under one of the `keys`."""
    match data:
        case dict():
            return {name: reworded(value, reword, keys, name) for name, value in data.items()}
        case list():
            return [reworded(value, reword, keys, key) for value in data]
        case str() if not keys or key in keys:
            return reword(data)
    return data


def rules_without(corpus: Corpus, words: Words) -> dict[Rule, Any]:
    """The versions that quote the words, each with its content without them."""
    return {
        rule: content
        for rule in Rule.objects.filter(corpus=corpus).order_by("version")
        if (content := reworded(rule.content, words.struck_from, RULE_PROSE)) != rule.content
    }


def prose_without(corpus: Corpus, words: Words) -> dict[str, list[int]]:
    """How each of the rule's texts that quote the words would read, with the versions that have it."""
    places: dict[str, list[int]] = {}
    for rule in rules_without(corpus, words):
        codebook = rule.codebook
        texts = [codebook.instructions]
        for question in codebook.by_key.values():
            texts.append(question.prompt)
            texts += (text for label in question.labels for text in (label.definition, *label.examples))
        for text in dict.fromkeys(map(words.struck_from, filter(words.occur_in, texts))):
            places.setdefault(text, []).append(rule.version)
    return places
