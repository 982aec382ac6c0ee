"""A coding rule as people write it: a rule file, or the same content from the editor or the API."""

from collections.abc import Callable, Mapping
from dataclasses import asdict, replace
from pathlib import Path
from typing import Any

import orjson

from annotations.codebook.codebook import Codebook
from annotations.codebook.question import KEY_SEPARATOR, NOT_ASKED, ONE, USUAL_NAME, Label, Question
from annotations.limits import MOST_NAME_LENGTH, MOST_QUESTIONS
from annotations.problems import BadFile, Problem, refusal
from annotations.problems import gettext_noop as _


def _text(value: object) -> str:
    if not isinstance(value, str | int) or "\x00" in str(value):
        raise TypeError
    return str(value).encode().decode().replace("\r\n", "\n").strip()  # a lone surrogate cannot be stored


def _name(value: object) -> str:
    if {KEY_SEPARATOR, NOT_ASKED} & set(_text(value)):
        raise TypeError
    return _text(value)


def _items(value: object) -> list[Any]:
    if not isinstance(value, list | tuple):
        raise TypeError
    return list(value)


def question_drafts(draft: Mapping[str, Any]) -> list[Any]:
    """A draft without "questions" is its own only question."""
    return _items(draft["questions"]) if "questions" in draft else [draft]


def _keys_named(question: Question, names: object) -> tuple[str, ...]:
    """A name that is no label's stays as it is."""
    keys = {label.name.casefold(): label.key for label in question.labels}
    return tuple(dict.fromkeys(keys.get(name.casefold(), name) for name in map(_text, _items(names))))


def _question(draft: Any, key: int) -> Question:
    labels = tuple(
        Label(
            key=_name(item["name"]),
            name=_name(item["name"]),
            group=_text(item.get("group") or item["name"]),
            definition=_text(item.get("definition", "")),
            examples=tuple(map(_text, _items(item.get("examples", [])))),
        )
        for item in _items(draft["labels"])
    )
    question = Question(
        labels,
        target_name=_text(draft.get("target_name", "")),
        kind=_text(draft.get("kind", ONE)),
        key=key,
        name=_name(draft.get("name", USUAL_NAME)),
        prompt=_text(draft.get("prompt", "")),
    )
    return replace(question, target=_keys_named(question, draft.get("target", [])))


def _with_condition(question: Question, when: Any, earlier: Codebook, file: str) -> Question:
    parent = earlier.find(_text(when["question"]))
    if parent is None:
        message = _("“%(name)s” is asked after “%(parent)s”, which is not an earlier question.")
        raise refusal(message, file, name=question.name, parent=when["question"])
    keys = _keys_named(parent, when["labels"])
    if not keys or not parent.by_key.keys() >= set(keys):
        message = _("Say which labels of “%(parent)s” call for “%(name)s”. They are: %(labels)s.")
        raise refusal(message, file, name=question.name, parent=parent.name, labels=", ".join(parent.by_key))
    return replace(question, parent=parent.key, when=keys)


def problems_in(codebook: Codebook) -> list[Problem]:
    found, names = [], [question.name.casefold() for question in codebook.questions]
    if len(set(names)) < len(names) or not all(0 < len(name) <= MOST_NAME_LENGTH for name in names):
        message = _("Every question needs a name of its own, of up to %(limit)s characters.")
        found.append(Problem(message, {"limit": MOST_NAME_LENGTH}))
    for question in codebook.questions:
        if problems := question.problems():
            heading = Problem(_("In the question “%(name)s”:"), {"name": question.name})
            found += [heading, *problems] if codebook.has_several else problems
    return found


def codebook_from_draft(draft: Any, *, file: str = "") -> Codebook:
    """A first rule from the content of a rule file, in which only the labels' names are required."""
    try:
        drafts = question_drafts(draft)
        if not 1 <= len(drafts) <= MOST_QUESTIONS:
            raise refusal(_("A coding rule has 1 to %(limit)s questions."), file, limit=MOST_QUESTIONS)
        codebook = Codebook((), _text(draft.get("instructions", "")))
        for key, each in enumerate(drafts):
            question = _question(each, key)
            if each.get("when"):
                question = _with_condition(question, each["when"], codebook, file)
            codebook = replace(codebook, questions=(*codebook.questions, question))
    except (KeyError, TypeError, AttributeError, UnicodeError):
        shape = _(
            "A rule file holds “labels”, a list of objects with a “name”; or “questions”, a list of objects "
            "with a “name” and such “labels”."
        )
        raise refusal(shape, file) from None
    if problems := problems_in(codebook):
        raise BadFile(Problem(problem.message, problem.values, file) for problem in problems)
    return codebook


def question_draft(codebook: Codebook, question: Question) -> dict[str, Any]:
    parent = codebook.parent_of(question)
    return {
        "key": question.key,
        "name": question.name,
        "prompt": question.prompt,
        "when": parent and {"question": parent.name, "labels": list(map(parent.name_of, question.when))},
        "kind": question.kind,
        "labels": [asdict(label) | {"examples": list(label.examples)} for label in question.labels],
        "target": [label.name for label in question.labels if label.key in question.target],
        "target_name": question.target_name,
    }


def draft_of(codebook: Codebook) -> dict[str, Any]:
    """The rule file that says what this rule says. One question stands at its top level."""
    drafts = [question_draft(codebook, question) for question in codebook.questions]
    if codebook.has_several:
        return {"instructions": codebook.instructions, "questions": drafts}
    unsaid = {"key": drafts[0]["key"], "name": USUAL_NAME, "prompt": "", "when": None}.items()
    return {"instructions": codebook.instructions} | {
        part: value for part, value in drafts[0].items() if (part, value) not in unsaid
    }


def parse_draft(name: str, read: Callable[[], bytes]) -> Any:
    try:
        return orjson.loads(read().decode("utf-8-sig"))
    except (OSError, ValueError) as error:
        unreadable = _("This rule file cannot be read as JSON: %(cause)s")
        raise refusal(unreadable, name, cause=error) from None


def read_draft(path: Path) -> Any:
    return parse_draft(path.name, path.read_bytes)


def read_rule_file(path: Path) -> Codebook:
    return codebook_from_draft(read_draft(path), file=path.name)
