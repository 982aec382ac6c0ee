from argparse import ArgumentParser
from typing import Any

from annotations.actions.doubts.rankings import rank_references
from annotations.management import base
from annotations.permissions import actor_in


class Command(base.Command):
    help = "List every referenced sentence, most doubtful first, and renew the list that reviewers work from."

    def add_arguments(self, parser: ArgumentParser) -> None:
        base.add_corpus(parser)
        parser.add_argument("--question", help="default: the one that the policy routes on, or the first")
        parser.add_argument("--json", action="store_true", help="print JSON")

    def handle(self, *args: Any, corpus: str, question: str | None, json: bool, **options: Any) -> None:
        asked, verdicts = rank_references(actor_in(corpus, None), question=question, progress=self.progress)
        rows = [verdict.described(asked) for verdict in verdicts]
        if json:
            self.write_json(rows)
            return
        if not rows:
            self.note("No sentence has a reference yet.")
        for row in rows:
            change = " -> ".join(filter(None, (row["reference"], row["suggested"])))
            self.stdout.write(f"{row['record_id']}\t{change}\t{' '.join(row['reasons'])}")
