"""The next version of a coding rule, from a draft, such that every stored label can still be read."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import replace
from itertools import count
from typing import Any

from annotations.codebook.codebook import Codebook
from annotations.codebook.drafts import codebook_from_draft, problems_in, question_drafts
from annotations.codebook.question import Label, Question, Retired
from annotations.problems import BadFile, Problem
from annotations.problems import gettext_noop as _


def _refusal(message: str, **values: object) -> BadFile:
    return BadFile([Problem(message, values)])


def _named(question: Question, name: str) -> Label | None:
    """One label, where `find` would also take an answer with several, or with none."""
    found = question.find(name)
    return found if found and found.key in question.by_key else None


def _dropped(earlier: Question, written: Question, mapping: Any) -> dict[str, Label | None]:
    """By the key of each dropped label, the written label that takes it over; None for "recode"."""
    if not isinstance(mapping, Mapping):
        raise _refusal(_("“dropped” maps each dropped label to a label’s name, or to null to recode it."))
    dropped = {}
    for name, heir in mapping.items():
        label = earlier.by_key.get(name) or _named(earlier, name)
        if label is None:
            raise _refusal(_("“%(name)s” cannot be dropped: the rule in force has no such label."), name=name)
        dropped[label.key] = None if heir is None else _named(written, str(heir))
        if heir is not None and dropped[label.key] is None:
            message = _("%(name)s is merged into “%(heir)s”, which is not a label of the new version.")
            raise _refusal(message, name=label.name, heir=heir)
    return dropped


def _keys(earlier: Question, labels: Iterable[Label], given: list[Any], dropped: Iterable[str]) -> list[str]:
    """Each label's key: the one given, or that of the current label of its name, or one never used."""
    claimed = set(dropped)
    for key in filter(None, given):
        if not isinstance(key, str) or key not in earlier.by_key:
            message = _("No label in force has the key “%(key)s”. Leave the key out to add a new label.")
            raise _refusal(message, key=key)
        if key in claimed:
            raise _refusal(_("The key “%(key)s” is given twice, or both kept and dropped."), key=key)
        claimed.add(key)
    used, keys = {*earlier.by_key, *earlier.retired}, []
    for label, key in zip(labels, given, strict=True):
        namesake = _named(earlier, label.name)
        if not key and namesake and namesake.key not in claimed:
            key = namesake.key
        elif not key:
            candidates = (f"{label.name}~{number}" if number > 1 else label.name for number in count(1))
            key = next(candidate for candidate in candidates if candidate not in used)
            used.add(key)
        keys.append(key)
    return keys


def _revised_question(earlier: Question, written: Question, draft: Any, version: int) -> Question:
    dropped = _dropped(earlier, written, draft.get("dropped", {}))
    keys = _keys(earlier, written.labels, [item.get("key") for item in draft["labels"]], dropped)
    key_of = dict(zip(written.by_key, keys, strict=True))
    heirs: dict[str | None, str | None] = {key: key for key in keys}
    heirs |= {key: key_of[heir.key] if heir else None for key, heir in dropped.items()}
    if unmapped := [label.name for label in earlier.labels if label.key not in heirs]:
        message = _(
            "These labels are left out: %(names)s. Map each under “dropped” to a label’s name, or to null to "
            "recode it. To rename one, give its “key”."
        )
        raise _refusal(message, names=", ".join(unmapped))
    marks = [item.get("meaning_changed", False) for item in draft["labels"]]
    if not all(isinstance(mark, bool) for mark in marks):
        raise _refusal(_("“meaning_changed” is true or false."))

    retired = {key: Retired(old.name, heirs.get(old.read_as)) for key, old in earlier.retired.items()}
    retired |= {key: Retired(earlier.name_of(key), heirs[key]) for key in dropped}
    changed = {key for key, mark in zip(keys, marks, strict=True) if mark}
    changed |= {key for key, old in retired.items() if old.read_as in changed}
    return replace(
        written,
        key=earlier.key,
        since=earlier.since,
        parent=earlier.parent,
        name=written.name if "name" in draft else earlier.name,
        prompt=written.prompt if "prompt" in draft or "name" in draft else earlier.prompt,
        kind=written.kind if "kind" in draft else earlier.kind,
        labels=tuple(replace(label, key=key_of[label.key]) for label in written.labels),
        target=tuple(key_of[key] for key in written.target),
        retired=retired,
        redefined={**earlier.redefined, **dict.fromkeys(sorted(changed), version)},
    )


def _predecessors(earlier: Codebook, written: Codebook, draft: Any) -> list[Question | None]:
    """For each written question, the one in force that it continues: by its key, or else by its name."""
    retiring = draft.get("retired_questions") or []
    if "questions" not in draft and not earlier.has_several and not retiring:
        return [earlier.questions[0]]
    free = {question.key: question for question in earlier.questions}
    for name in retiring if isinstance(retiring, list) else [retiring]:
        question = earlier.find(str(name))
        if question is None or not free.pop(question.key, None):
            raise _refusal(
                _("“%(name)s” cannot be retired: the rule in force has no such question."), name=name
            )
    found: dict[int, Question] = {}
    for position, each in enumerate(question_drafts(draft)):
        if (key := each.get("key")) is not None:
            if type(key) is not int or key not in free:
                message = _("No other question in force has the key %(key)s. Leave it out to add a question.")
                raise _refusal(message, key=key)
            found[position] = free.pop(key)
    for position, question in enumerate(written.questions):
        namesake = earlier.find(question.name)
        if position not in found and namesake and namesake.key in free:
            found[position] = free.pop(namesake.key)
    if free:
        message = _(
            "These questions are left out: %(names)s. To retire them, name them in “retired_questions”."
        )
        raise _refusal(message, names=", ".join(question.name for question in free.values()))
    return [found.get(position) for position in range(len(written.questions))]


def revised(
    earlier: Codebook,
    draft: Any,
    *,
    version: int,
    is_in_use: Callable[[Question], bool] = lambda _question: True,
) -> Codebook:
    """Version `version` of the rule, following `earlier`. docs/rules.md describes the draft."""
    written = codebook_from_draft(draft)
    questions: list[Question] = []
    new_keys = count(len(earlier.by_key))
    for old, new, part in zip(
        _predecessors(earlier, written, draft), written.questions, question_drafts(draft), strict=True
    ):
        parent = None if new.parent is None else questions[new.parent]
        if old and parent and old.parent != parent.key:
            if is_in_use(old):
                message = _(
                    "“%(name)s” already has answers, so it cannot be made to depend on “%(parent)s”. "
                    "Retire it, and add it as a new question."
                )
                raise _refusal(message, name=old.name, parent=parent.name)
            old = None
        if old:
            question = _revised_question(old, new, part, version)
        else:
            question = replace(new, key=next(new_keys), since=version, parent=parent.key if parent else None)
        when = (label.key for name in new.when if parent and (label := _named(parent, name)))
        questions.append(replace(question, when=tuple(when)))
    asked = {question.key for question in questions}
    retired = tuple(question for key, question in earlier.by_key.items() if key not in asked)
    codebook = Codebook(tuple(questions), written.instructions, retired)
    # A kind that the draft leaves unsaid is known only here, and limits the names of labels.
    if problems := problems_in(codebook):
        raise BadFile(problems)
    return codebook
