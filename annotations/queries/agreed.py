"""When coders' agreement makes, or unmakes, a reference."""

from collections.abc import Collection

from annotations.formats.codebook import Codebook
from annotations.models import ReferencePath, State
from annotations.models.reference import NewReference
from annotations.models.summary import Coding


def reference_by_agreement(
    codebook: Codebook, rule_version: int, state: State, codings: Collection[Coding], *, coders_needed: int
) -> NewReference | None:
    """Unanimous coders set the reference if there is none, and it goes when they no longer agree.

    None leaves the reference as it is.
    """
    current = codebook.read(state.reference)
    if current and state.path != ReferencePath.AGREED:
        return None
    sound = current and not codebook.needs_recoding(state.reference, state.reference_rule)
    # One that has outlasted an objection changes only by another, or a coder could overturn the decision.
    if sound and state.dispute == "closed":
        return None
    fresh = [coding.key for coding in codings if not codebook.needs_recoding(coding.key, coding.rule_version)]
    keys = codebook.read_keys(fresh)
    if len(fresh) >= coders_needed and len(keys) == 1:
        [key] = keys
        unchanged = sound and current == codebook.by_key[key]
        return None if unchanged else NewReference(key, rule_version, ReferencePath.AGREED)
    # While some labels await recoding, the earlier agreement stands until it is contradicted.
    counted = codebook.read_keys(coding.key for coding in codings)
    # Asking for more coders does not unmake an agreement; losing one of its labels does.
    too_few = len(codings) < min(coders_needed, len(state.labels))
    if current and (counted != {current.key} or too_few):
        return NewReference("", rule_version, "")
    return None
