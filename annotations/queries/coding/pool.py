"""The sentences that one coder may still be offered, and which questions they are asked about each."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable

from django.db.models import Q

from annotations.codebook.question import NOT_ASKED, Question
from annotations.models import Assignment, Corpus, State, Summary
from annotations.models.database import any_of, has_member
from annotations.models.summary import pack_label
from annotations.queries.coding.stages import is_asked, labels_missing, stale_labels, stored_answers
from annotations.queries.every_question import outlines_where, sentences_where
from annotations.queries.visible import is_visible, near_work_of


def _has_stale_labels(corpus: Corpus, state: State) -> bool:
    return bool(stale_labels(corpus, state) and is_asked(corpus, state))


class Pool:
    """Sentences that lack an answer which this coder has not given, and those that they have to recode."""

    def __init__(self, corpus: Corpus, coder: str, among: Q | None = None) -> None:
        """`among` narrows those that lack an answer."""
        self._corpus, self._coder, self._among = corpus, coder, among or Q()
        # The outlines imply the corpus. Naming it too would make SQLite walk all of its sentences.
        self._published = Summary.objects.filter(is_visible(corpus))
        self._lacking = outlines_where(corpus, labels_missing)
        self._to_recode = Q(pk__in=[])
        for key, question in corpus.rule.codebook.by_key.items():
            if (question.retired or question.redefined) and (
                its := outlines_where(corpus, _has_stale_labels, key)
            ):
                stale = [
                    pack_label(*each)
                    for each in stored_answers(corpus, question)
                    if question.needs_recoding(*each)
                ]
                self._to_recode |= Q(outline__in=any_of(its)) & has_member("coded", coder, stale)

    @property
    def _unanswered(self) -> Q:
        return Q(outline__in=any_of(self._lacking)) & ~has_member("coded", self._coder) & self._among

    def _sentences(self, *conditions: Q) -> int:
        return self._published.filter(*conditions).values("sentence").distinct().count()

    def __len__(self) -> int:
        is_open = self._unanswered | self._to_recode
        if self._among:
            return self._sentences(is_open)
        # What lacks an answer is open to them, unless they have worked on it.
        own = near_work_of(self._corpus, self._coder)
        done = self._sentences(own, Q(outline__in=any_of(self._lacking))) - self._sentences(own, is_open)
        return sentences_where(self._corpus, labels_missing, self._lacking) - done

    def offer(self, most: int, *, after: int, held: Counter[int], without: Collection[int]) -> list[int]:
        """In import order from `after`, and then from the start. What other coders hold counts as labels.

        Going on from `after` spares a coder who is far ahead the search through all their own work.
        """
        reserved = Summary.objects.filter(sentence__in=any_of(held)).values_list("id", "sentence", "outline")
        full = [
            pk
            for pk, sentence, outline in reserved
            if outline in self._lacking
            and held[sentence] >= labels_missing(self._corpus, self._lacking[outline].state)
        ]
        free = self._published.exclude(sentence__in=any_of(without)).order_by("sentence")
        kinds = self._unanswered & ~Q(id__in=any_of(full)), self._to_recode
        questions = len(self._corpus.rule.codebook.questions)

        def first(place: Q, number: int) -> list[int]:
            ids = free.filter(place).values_list("sentence", flat=True)
            return sorted({pk for kind in kinds for pk in ids.filter(kind)[: number * questions]})[:number]

        ids = first(Q(sentence__gt=after), most)
        if after and len(ids) < most:
            ids += first(Q(sentence__lte=after), most - len(ids))
        return ids


def _to_ask(corpus: Corpus, coder: str, summaries: dict[int, Summary]) -> Iterable[Question]:
    asked = set()
    for question in corpus.rule.codebook.questions:
        state = summaries[question.key].state
        own = next((each for each in summaries[question.key].codings if each.coder == coder), None)
        follows = bool(question.when) and question.parent in asked and is_asked(corpus, state) is not False
        if own and own.key != NOT_ASKED:
            is_due = question.needs_recoding(own.key, own.rule_version) and bool(
                follows or is_asked(corpus, state)
            )
        else:
            is_due = follows or labels_missing(corpus, state) > 0
        if is_due:
            asked.add(question.key)
            yield question


def questions_for(corpus: Corpus, coder: str, ids: Collection[int]) -> dict[int, list[Question]]:
    """For each sentence what is missing, or every question where nothing is or a round gives it.

    One whose parent is listed too is asked only if the coder's own answer to that calls for it.
    """
    codebook = corpus.rule.codebook
    if not codebook.has_several:
        return {pk: list(codebook.questions) for pk in ids}
    summaries: dict[int, dict[int, Summary]] = defaultdict(dict)
    for summary in Summary.objects.filter(sentence__in=any_of(ids)).select_related("state_group"):
        summaries[summary.sentence_id][summary.question] = summary
    asked = {pk: list(_to_ask(corpus, coder, summaries[pk])) or list(codebook.questions) for pk in ids}
    if corpus.has_rounds:
        given = Assignment.objects.filter(
            sentence__in=any_of(ids), coder=coder, status=Assignment.Status.WAITING
        )
        asked |= {pk: list(codebook.questions) for pk in given.values_list("sentence", flat=True)}
    return asked
