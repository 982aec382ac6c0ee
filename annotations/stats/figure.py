"""A figure that may be undefined, and the causes for which it can be."""

from dataclasses import dataclass
from enum import StrEnum

# The probability left outside each end of a 95% interval.
TAIL = 0.025


class Cause(StrEnum):
    NO_SENTENCES = "no_sentences"
    NO_SHARED_SENTENCES = "no_shared_sentences"
    ONE_LABEL_ONLY = "one_label_only"
    NOT_TWO_CODERS = "not_two_coders"
    NOT_A_SCALE = "not_a_scale"
    NO_REFERENCES = "no_references"
    NO_TARGETS = "no_targets"
    ONLY_TARGETS = "only_targets"
    UNCODED_STRATUM = "uncoded_stratum"


@dataclass(frozen=True)
class Figure:
    """A value, with its 95% interval where it has one; or no value and the cause."""

    value: float | None = None
    low: float | None = None
    high: float | None = None
    cause: Cause | None = None

    def as_json(self) -> dict[str, float | None]:
        return {"value": self.value, "low": self.low, "high": self.high}
