"""What the names of a table's columns suggest about its questions."""

import re
from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from dataclasses import asdict, replace

from annotations.codebook.question import USUAL_NAME
from annotations.formats.sources.answer_cells import TICKS
from annotations.formats.sources.columns import column_key
from annotations.formats.sources.label_names import label_key, missing_keys
from annotations.formats.sources.mapping import ColumnMapping, QuestionColumns
from annotations.formats.sources.proposal import CODER_NAMES, is_coder_name


def _words(column: str) -> list[str]:
    return re.findall(r"[^\W_]+", column)


def tick_questions(cells_by_column: Mapping[str, Sequence[str]]) -> list[QuestionColumns]:
    """Columns such as `type.a` and `type.b` that hold only 0 and 1 are the labels of the question “type”.

    `type_a` and `type_b` may as well be two coders, unless a column says who coded each row.
    """
    names_coders = any(column_key(column) in CODER_NAMES for column in cells_by_column)
    by_stem = defaultdict(list)
    for column, cells in cells_by_column.items():
        stem = re.match(r"(.+?)[.:].", column) or (re.match(r"(.+?)_.", column) if names_coders else None)
        if stem and not is_coder_name(column) and set(map(label_key, cells)) <= {*TICKS, *missing_keys()}:
            by_stem[stem[1]].append(column)
    return [QuestionColumns(stem, [], "", "", ticks) for stem, ticks in by_stem.items() if len(ticks) > 1]


def name_for(columns: Sequence[str], others: Collection[str]) -> str:
    """Of the question in these columns: “tone” for `tone_Ana` and `tone_Ivo`. `others` answer the rest."""
    elsewhere = {word for column in others for word in _words(column)}
    own = [word for word in _words(columns[0]) if word not in elsewhere]
    shared = [word for word in own if all(word in _words(column) for column in columns)]
    return columns[0] if len(columns) == 1 and not shared else "_".join(shared) or USUAL_NAME


def like_another(column: str, roles: Mapping[str, str]) -> tuple[str, str] | None:
    """The role and question of `topic_Ana`, given the role of another question's `tone_Ana` or `Ana`."""
    words = _words(column)
    alike = max(roles, key=lambda other: len({*words} & {*_words(other)}), default="")
    rest = [word for word in words if word not in _words(alike)]
    return (roles[alike], "_".join(rest)) if 0 < len(rest) < len(words) else None


def with_questions(mapping: ColumnMapping, added: Sequence[QuestionColumns], usual: str) -> ColumnMapping:
    """`usual` names the mapping's own question where it has no name; without it, its columns do."""
    taken = {column for each in added for column in each.answer_columns()}
    others = [*mapping.others, *added]
    if own := mapping.answer_columns():
        return replace(mapping, question=mapping.question or usual or name_for(own, taken), others=others)
    return replace(mapping, **asdict(others[0]), others=others[1:])
