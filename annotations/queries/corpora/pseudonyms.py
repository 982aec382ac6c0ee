"""The names that stand for coders in an anonymous export."""

import re
from collections.abc import Collection, Iterable, Iterator
from functools import cache, lru_cache, partial

from django.utils.crypto import salted_hmac

from annotations.formats.dataset import Pairs
from annotations.formats.export.labels import MOST_COMBINATIONS_KEPT, ExportRow
from annotations.models import Corpus

DIGITS = 10  # enough that no two of a crowd's thousands share one


def pseudonym(corpus: Corpus, coder: str) -> str:
    """The same in every export of the corpus. Without the secret key, no guess at a name can be checked."""
    digest = salted_hmac(f"pseudonym {corpus.uid}", coder, algorithm="sha256").hexdigest()
    return f"coder-{digest[:DIGITS]}"


def is_pseudonym(coder: str) -> bool:
    return bool(re.fullmatch(f"coder-[0-9a-f]{{{DIGITS}}}", coder))


def with_pseudonyms(
    rows: Iterable[ExportRow], corpus: Corpus, coders: Collection[str]
) -> Iterator[ExportRow]:
    new = cache(partial(pseudonym, corpus))
    by_spelling = {coder.lower(): new(coder) for coder in coders if not coder.isdecimal()}
    names = "|".join(map(re.escape, sorted(by_spelling, key=len, reverse=True)))
    mention = re.compile(rf"(?<![^\W_])(?:{names})(?![^\W_])", re.IGNORECASE)

    @lru_cache(MOST_COMBINATIONS_KEPT)
    def labels(pairs: Pairs) -> Pairs:
        """Sorted anew, since their order would tell who is who."""
        return tuple(sorted((new(coder), label) for coder, label in pairs))

    @lru_cache(MOST_COMBINATIONS_KEPT)
    def masked(value: str) -> str:
        return (
            mention.sub(lambda found: by_spelling.get(found[0].lower(), "coder"), value) if names else value
        )

    for row in rows:
        yield row._replace(
            attributes=tuple((name, masked(value)) for name, value in row.attributes),
            answers=[each._replace(labels=labels(each.labels)) for each in row.answers],
        )
