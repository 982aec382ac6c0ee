from argparse import ArgumentParser
from typing import Any

from annotations.actions.audit.erasures import effect_of, erase_sentences
from annotations.management import base
from annotations.models.database import snapshot
from annotations.permissions import actor_in
from annotations.queries.audit.erasures import ErasurePlan, sentences_named
from annotations.refusals import Invalid


class Command(base.Command):
    help = "Destroy sentences' text, context and attributes for good. The trail still verifies."

    def add_arguments(self, parser: ArgumentParser) -> None:
        base.add_corpus(parser)
        parser.add_argument("record_ids", nargs="+", metavar="RECORD_ID")
        parser.add_argument("--reason", default="", help="needed, and must not repeat the text")
        for flag, meaning in {
            "--dry-run": "show the effect, and change nothing",
            "--drop-labels": "take their labels and references out of the figures",
            "--remove-quotes": "also from other sentences' context, from reasons and from the rule",
            "--withdrawn-only": "spare a sentence that was imported again under the same id",
        }.items():
            parser.add_argument(flag, action="store_true", help=meaning)

    def handle(self, *args: Any, corpus: str, record_ids: list[str], reason: str, **options: Any) -> None:
        if not (reason.strip() or options["dry_run"]):
            raise Invalid("An erasure needs a --reason. To see its effect first, add --dry-run.")
        choices = {"keep_labels": not options["drop_labels"], "remove_quotes": options["remove_quotes"]}
        with snapshot():
            actor = actor_in(corpus, None)
            ids = sentences_named(actor.corpus, record_ids, withdrawn_only=options["withdrawn_only"])
            plan = ErasurePlan(actor.corpus, ids, **choices)
            self.stdout.write("\n".join(effect_of(plan)) if plan.sentences else "Nothing is left to erase.")
        if options["dry_run"]:
            self.stdout.write("Nothing was changed.")
        else:
            entry = erase_sentences(actor, sentence_ids=ids, reason=reason, **choices)
            self.stdout.write(
                f"Erased in entry {entry.number}. Your own backups and exports keep their copy."
            )
