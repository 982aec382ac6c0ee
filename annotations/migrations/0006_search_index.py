"""Searches by the database's own trigram index, and keeps each sentence's coder labels by coder."""

import json

from django.db import migrations, models

INDEX = {
    "sqlite": [
        """CREATE VIRTUAL TABLE annotations_search USING fts5(folded, content=annotations_sentence,
           content_rowid=id, tokenize='trigram case_sensitive 1', detail=none, columnsize=0)""",
        "INSERT INTO annotations_search (annotations_search) VALUES ('rebuild')",
        "ANALYZE",
    ],
    "postgresql": [
        "CREATE EXTENSION IF NOT EXISTS pg_trgm",
        "CREATE INDEX sentences_by_trigram ON annotations_sentence USING gin (folded gin_trgm_ops)",
    ],
}


def create_index(apps, schema_editor):
    for statement in INDEX[schema_editor.connection.vendor]:
        schema_editor.execute(statement)


def by_coder(packed):
    labels = {coder: f"{version}:{key}" for coder, key, version in json.loads(packed)}
    return json.dumps(labels, ensure_ascii=False, separators=(",", ":"))


def repack(apps, schema_editor):
    with schema_editor.connection.cursor() as cursor:
        for table, column in (("sentence", "coded"), ("move", "coded_before"), ("move", "coded_after")):
            rows = [(0, "")]
            while rows:
                page = f"SELECT id, {column} FROM annotations_{table} WHERE id > %s ORDER BY id LIMIT 5000"
                cursor.execute(page, [rows[-1][0]])
                rows = cursor.fetchall()
                update = f"UPDATE annotations_{table} SET {column} = %s WHERE id = %s"
                cursor.executemany(update, [(by_coder(packed), pk) for pk, packed in rows])


class Migration(migrations.Migration):
    dependencies = [("annotations", "0005_redefined_labels")]

    operations = [
        migrations.DeleteModel("SearchShelf"),
        migrations.RunPython(create_index),
        migrations.RunPython(repack),
    ]
