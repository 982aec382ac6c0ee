"""Searches by the database's own trigram index."""

from django.db import migrations

INDEX = {
    "sqlite": [
        """CREATE VIRTUAL TABLE annotations_search USING fts5(folded, content=annotations_sentence,
           content_rowid=id, tokenize='trigram case_sensitive 1', detail=none, columnsize=0)""",
        "INSERT INTO annotations_search (annotations_search) VALUES ('rebuild')",
    ],
    "postgresql": [
        "CREATE EXTENSION IF NOT EXISTS pg_trgm",
        "CREATE INDEX sentences_by_trigram ON annotations_sentence USING gin (folded gin_trgm_ops)",
    ],
}


def create_index(apps, schema_editor):
    for statement in INDEX[schema_editor.connection.vendor]:
        schema_editor.execute(statement)


class Migration(migrations.Migration):
    dependencies = [("annotations", "0005_redefined_labels")]

    operations = [
        migrations.DeleteModel("SearchShelf"),
        migrations.RunPython(create_index),
    ]
