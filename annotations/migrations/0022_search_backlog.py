"""The spans of sentences that SQLite's search index has yet to take in."""

from django.db import migrations


def create_backlog(apps, schema_editor):
    if schema_editor.connection.vendor == "sqlite":
        schema_editor.execute(
            "CREATE TABLE annotations_unindexed (first_id INTEGER PRIMARY KEY, last_id INTEGER NOT NULL)"
        )


class Migration(migrations.Migration):
    dependencies = [("annotations", "0021_outlines")]

    operations = [migrations.RunPython(create_backlog)]
