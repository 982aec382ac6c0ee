"""Plain SQL for what nearly every request does. The ORM takes longer to build a statement than to run it."""

from collections.abc import Iterable, Mapping
from typing import Any

import orjson
from django.db import connection

from annotations.models.corpus import Corpus
from annotations.models.selecting import select
from annotations.models.summary import DESCRIPTION_COLUMNS, Summary
from annotations.models.token import Token

OUTLINE_OF_GROUP = "(SELECT outline_id FROM annotations_stategroup WHERE id = %s)"


def _column(statement: str, *parameters: int | str) -> list[Any]:
    with connection.cursor() as cursor:
        cursor.execute(statement, parameters)
        return [value for (value,) in cursor.fetchall()]


def roles_held(corpus_id: int, user_id: int) -> list[str]:
    held = _column(
        "SELECT CAST(roles AS text) FROM annotations_membership "
        "WHERE corpus_id = %s AND user_id = %s AND active",
        corpus_id,
        user_id,
    )
    return [role for roles in held for role in orjson.loads(roles)]


def live_tokens(digest: str) -> list[Token]:
    return select(Token, 'it.digest = %s AND NOT it.revoked AND "user".is_active', [digest], links=("user",))


def corpora_named(slug: str) -> list[Corpus]:
    """Until its first entry a corpus has no rule, and nobody sees it."""
    return select(Corpus, "it.slug = %s AND it.head > 0", [slug], links=("rule", "policy"))


def corpus_for_update(corpus_id: int) -> Corpus:
    """SQLite's transactions hold the only write lock already."""
    lock = " FOR NO KEY UPDATE" if connection.features.has_select_for_no_key_update else ""
    # No joins here: PostgreSQL would pair a row that it waited for with the rule and policy from before.
    return select(Corpus, f"it.id = %s{lock}", [corpus_id])[0]


def sentence_ids_named(corpus_id: int, record_id: str) -> list[int]:
    """Also of unpublished and withdrawn sentences."""
    return _column(
        "SELECT id FROM annotations_sentence WHERE corpus_id = %s AND record_id = %s", corpus_id, record_id
    )


def summaries_of_sentence(sentence_id: int) -> list[Summary]:
    return select(Summary, "it.sentence_id = %s", [sentence_id], links=("sentence", "state_group"))


def state_group_ids(corpus_id: int, digest: str) -> list[int]:
    return _column(
        "SELECT id FROM annotations_stategroup WHERE corpus_id = %s AND digest = %s", corpus_id, digest
    )


def delete_reservation(sentence_id: int, queue: str, user_id: int) -> None:
    with connection.cursor() as cursor:
        cursor.execute(
            "DELETE FROM annotations_reservation WHERE sentence_id = %s AND queue = %s AND user_id = %s",
            [sentence_id, queue, user_id],
        )


def save_head(corpus: Corpus) -> None:
    """With all else that an entry can change."""
    with connection.cursor() as cursor:
        cursor.execute(
            "UPDATE annotations_corpus SET head = %s, head_hash = %s, rule_id = %s, policy_id = %s, "
            "last_sentence = %s WHERE id = %s",
            [
                corpus.head,
                corpus.head_hash,
                corpus.rule.pk,
                corpus.policy.pk,
                corpus.last_sentence,
                corpus.pk,
            ],
        )


def save_summary(summary_id: int, state_group_id: int, coded: str) -> None:
    with connection.cursor() as cursor:
        cursor.execute(
            "UPDATE annotations_summary "
            f"SET state_group_id = %s, outline_id = {OUTLINE_OF_GROUP}, coded = %s WHERE id = %s",
            [state_group_id, state_group_id, coded, summary_id],
        )


def _add_to(table: str, row: str, changes: Mapping[int, int]) -> None:
    with connection.cursor() as cursor:
        cursor.executemany(
            f"UPDATE annotations_{table} SET count = count + %s WHERE id = {row}",
            [(change, pk) for pk, change in changes.items() if change],
        )


def add_to_counts(changes: Mapping[int, int]) -> None:
    """Of these state groups, and of their outlines."""
    _add_to("stategroup", "%s", changes)
    _add_to("outline", OUTLINE_OF_GROUP, changes)


def add_to_outlines(changes: Mapping[int, int]) -> None:
    _add_to("outline", "%s", changes)


def save_descriptions(rows: Iterable[tuple[int | str, ...]]) -> None:
    """Each holds DESCRIPTION_COLUMNS, and then a state group's id."""
    columns = ", ".join(f"{column} = %s" for column in DESCRIPTION_COLUMNS)
    with connection.cursor() as cursor:
        cursor.executemany(f"UPDATE annotations_stategroup SET {columns} WHERE id = %s", list(rows))
