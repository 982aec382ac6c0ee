from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("annotations", "0007_summaries")]

    operations = [
        migrations.RemoveIndex("sentence", "sentences_in_order"),
        migrations.RemoveField("sentence", "coded"),
        migrations.RemoveField("sentence", "profile"),
        migrations.AddField("sentence", "context", models.TextField(default="")),
        migrations.AddIndex("sentence", models.Index(fields=["corpus", "id"], name="sentences_in_order")),
        migrations.AddIndex("sentence", models.Index(fields=["document", "corpus", "id"], name="sentences_of_a_document")),
        migrations.AddField("corpus", "neighbours", models.PositiveSmallIntegerField(default=0)),
        migrations.AddField("coderlabel", "question", models.PositiveSmallIntegerField(default=0)),
        migrations.AddField("modelversion", "question", models.PositiveSmallIntegerField(default=0)),
        migrations.AddField("move", "question", models.PositiveSmallIntegerField(default=0)),
        migrations.AddField("notice", "question", models.PositiveSmallIntegerField(default=0)),
        migrations.AddField("objection", "question", models.PositiveSmallIntegerField(default=0)),
        migrations.AddField("policy", "question", models.PositiveSmallIntegerField(default=0)),
        migrations.AddField("reference", "question", models.PositiveSmallIntegerField(default=0)),
        migrations.AddField("review", "question", models.PositiveSmallIntegerField(default=0)),
        migrations.AddField("spotcheck", "question", models.PositiveSmallIntegerField(default=0)),
        migrations.AddField("stategroup", "question", models.PositiveSmallIntegerField(default=0)),
        migrations.RunSQL("ANALYZE"),
    ]
