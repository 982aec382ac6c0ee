"""Moves each sentence's summary to a table with a row for each question, its labels as an object by coder."""

import json

from django.conf import settings
from django.db import migrations, models


def link(to, related_name="+"):
    return models.ForeignKey(to, models.DO_NOTHING, related_name=related_name, db_index=False)


def by_coder(packed):
    labels = {coder: f"{version}:{key}" for coder, key, version in json.loads(packed)}
    return json.dumps(labels, ensure_ascii=False, separators=(",", ":"))


def copy_summaries(apps, schema_editor):
    with schema_editor.connection.cursor() as cursor:

        def pages(table, columns):
            rows = [[0]]
            while rows:
                page = f"SELECT id, {columns} FROM annotations_{table} WHERE id > %s ORDER BY id LIMIT 5000"
                cursor.execute(page, [rows[-1][0]])
                yield (rows := cursor.fetchall())

        for rows in pages("sentence", "corpus_id, profile_id, coded"):
            cursor.executemany(
                "INSERT INTO annotations_summary (sentence_id, corpus_id, state_group_id, coded, question) "
                "VALUES (%s, %s, %s, %s, 0)",
                [(*row, by_coder(coded)) for *row, coded in rows],
            )
        for rows in pages("move", "coded_before, coded_after"):
            cursor.executemany(
                "UPDATE annotations_move SET coded_before = %s, coded_after = %s WHERE id = %s",
                [(by_coder(before), by_coder(after), pk) for pk, before, after in rows],
            )


class Migration(migrations.Migration):
    dependencies = [("annotations", "0006_search_index")]

    operations = [
        migrations.RenameModel("Profile", "StateGroup"),
        # A reservation lasts minutes, and changes no record.
        migrations.DeleteModel("Claim"),
        migrations.CreateModel(
            "Reservation",
            [
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("corpus", link("annotations.corpus")),
                ("sentence", link("annotations.sentence", "reservations")),
                ("user", link(settings.AUTH_USER_MODEL)),
                ("queue", models.CharField(max_length=30)),
                ("skipped", models.BooleanField(default=False)),
                ("expires", models.DateTimeField()),
            ],
            {
                "constraints": [models.UniqueConstraint(fields=["sentence", "queue", "user"], name="one_reservation")],
                "indexes": [models.Index(fields=["corpus", "queue", "user"], name="reservations_by_queue")],
            },
        ),
        migrations.CreateModel(
            "Summary",
            [
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("corpus", link("annotations.corpus")),
                ("question", models.PositiveSmallIntegerField(default=0)),
                ("sentence", link("annotations.sentence", "summaries")),
                ("state_group", link("annotations.stategroup")),
                ("coded", models.TextField()),
            ],
            {
                "constraints": [models.UniqueConstraint(fields=["sentence", "question"], name="one_summary")],
                "indexes": [
                    models.Index(fields=["corpus", "question", "sentence", "state_group"], name="summaries_in_order"),
                    models.Index(fields=["state_group", "sentence"], name="summaries_by_group"),
                ],
            },
        ),
        migrations.RunPython(copy_summaries),
    ]
