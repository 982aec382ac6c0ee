"""Summarises again the sentences with a withdrawn objection, whose filing does not count as a review."""

import json
from hashlib import sha256

from django.db import migrations
from django.db.models import F

REVIEWED = 6  # its place in a packed state


def summarise_again(apps, schema_editor):
    Entry, Move, Objection, Profile, Review, Sentence = (
        apps.get_model("annotations", name).objects.using(schema_editor.connection.alias)
        for name in ("Entry", "Move", "Objection", "Profile", "Review", "Sentence")
    )

    def marked(profile, reviewed):
        state = json.loads(profile.packed)
        state[REVIEWED] = reviewed
        packed = json.dumps(state, ensure_ascii=False, separators=(",", ":"))
        digest = sha256(packed.encode()).hexdigest()
        return Profile.get_or_create(corpus_id=profile.corpus_id, digest=digest, defaults={"packed": packed})[0]

    for sentence in Sentence.filter(id__in=Objection.filter(status="withdrawn").values("sentence")):
        filings = dict(Objection.filter(sentence=sentence).values_list("id", "entry"))
        steps = Entry.filter(corpus=sentence.corpus_id, record_id=sentence.record_id)
        withdrawals = dict(steps.filter(action="objection_withdrawn").values_list("number", "objection"))
        reviews = set(Review.filter(sentence=sentence).values_list("entry", flat=True))
        published = Move.filter(sentence=sentence, entry__isnull=False)
        moves = {move.entry: move for move in published.select_related("before", "after")}
        profile, coded, standing = moves[min(moves)].before, moves[min(moves)].coded_before, set()
        published.delete()
        for entry in sorted({*moves, *reviews, *withdrawals}):
            standing = (standing | reviews & {entry}) - {filings.get(withdrawals.get(entry))}
            move = moves.get(entry)
            after = marked(move.after if move else profile, bool(standing))
            coded_after = move.coded_after if move else coded
            if (after, coded_after) != (profile, coded):
                Move.create(
                    corpus_id=sentence.corpus_id,
                    entry=entry,
                    batch_id=move and move.batch_id,
                    sentence=sentence,
                    before=profile,
                    after=after,
                    coded_before=coded,
                    coded_after=coded_after,
                )
            profile, coded = after, coded_after
        Profile.filter(id=sentence.profile_id).update(count=F("count") - 1)
        Profile.filter(id=profile.pk).update(count=F("count") + 1)
        Sentence.filter(id=sentence.pk).update(profile=profile)


class Migration(migrations.Migration):
    dependencies = [("annotations", "0003_notice_issuers")]

    operations = [migrations.RunPython(summarise_again)]
