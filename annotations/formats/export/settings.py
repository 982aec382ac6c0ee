"""What an export says of its rule and policy: JSON in the last column, in the first row only.

That keeps each format a plain table for pandas and spreadsheets, and the settings survive sorting and
saving in another format. What one cell cannot hold goes on in further columns.
"""

import json
from dataclasses import asdict, replace
from typing import Any

from annotations import limits
from annotations.codebook.codebook import Codebook
from annotations.codebook.drafts import codebook_from_draft, question_drafts
from annotations.codebook.question import Retired
from annotations.formats.dataset import ExportSettings
from annotations.formats.export import safe_csv, writers

SETTINGS_COLUMN = "prigovor_settings"
# Its own name says that the cells carry safe_csv's apostrophes, also after a save as a workbook.
CSV_SETTINGS_COLUMN = "prigovor_csv_settings"


def settings_column(first: str, number: int) -> str:
    return first if number == 1 else f"{first}_{number}"


def settings_cells(settings: ExportSettings, format: str) -> dict[str, str]:
    """By column."""
    text, room = json.dumps(asdict(settings), ensure_ascii=False), writers.EXCEL_CELL_LENGTH
    # Measured as a spreadsheet will see it, where a character can count twice.
    size = room if len(safe_csv.escape(text).encode("utf-16-le")) <= 2 * room else room // 2 - 1
    first = CSV_SETTINGS_COLUMN if format == "csv" else SETTINGS_COLUMN
    starts = enumerate(range(0, len(text), size), 1)
    return {settings_column(first, number): text[start : start + size] for number, start in starts}


def _are_names(names: object) -> bool:
    return (
        isinstance(names, list)
        and len(names) <= limits.MOST_LABELS
        and all(isinstance(name, str) and 0 < len(name) <= limits.MOST_NAME_LENGTH for name in names)
    )


def _several_questions(settings: ExportSettings) -> list[Any]:
    return question_drafts(settings.rule) if settings.rule and "questions" in settings.rule else []


def as_settings(values: Any) -> ExportSettings | None:
    """None unless they are sound."""
    try:
        settings = ExportSettings(**values)
        to_recode = [draft.get("to_recode", []) for draft in _several_questions(settings)]
    except (TypeError, AttributeError):
        return None
    is_sound = (
        all(
            map(
                _are_names, (settings.labels, settings.target, settings.votes, settings.to_recode, *to_recode)
            )
        )
        and type(settings.threshold) in (int, float)
        and 0 <= settings.threshold <= 1
        and type(settings.least_coders) is int
        and 1 <= settings.least_coders <= limits.MOST_COLUMNS
        and all(isinstance(text, str) for text in (settings.model, settings.licence, settings.credit))
        and all(isinstance(part, dict | None) for part in (settings.rule, settings.policy))
    )
    return settings if is_sound else None


def exported_rule(settings: ExportSettings, file: str) -> Codebook:
    """As a first rule. The labels that await recoding are retired in it."""
    draft = settings.rule or {
        "labels": [{"name": name} for name in settings.labels],
        "target": settings.target,
    }
    codebook = codebook_from_draft(draft, file=file)
    to_recode = [each.get("to_recode", []) for each in _several_questions(settings)] or [settings.to_recode]
    questions = (
        replace(question, retired={name: Retired(name, None) for name in names})
        for question, names in zip(codebook.questions, to_recode, strict=True)
    )
    return replace(codebook, questions=tuple(questions))


def settings_by_question(settings: ExportSettings, file: str) -> dict[str, ExportSettings]:
    """The settings themselves name the labels of the question that the policy routes on. Empty for one."""
    if not _several_questions(settings):
        return {}
    return {
        question.name: replace(
            settings,
            labels=list(question.by_key),
            target=list(question.target),
            to_recode=list(question.retired),
        )
        for question in exported_rule(settings, file).questions
    }
