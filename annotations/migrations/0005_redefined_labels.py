"""Publishes a rule version from which labels whose meaning changed wait to be recoded, where there are any.

An entry of its own leaves the figures and spot checks at all earlier entries as they were.
"""

import secrets
from hashlib import sha256

from django.db import migrations
from django.utils import timezone

from annotations import trail

REASON = "Published by the upgrade of Prigovor: labels whose meaning changed do not count until they are recoded."


def publish_next_version(apps, schema_editor):
    Corpus, Entry, Remark, Rule = (
        apps.get_model("annotations", name).objects.using(schema_editor.connection.alias)
        for name in ("Corpus", "Entry", "Remark", "Rule")
    )
    for corpus in Corpus.filter(head__gt=0):
        old, number, salt = corpus.rule, corpus.head + 1, secrets.token_hex(16)
        if not old.content["redefined"]:
            continue
        content = old.content | {"counts_redefined": False}
        rule = Rule.create(corpus=corpus, entry=number, version=old.version + 1, content=content)
        seal = sha256(trail.canonical([rule.version, content]) + b"\n")
        entry = Entry.model(
            corpus=corpus,
            number=number,
            time=timezone.now(),
            actor="command line",
            action="rule_published",
            old_value=f"rule {old.version}",
            new_value=f"rule {rule.version}",
            rule_version=rule.version,
            policy_version=corpus.policy.version,
            reason_digest=trail.reason_digest(salt, REASON),
            rows_digest=f"Rule:{seal.hexdigest()}",
            previous_hash=corpus.head_hash,
        )
        entry.hash = trail.hash_of(str(corpus.uid), trail.as_texts([getattr(entry, name) for name in trail.HASHED]))
        entry.save(using=Entry.db)
        Remark.create(entry=entry, salt=salt, text=REASON)
        Corpus.filter(pk=corpus.pk).update(head=number, head_hash=entry.hash, rule=rule)


class Migration(migrations.Migration):
    dependencies = [("annotations", "0004_withdrawn_reviews")]

    operations = [migrations.RunPython(publish_next_version)]
