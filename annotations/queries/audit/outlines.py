"""Checking the outlines against the state groups, which are checked against the sealed rows."""

from collections import Counter

from django.db.models import F

from annotations.models import Corpus, StateGroup, Summary
from annotations.models.database import pages_of
from annotations.models.summary import DESCRIPTION_COLUMNS, Outline, unpack_state
from annotations.queries.outlines import chosen_among, majority_among, outline_of
from annotations.queries.reading import Reading, reading_of


def _sound_under(reading: Reading) -> bool:
    question, counts = reading.question, Counter[int]()
    its = {"corpus": reading.corpus, "question": question.key}
    digests = {}
    for each in Outline.objects.filter(**its):
        counts[each.pk] -= each.count
        is_its_own = each.digest == outline_of(reading, reading.standing(unpack_state(each.packed)))
        if each.count and not (is_its_own and each.terms == reading.outline_terms):
            return False
        digests[each.pk] = each.digest if is_its_own else ""
    for page in pages_of(StateGroup.objects.filter(**its), "id", "packed", "count", *DESCRIPTION_COLUMNS):
        for _pk, packed, count, batch, outline, chosen, majority in page:
            standing = reading.standing(unpack_state(packed))
            counts[outline] += count
            if (batch, digests.get(outline), chosen, majority) != (
                standing.state.batch,
                outline_of(reading, standing),
                chosen_among(question, standing.labels),
                majority_among(question, standing.labels).pack(),
            ):
                return False
    astray = Summary.objects.filter(**its).exclude(outline=F("state_group__outline"))
    return not any(counts.values()) and not astray.exists()


def outlines_are_sound(corpus: Corpus) -> bool:
    now = reading_of(corpus)
    return all(_sound_under(now.on(key).by_votes) for key in now.codebook.by_key)
