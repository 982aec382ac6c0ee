"""Lets an import find stored sentences by their text."""

from zlib import crc32

from django.db import migrations, models

SENTENCES_PER_PAGE = 1000


def take_fingerprints(apps, schema_editor):
    sentences = apps.get_model("annotations", "Sentence").objects.order_by("id").values_list("id", "text")
    last = 0
    with schema_editor.connection.cursor() as cursor:
        while page := list(sentences.filter(id__gt=last)[:SENTENCES_PER_PAGE]):
            rows = [(crc32(text.replace("\r\n", "\n").encode()) >> 1, pk) for pk, text in page]
            cursor.executemany("UPDATE annotations_sentence SET fingerprint = %s WHERE id = %s", rows)
            last = page[-1][0]


class Migration(migrations.Migration):
    dependencies = [("annotations", "0019_rankings")]

    operations = [
        migrations.AddField("sentence", "fingerprint", models.IntegerField(null=True)),
        migrations.AddIndex(
            "sentence", models.Index(fields=["corpus", "fingerprint"], name="sentences_by_fingerprint")
        ),
        migrations.RunPython(take_fingerprints),
    ]
