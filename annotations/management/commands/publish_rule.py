from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.core.management import CommandError

from annotations.actions.rules.rules import publish_rule
from annotations.codebook.drafts import read_draft
from annotations.management import base
from annotations.permissions import actor_in
from annotations.queries.rules.proposals import propose_rule


class Command(base.Command):
    help = "Publish a rule file as the next version of a corpus's coding rule."

    def add_arguments(self, parser: ArgumentParser) -> None:
        base.add_corpus(parser)
        parser.add_argument("file", type=Path, help="a rule file (JSON)")
        parser.add_argument("--reason", required=True, metavar="TEXT")
        parser.add_argument(
            "--votes",
            type=base.comma_list,
            metavar="LABEL,LABEL",
            help="the labels that count as a vote from now on; publishes a policy version too",
        )

    def handle(
        self, *args: Any, corpus: str, file: Path, reason: str, votes: list[str] | None, **options: Any
    ) -> None:
        actor, draft = actor_in(corpus, None), read_draft(file)
        actor.seen_entry = actor.corpus.head
        proposal = propose_rule(actor.corpus, draft, votes)
        if votes is None and proposal.why_choose_votes:
            raise CommandError(f"{proposal.why_choose_votes} Name them with --votes.")
        entry = publish_rule(actor, draft=draft, reason=reason, votes=votes)
        self.stdout.write(f"Published {entry.new_value} as entry {entry.number}.")
        for note in filter(None, (proposal.target_note, *proposal.retirement_notes)):
            self.note(note)
