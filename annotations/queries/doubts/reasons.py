"""Why a reference is doubted. A reason is kept as its kind and its facts, and worded when it is shown."""

from enum import StrEnum, auto
from typing import Any, NamedTuple

from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from annotations.codebook.question import NONE_OF_THESE, NONE_OF_THESE_NAME, Question
from annotations.queries.numbers import score_beside
from annotations.queries.reading import USUAL_THRESHOLD


class Reason(StrEnum):
    CODERS = auto()
    STRAYING = auto()
    MODEL_LABEL = auto()
    MODEL_GROUP = auto()
    MODEL_SCORE = auto()
    TWIN = auto()
    TEXT = auto()
    RARE = auto()
    NONE = auto()


class Verdict(NamedTuple):
    sentence_id: int
    record_id: str
    reference: str  # a stored answer, as is the next
    suggested: str  # empty unless a reason speaks for another answer
    reasons: list[list[Any]]
    twin_id: int | None

    def described(self, question: Question) -> dict[str, Any]:
        """As the command and the API give it."""
        return {
            "record_id": self.record_id,
            "reference": question.name_now(self.reference),
            "suggested": question.name_now(self.suggested) if self.suggested else None,
            "reasons": [in_words(question, reason) for reason in self.reasons],
        }


def in_words(question: Question, reason: list[Any]) -> str:
    def name(key: str) -> str:
        return _(NONE_OF_THESE_NAME) if key == NONE_OF_THESE else question.name_now(key)

    match reason:
        case Reason.CODERS, key, names, _size, 1:
            return _("The only coder, %(names)s, chose “%(label)s”.") % {
                "names": names[0],
                "label": name(key),
            }
        case Reason.CODERS, key, names, size, total:
            message = ngettext(
                "%(size)s of %(total)s coders chose “%(label)s”: %(names)s.",
                "%(size)s of %(total)s coders chose “%(label)s”: %(names)s.",
                size,
            )
            listed = ", ".join([*names, "…"] if size > len(names) else names)
            return message % {"size": size, "total": total, "label": name(key), "names": listed}
        case Reason.STRAYING, names:
            message = _(
                "The reference was chosen only by coders who often differ from the others: %(names)s."
            )
            return message % {"names": ", ".join(names)}
        case Reason.MODEL_LABEL | Reason.MODEL_GROUP as kind, model, said:
            label = name(said) if kind == Reason.MODEL_LABEL else said
            return _("The model %(model)s says “%(label)s”.") % {"model": model, "label": label}
        case Reason.MODEL_SCORE, model, score:
            target = question.target_name or ", ".join(map(name, question.target))
            facts = {"model": model, "score": score_beside(score, USUAL_THRESHOLD), "target": target}
            return _("The model %(model)s gives it a score of %(score)s for “%(target)s”.") % facts
        case Reason.TWIN, key, record_id:
            facts = {"record": record_id, "label": name(key)}
            return _("%(record)s has the same text, and the reference “%(label)s”.") % facts
        case Reason.TEXT, key:
            return _("To the built-in text model, it reads like “%(label)s”.") % {"label": name(key)}
        case [Reason.RARE]:
            return _("Few other sentences have this reference, so little supports it.")
    return _("No source speaks for another answer.")
