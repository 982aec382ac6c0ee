"""Importing a user's own file of labels: a table, another tool's export or one of ours."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, field

from django.contrib.auth.models import User
from django.utils.translation import gettext as _

from annotations.actions.base import corpus_transaction
from annotations.actions.classifiers.predictions import import_predictions
from annotations.actions.importing.imports import (
    Imported,
    NewCorpus,
    corpus_to_import_into,
    import_batch,
    preview_batch,
)
from annotations.actions.importing.staging import Progress, no_progress
from annotations.actions.rules.policies import publish_policy
from annotations.actions.rules.rules import publish_rule
from annotations.codebook.codebook import Codebook
from annotations.formats.dataset import Dataset, Predictions
from annotations.formats.sources.first_rule import RuleChoices
from annotations.models import Corpus, Entry, Role
from annotations.permissions import Actor, actor_in
from annotations.problems import BadFile, Problem, gettext_noop, refusal
from annotations.queries.corpora.label_export import batches_in_order, coders_of
from annotations.queries.corpora.pseudonyms import is_pseudonym, pseudonym
from annotations.queries.importing.additions import changes_anything
from annotations.queries.importing.file_doubts import (
    CoderChanges,
    another_coder_doubt,
    reference_doubt,
    unsigned_column,
)
from annotations.queries.importing.file_rule import FileRule, routed_question, rule_for
from annotations.queries.importing.known_sentences import has_known_ids, refuse_without_texts
from annotations.queries.importing.namesakes import Namesake, namesakes
from annotations.queries.importing.spellings import coders_in, rename_coders, respell
from annotations.queries.reading import reading_of
from annotations.refusals import Conflict, Refusal


@dataclass(frozen=True)
class Outcome:
    """The rule that the labels are read under, what was or would be added, and notes on it."""

    codebook: Codebook
    result: list[str]
    notes: list[Problem]
    entry: Entry | None = None
    namesakes: list[Namesake] = field(default_factory=list)
    counts: Counter[str] = field(default_factory=Counter)  # as `Additions` has them


def _new_corpus(dataset: Dataset, codebook: Codebook) -> NewCorpus:
    settings = dataset.settings
    if settings is None:
        return NewCorpus(codebook)
    policy = settings.policy or {}
    question = routed_question(codebook, str(policy.get("question") or dataset.question))
    votes = [label.key for name in settings.votes if (label := question.find(name))]
    return NewCorpus(
        codebook,
        purpose=str(policy.get("purpose", "")),
        votes=tuple(votes) if set(question.target) == set(settings.target) else (),
        min_coders=settings.least_coders,
        threshold=settings.threshold,
        question=question.name,
    )


def _models(corpus: Corpus, dataset: Dataset) -> list[Predictions]:
    """An export's scores only serve to rebuild its table in a new corpus."""
    return [] if corpus.head and dataset.settings else dataset.predictions


def _undo_pseudonyms(corpus: Corpus, dataset: Dataset) -> None:
    """Otherwise the corpus's own anonymous export would give each coder a second vote."""
    reading = reading_of(corpus)
    names = {pseudonym(corpus, coder): coder for coder in coders_of(reading, batches_in_order(reading))}
    given = coders_in(dataset)
    if not given.isdisjoint(names):
        rename_coders(dataset, names)
    elif (
        names
        and any(map(is_pseudonym, given))
        and given.isdisjoint(names.values())
        and has_known_ids(dataset, corpus)
    ):
        message = gettext_noop(
            "The coders have pseudonyms from another corpus or installation. They may be this corpus’s own "
            "coders, who would then vote twice. If they are other people, give them other names in the file."
        )
        raise refusal(message, dataset.files[0].name)


def _match_names(
    user: User | None, corpus: Corpus, dataset: Dataset, codebook: Codebook, same_person: Mapping[str, bool]
) -> list[Namesake]:
    """Gives labels, coders and attributes the names that they are stored under."""
    if corpus.head and dataset.is_export:
        _undo_pseudonyms(corpus, dataset)
    respell(dataset, corpus, codebook)
    found = namesakes(corpus, dataset, user, same_person)
    if found:
        rename_coders(dataset, {each.coder: each.stored_as for each in found})
        dataset.options["same_person"] = [each.account for each in found if each.same_person]
    message = gettext_noop(
        "The coder “%(coder)s” is not the account of that name, and is stored as “%(name)s”."
    )
    dataset.notes += [
        Problem(message, {"coder": each.coder, "name": each.stored_as})
        for each in found
        if each.same_person is False
    ]
    return found


def _refuse_unanswered(found: list[Namesake]) -> None:
    message = gettext_noop(
        "The coder “%(coder)s” is named like the account “%(account)s”. Say whether they are the same person."
    )
    if problems := [
        Problem(
            message, {"coder": coder, "account": account}, flag="--same-person NAME or --other-person NAME"
        )
        for coder, account, same_person in found
        if same_person is None
    ]:
        raise BadFile(problems)


def _result(corpus: Corpus, rule: FileRule, imported: Imported, coders: CoderChanges) -> list[str]:
    lines = []
    if rule.version:
        values = {
            "version": rule.version.version,
            "new": ", ".join(each.name for each in rule.added),
            "known": ", ".join(each.name for each in corpus.rule.codebook.questions),
        }
        lines.append(_("New in rule version %(version)s: %(new)s. The other questions: %(known)s.") % values)
    return [*imported.result(), *lines, *coders.describe(changes_anything=changes_anything(imported.counts))]


def _preview(user: User | None, corpus: Corpus, dataset: Dataset, rule: FileRule) -> Outcome:
    new_corpus = _new_corpus(dataset, rule.codebook)
    previewed = preview_batch(user, corpus.slug, dataset, new_corpus, under=rule.version)
    result = _result(corpus, rule, previewed, CoderChanges(corpus, dataset))
    for model in _models(corpus, dataset):
        values = {"model": model.model, "count": len(model.rows)}
        result.append(_("Predictions of the model %(model)s: %(count)s.") % values)
    return Outcome(rule.codebook, result, previewed.remarks(), counts=previewed.counts)


def _add_questions(user: User | None, corpus: Corpus, dataset: Dataset, rule: FileRule) -> None:
    """Only once the whole file has passed under the rule that has them."""
    preview_batch(user, corpus.slug, dataset, under=rule.version)
    actor = actor_in(corpus.slug, user)
    with corpus_transaction(actor, Role.ADMIN):
        if actor.corpus.rule.version != corpus.rule.version:
            raise Conflict(_("The coding rule changed meanwhile, so nothing was stored. Start again."))
        reason = _("Questions from the imported file %(file)s.") % {"file": dataset.files[0].name}
        publish_rule(actor, draft=rule.draft, reason=reason)


def _store(
    user: User | None, corpus: Corpus, dataset: Dataset, rule: FileRule, progress: Progress
) -> Outcome:
    codebook, coders = rule.codebook, CoderChanges(corpus, dataset)
    if rule.version:
        _add_questions(user, corpus, dataset, rule)
    imported = import_batch(user, corpus.slug, dataset, _new_corpus(dataset, codebook), progress=progress)
    result = _result(corpus, rule, imported, coders)
    for predictions in _models(corpus, dataset):
        actor = actor_in(corpus.slug, user)
        # The labels are in by now, so a fault here must not read as if nothing was stored.
        try:
            result += import_predictions(actor, predictions, progress=progress).describe()
            if dataset.settings:
                _route_by_model(actor, predictions.model)
        except (BadFile, Refusal) as error:
            cause = error.describe(_) if isinstance(error, BadFile) else str(error)
            values = {"model": predictions.model, "cause": cause}
            result.append(_("The predictions of the model %(model)s were left out. %(cause)s") % values)
    return Outcome(codebook, result, imported.remarks(), imported.entry, counts=imported.counts)


def _route_by_model(actor: Actor, model: str) -> None:
    policy, question = actor.corpus.policy, reading_of(actor.corpus).question
    reason = _("The imported export was scored by this model.")
    publish_policy(
        actor,
        votes=list(map(question.name_of, policy.votes)),
        min_coders=policy.min_coders,
        threshold=policy.threshold,
        model=model,
        purpose=policy.purpose or reason,
        reason=reason,
    )


def _why_no_table(corpus: Corpus, dataset: Dataset, codebook: Codebook) -> list[Problem]:
    if corpus.head or dataset.settings or not routed_question(codebook).target or dataset.has_two_coders:
        return []
    message = gettext_noop(
        "No sentence has labels from two coders, so the confusion table starts empty. "
        "It fills as sentences are coded here, or from a model’s predictions."
    )
    return [Problem(message)]


def _refuse_doubtful_reference(user: User | None, corpus: Corpus, dataset: Dataset, rule: FileRule) -> None:
    doubt = reference_doubt(corpus, dataset) if dataset.options["reference"] else None
    if doubt or unsigned_column(dataset):
        counts = _preview(user, corpus, dataset, rule).counts
        doubt = (
            doubt if doubt and counts["references_replaced"] else another_coder_doubt(corpus, dataset, counts)
        )
        if doubt:
            raise BadFile([doubt])


def preview_labels(
    user: User | None,
    slug: str,
    dataset: Dataset,
    same_person: Mapping[str, bool],
    choices: RuleChoices | None = None,
) -> Outcome:
    """What the file would do, before anyone has settled a new corpus's rule or who its coders are."""
    corpus = corpus_to_import_into(user, slug)
    refuse_without_texts(dataset, corpus)
    rule = rule_for(corpus, dataset, choices or RuleChoices(), is_final=False)
    found = _match_names(user, corpus, dataset, rule.codebook, same_person)
    outcome = _preview(user, corpus, dataset, rule)
    outcome.notes[:0] = filter(None, [reference_doubt(corpus, dataset)])
    outcome.notes.extend(_why_no_table(corpus, dataset, rule.codebook))
    outcome.namesakes.extend(found)
    return outcome


def import_labels(
    user: User | None,
    slug: str,
    dataset: Dataset,
    choices: RuleChoices,
    *,
    rule: Codebook | None = None,
    same_person: Mapping[str, bool] | None = None,
    dry_run: bool = False,
    progress: Progress = no_progress,
) -> Outcome:
    """`rule` and `choices` make a new corpus's first rule. An existing corpus keeps its questions, and gains
    those of the file that it lacks.

    `same_person` says, for coders who are named like an account, whether they are its owner.
    """
    corpus = corpus_to_import_into(user, slug)
    refuse_without_texts(dataset, corpus)
    under = rule_for(corpus, dataset, choices, given=rule, is_final=True)
    _refuse_unanswered(_match_names(user, corpus, dataset, under.codebook, same_person or {}))
    if corpus.head and dataset.guesses_reference:
        _refuse_doubtful_reference(user, corpus, dataset, under)
    if dry_run:
        outcome = _preview(user, corpus, dataset, under)
    else:
        outcome = _store(user, corpus, dataset, under, progress)
    outcome.notes.extend(_why_no_table(corpus, dataset, under.codebook))
    if corpus.head and (rule or under.passes_over_choices):
        message = gettext_noop("The corpus keeps its own labels and target. A new rule version changes them.")
        outcome.notes.append(Problem(message))
    return outcome
