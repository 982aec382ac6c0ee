"""A server, and one of its corpora."""

import csv
import io
import logging
from contextlib import suppress
from dataclasses import dataclass, field, fields
from functools import partial
from itertools import repeat
from typing import Any, Literal, overload
from urllib.parse import quote

import orjson
import pandas as pd

from prigovor.connection import Connection, Invalid, Json, NotFound, as_json, waiting
from prigovor.frames import (
    NOT_ASKED,
    TIME,
    add_fields,
    column_of,
    declared_labels,
    frame_of,
    has_categories,
    rows_of,
    typed_answers,
    with_labels_as_text,
    with_record_ids,
)

log = logging.getLogger(__name__)

TRIAL_ROWS = 1000
TEXT, CATEGORY, ANY, NUMBER, FLAG = "string", "category", "object", "int64", "bool"
SENTENCE = {
    **dict.fromkeys(("record_id", "text", "document"), TEXT),
    "split": CATEGORY,
    "asked": FLAG,
    "reference": ANY,
    "path": CATEGORY,
    "prediction": ANY,
    "score": "float64",
    "sent": "boolean",
    "cell": CATEGORY,
    "reviewed": FLAG,
    "dispute": CATEGORY,
}
OUTPUT = {"label": ANY, "score": "float64", "confidence": "float64", "rationale": TEXT}
LABEL = {"record_id": TEXT, "question": CATEGORY, "coder": CATEGORY, "label": ANY}
OBJECTION = {
    "id": NUMBER,
    "record_id": TEXT,
    **dict.fromkeys(("question", "status"), CATEGORY),
    **dict.fromkeys(("label", "reference"), ANY),
    **dict.fromkeys(("filed_by", "justification", "decided_by", "reason", "assigned_to"), TEXT),
    **dict.fromkeys(("filed_at", "decided_at", "due"), TIME),
    **dict.fromkeys(("asked", "overtaken"), FLAG),
    "rule_version": NUMBER,
}
ENTRY = {
    "number": NUMBER,
    "time": TIME,
    **dict.fromkeys(("actor", "action"), CATEGORY),
    **dict.fromkeys(("record_id", "old_value", "new_value", "reason"), TEXT),
    **dict.fromkeys(("rule_version", "policy_version"), NUMBER),
    "objection": "Int64",
    "details": ANY,
    **dict.fromkeys(("previous_hash", "hash"), TEXT),
}


@dataclass(frozen=True)
class Imported:
    """What an import stored, or in a dry run would store."""

    message: str
    entry: int | None  # None where nothing was stored
    counts: dict[str, int]
    columns: Json
    labels: dict[str, list[str]]
    notes: list[str]


def _import(connection: Connection, route: str, params: Json, frame: pd.DataFrame, options: Json) -> Imported:
    with waiting("Sending the frame"):
        lines = b"\n".join(map(orjson.dumps, rows_of(frame)))
        form = {"options": as_json({"encoding": "utf-8", **with_labels_as_text(options)})}
        job = connection.send("POST", route, params, data=form, files={"file": ("frame.jsonl", lines)})
    job = connection.finished(job)
    return Imported(**{part.name: job[part.name] for part in fields(Imported)})


def _warn(notes: list[str]) -> None:
    for note in notes:
        log.warning(note)


def _with_label_lists(params: Json) -> Json:
    """The server reads these two as a CSV row."""
    written = with_labels_as_text(params)
    for name in ("votes", "target"):
        if isinstance(written.get(name), list):
            csv.writer(row := io.StringIO(), lineterminator="").writerow(written[name])
            written[name] = row.getvalue()
    return written


@dataclass(frozen=True)
class Corpus:
    """Keywords are the API's parameters. A DataFrame shows the corpus at one entry, `attrs["entry"]`."""

    name: str
    _connection: Connection = field(repr=False)

    def get(self, route: str, /, **params: Any) -> Any:
        """Any other route of the corpus, such as `members`. A file comes as bytes."""
        return self._connection.send("GET", f"{self.name}/{quote(route)}", _with_label_lists(params))

    def post(self, route: str, params: Json | None = None, /, **body: Any) -> Any:
        """Any other write, such as `policies`. The keywords are its body."""
        return self._connection.post(f"{self.name}/{quote(route)}", with_labels_as_text(body), params or {})

    def add(self, frame: pd.DataFrame, **options: Any) -> Imported:
        """Adds sentences and labels, all or nothing. The keywords are `import_labels`' flags."""
        imported = _import(self._connection, f"{self.name}/imports", {}, frame, options)
        _warn(imported.notes)
        return imported

    def add_predictions(
        self, frame: pd.DataFrame | pd.Series, model: str, *, add: bool = False, id: str = "", **params: Any
    ) -> Json:
        """From ids, with `score` or `label`: a new version, or with `add` more of the latest."""
        route = f"{self.name}/models/{quote(model, safe='')}/predictions"
        with waiting("Storing the predictions"):
            rows = list(rows_of(with_record_ids(frame, id)))
            stored = self._connection.post(route, rows, {"add": add, **params})
        _warn(stored["notes"])
        return stored

    def sentences(self, **filters: Any) -> pd.DataFrame:
        """A row for each sentence, under one `question`, with the sentence list's filters."""
        found = self._pages("sentences", total=True, **filters)
        rows, name = found["items"], found["question"]
        frame = frame_of(rows, SENTENCE, key="record_id", entry=found["entry"])
        question = {name: self._questions(found["entry"])[name]}
        frame["reference"] = typed_answers(frame["reference"], repeat(name), question)
        if any(isinstance(row["prediction"], str) for row in rows):
            frame["prediction"] = typed_answers(frame["prediction"], repeat(name), question)
        else:
            frame["prediction"] = frame["prediction"].astype("float64")
        if any(row["model_output"] for row in rows):
            for part, kind in OUTPUT.items():
                given = [row["model_output"] and row["model_output"][part] for row in rows]
                frame[f"model_{part}"] = column_of(given, kind).array
            frame["model_label"] = typed_answers(frame["model_label"], repeat(name), question)
        add_fields(frame, "context", [row["context"] for row in rows], TEXT)
        add_fields(frame, "attribute", [row["attributes"] for row in rows], CATEGORY)
        return frame

    def labels(self, **filters: Any) -> pd.DataFrame:
        """A row for each coder's answer, to every question unless one is named."""
        first = self._pages("sentences", total=True, **filters)
        entry, questions = first["entry"], self._questions(first["entry"])
        if filters.get("question"):
            questions = {first["question"]: questions[first["question"]]}
        # The filters choose the sentences under one question, so the others are read whole.
        chosen, rows = {row["record_id"] for row in first["items"]}, []
        for name in questions:
            is_read = name == first["question"]
            found = first if is_read else self._pages("sentences", total=True, question=name, as_of=entry)
            rows += [
                {"record_id": row["record_id"], "question": name, "coder": coder, "label": label}
                for row in found["items"]
                if row["record_id"] in chosen
                for coder, label in row["labels"].items()
                if label != NOT_ASKED
            ]
        frame = frame_of(rows, LABEL, entry=entry)
        frame["label"] = typed_answers(frame["label"], frame["question"], questions)
        return frame

    def objections(self, **filters: Any) -> pd.DataFrame:
        """A row for each case, with its latest decision. `since=ENTRY` keeps those that moved after it."""
        found = self._pages("objections", **filters)
        frame = frame_of(found["items"], OBJECTION, key="id", entry=found["entry"])
        questions = self._questions(found["entry"])
        # One type for both, so that they can be compared.
        both, asked = pd.concat([frame["label"], frame["reference"]]), [*frame["question"]] * 2
        answers = typed_answers(both, asked, questions)
        frame["label"], frame["reference"] = answers.iloc[: len(frame)], answers.iloc[len(frame) :]
        return frame

    def trail(self, *, since: int = 0, **filters: Any) -> pd.DataFrame:
        """A row for each entry after number `since`. Filters: `action`, `record_id`, `as_of`."""
        found = self._pages("entries", after=since, **filters)
        frame = frame_of(found["items"], ENTRY, key="number", entry=found["entry"])
        return frame.replace({name: {"": pd.NA} for name, kind in ENTRY.items() if kind == TEXT})

    def confusion(self, **params: Any) -> Json:
        """As `prigovor confusion --json`."""
        return self.get("confusion", **params)

    def agreement(self, **params: Any) -> Json:
        """As `prigovor agreement --json`."""
        return self.get("agreement", **params)

    def _pages(self, route: str, **params: Any) -> Json:
        return self._connection.pages(f"{self.name}/{route}", _with_label_lists(params))

    def _questions(self, entry: int) -> dict[str, Json]:
        """By name, as the rule had them at this entry."""
        rule = [each["rule"] for each in self.get("rules") if each["entry"] <= entry][-1]
        return {each.get("name", "label"): each for each in rule.get("questions", [rule])}


class Site:
    def __init__(self, url: str, token: str) -> None:
        self._connection = Connection(url, token)

    def __repr__(self) -> str:
        return f"Site({self._connection.url!r})"

    def _names(self) -> list[str]:
        with suppress(NotFound):
            if isinstance(listed := self._connection.send("GET", "", {}), list):
                return [each["corpus"] for each in listed]
        raise NotFound(f"What answers at {self._connection.url} is not Prigovor's start page.", 404)

    def corpus(self, name: str) -> Corpus:
        if name not in (names := self._names()):
            raise NotFound(
                f"There is no corpus “{name}”. This token opens: {', '.join(names) or 'none'}.", 404
            )
        return Corpus(name, self._connection)

    @overload
    def create_corpus(
        self, name: str, frame: pd.DataFrame, *, dry_run: Literal[False] = False, **options: Any
    ) -> Corpus: ...

    @overload
    def create_corpus(
        self, name: str, frame: pd.DataFrame, *, dry_run: Literal[True], **options: Any
    ) -> Imported: ...

    def create_corpus(
        self, name: str, frame: pd.DataFrame, *, dry_run: bool = False, **options: Any
    ) -> Corpus | Imported:
        """The keywords are `import_labels`' flags. A dry run gives what would be stored instead."""
        send = partial(_import, self._connection, "", {"corpus": name})
        if has_categories(frame) and not options.keys() & {"rule", "labels"}:
            columns = options
            if not declared_labels(frame, columns):  # the server may find the answers by their headers
                with suppress(Invalid):  # the import itself says what is wrong
                    trial = options | {"target": [], "kind": "", "dry_run": True}
                    columns = send(frame.head(TRIAL_ROWS), trial).columns
            options = declared_labels(frame, columns) | options
        imported = send(frame, options | {"dry_run": dry_run})
        _warn(imported.notes)
        return imported if dry_run else Corpus(name, self._connection)


def connect(url: str, token: str) -> Site:
    """`url` is the start page's address. A wrong address or token is refused here."""
    site = Site(url, token)
    site._names()
    return site
