"""All that a corpus knows about one question's answers, as arrays with a row for each sentence."""

import unicodedata
from array import array
from collections import defaultdict
from collections.abc import Collection
from dataclasses import dataclass, replace
from functools import cache
from hashlib import blake2b

import numpy as np

from annotations.codebook.question import Label
from annotations.models import ModelVersion, Prediction, State
from annotations.models.database import pages_of
from annotations.models.summary import unpack_coded, unpack_state
from annotations.queries.coding.stages import is_asked
from annotations.queries.corpora.sentences import Selection
from annotations.queries.reading import Reading
from annotations.queries.routing import is_withheld
from annotations.queries.visible import summaries_of
from annotations.stats.doubt import Array, Labels

# Of a text, only so much is read as keeps the whole corpus within the last of these.
LEAST_LENGTH, MOST_LENGTH, ALL_LENGTHS = 200, 5000, 30_000_000
ROWS_PER_READ = 500
COLUMNS = ("state_group__packed", "coded", "sentence__record_id", "sentence__document", "sentence__text")


@dataclass
class Outputs:
    """One model's. Silent where they are withheld, and where the reference came of checking them."""

    name: str
    said: Array  # positions in `names`, or -1
    names: list[tuple[str, list[Label]]]  # each label or group, and the answers that it stands for
    scores: Array  # NaN for none
    confidences: Array


class Evidence:
    """Read it in a snapshot. Answers are numbered by their position in `answers`, and -1 is none."""

    def __init__(self, reading: Reading, *, of_every_sentence: bool = False) -> None:
        self.reading, self.question = reading.by_votes, reading.question
        self._numbers = {label: position for position, label in enumerate(self.question.labels)}
        self.record_ids: list[str] = []
        self.texts: list[str] = []
        self.states: list[State] = []
        self._read_sentences(of_every_sentence)
        self.answers = list(self._numbers)
        # By answer and by label, whether the one holds the other.
        self.parts = np.zeros((len(self.answers), len(self.question.labels)), np.int8)
        for number, answer in enumerate(self.answers):
            self.parts[number, [self._numbers[part] for part in self.question.parts_of(answer)]] = 1

    def _read_sentences(self, of_every_sentence: bool) -> None:
        length = max(
            LEAST_LENGTH, min(MOST_LENGTH, ALL_LENGTHS // (len(Selection(self.reading, outlined=True)) or 1))
        )
        wordings: dict[bytes, int] = {}
        documents: dict[str | int, int] = {}
        coders: dict[str, array[int]] = defaultdict(lambda: array("q"))
        rows = array("q")

        @cache
        def number_of(key: str, rule_version: int) -> int:
            answer = self.question.read_given(key, rule_version)
            return self._numbers.setdefault(answer, len(self._numbers)) if answer else -1

        @cache
        def state_if_wanted(packed: str) -> State | None:
            state = unpack_state(packed)
            # Coders' labels tell how reliable they are also where there is no reference yet.
            is_wanted = of_every_sentence or state.reference or len(state.labels) > 1
            return state if is_wanted and is_asked(self.reading.corpus, state) is not False else None

        for page in pages_of(summaries_of(self.reading), "sentence_id", *COLUMNS, size=ROWS_PER_READ):
            for pk, packed, coded, record_id, document, text in page:
                if (state := state_if_wanted(packed)) is None:
                    continue
                for coder, key, rule_version in unpack_coded(coded):
                    if (said := number_of(key, rule_version)) >= 0:
                        coders[coder].extend((len(self.texts), said))
                plain = " ".join(unicodedata.normalize("NFKC", text).casefold().split())
                wording = wordings.setdefault(blake2b(plain.encode(), digest_size=16).digest(), len(wordings))
                in_document = documents.setdefault(document or wording, len(documents))
                rows.extend((pk, wording, in_document, number_of(state.reference, state.reference_rule)))
                self.record_ids.append(record_id)
                self.texts.append(plain[:length])
                self.states.append(state)
        self.ids, self.wordings, self.documents, self.references = np.array(rows).reshape(-1, 4).T
        self.coders = {name: Labels(*np.array(coders[name]).reshape(-1, 2).T) for name in sorted(coders)}

    def classes_of(self, answers: Array, label: int | None) -> Array:
        """For a question that takes several, whether they hold that label. Otherwise they are the classes."""
        return answers if label is None else np.where(answers < 0, -1, self.parts[answers, label])

    @property
    def facets(self) -> Collection[int | None]:
        """The choices that an answer is made of: one among all labels, or a yes or no to each."""
        return range(len(self.question.labels)) if self.question.takes_several else [None]

    def outputs(self) -> list[Outputs]:
        """Of each model's latest version. The built-in model's would only repeat the references."""
        versions = self.reading.models.filter(question=self.question.key).exclude(name=ModelVersion.BUILT_IN)
        latest = {model.name: model for model in versions.order_by("name", "version")}
        return [self._outputs_of(model) for model in latest.values()]

    def _outputs_of(self, model: ModelVersion) -> Outputs:
        reading, size = replace(self.reading, model=model), len(self.ids)
        is_open = not reading.test_withheld
        row_of = {
            pk: row
            for row, (pk, state) in enumerate(zip(self.ids.tolist(), self.states, strict=True))
            if state.is_blind_to(model.name) and not is_withheld(state.split, test_is_open=is_open)
        }
        found = Outputs(model.full_name, np.full(size, -1), [], *np.full((2, size), np.nan))

        @cache
        def position_of(name: str) -> int:
            answers = list(filter(None, reading.by_labels.predicted_labels(name))) if name else []
            if not answers:
                return -1
            found.names.append((name if model.kind_of_names == model.Kind.GROUP else "", answers))
            return len(found.names) - 1

        stored = Prediction.objects.filter(corpus=reading.corpus, batch__in=reading.prediction_batches)
        for pk, name, score, confidence in stored.values_list(
            "sentence", "name", "score", "confidence"
        ).iterator():
            if (row := row_of.get(pk)) is not None:
                found.said[row], found.scores[row], found.confidences[row] = (
                    position_of(name),
                    score,
                    confidence,
                )
        return found
