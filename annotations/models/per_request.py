"""Plain SQL for what nearly every write does. The ORM takes longer to build a statement than to run it."""

from collections.abc import Iterable, Mapping

import orjson
from django.db import connection

from annotations.models.corpus import Corpus
from annotations.models.summary import DESCRIPTION_COLUMNS

OUTLINE_OF_GROUP = "(SELECT outline_id FROM annotations_stategroup WHERE id = %s)"


def roles_held(corpus_id: int, user_id: int) -> list[str]:
    with connection.cursor() as cursor:
        cursor.execute(
            "SELECT CAST(roles AS text) FROM annotations_membership "
            "WHERE corpus_id = %s AND user_id = %s AND active",
            [corpus_id, user_id],
        )
        return [role for (roles,) in cursor.fetchall() for role in orjson.loads(roles)]


def corpus_for_update(corpus_id: int) -> Corpus:
    """SQLite's transactions hold the only write lock already."""
    lock = " FOR NO KEY UPDATE" if connection.features.has_select_for_no_key_update else ""
    # No joins here: PostgreSQL would pair a row that it waited for with the rule and policy from before.
    return Corpus.objects.raw(f"SELECT * FROM annotations_corpus WHERE id = %s{lock}", [corpus_id])[0]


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
