"""Outlines, and indexes for sorting by text and finding a coder's sentences. Outlines are drawn after migrating."""

from django.db import migrations, models

from annotations.models.sentence import TextStart


def link(to, **options):
    return models.ForeignKey(to, models.DO_NOTHING, related_name="+", db_index=False, **options)


def add_link(model, name):
    field = link(f"annotations.{name}", db_constraint=False, default=0)
    return migrations.AddField(model, name, field, preserve_default=False)


class Migration(migrations.Migration):
    dependencies = [("annotations", "0020_fingerprints")]

    operations = [
        migrations.CreateModel(
            "Outline",
            [
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("corpus", link("annotations.corpus")),
                ("question", models.PositiveSmallIntegerField(default=0)),
                ("terms", models.CharField(max_length=64)),
                ("digest", models.CharField(max_length=64)),
                ("packed", models.TextField()),
                ("count", models.IntegerField(default=0)),
            ],
            {
                "constraints": [models.UniqueConstraint(fields=["corpus", "digest"], name="one_outline")],
                "indexes": [models.Index(fields=["corpus", "question"], name="outlines_of_a_question")],
            },
        ),
        add_link("stategroup", "batch"),
        add_link("stategroup", "outline"),
        migrations.AddField("stategroup", "chosen", models.TextField(default="")),
        migrations.AddField("stategroup", "majority", models.TextField(default="")),
        migrations.AddIndex("stategroup", models.Index(fields=["corpus", "question"], name="groups_of_a_question")),
        migrations.RemoveIndex("summary", "summaries_in_order"),
        add_link("summary", "outline"),
        migrations.AddIndex(
            "summary",
            models.Index(fields=["corpus", "question", "sentence", "outline", "state_group"], name="summaries_in_order"),
        ),
        migrations.AddIndex("summary", models.Index(fields=["outline", "sentence"], name="summaries_by_outline")),
        migrations.AddIndex("coderlabel", models.Index(fields=["corpus", "coder", "sentence"], name="labels_by_coder")),
        migrations.AddIndex(
            "sentence", models.Index(models.F("corpus"), TextStart("folded"), models.F("id"), name="sentences_by_text")
        ),
    ]
