from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("annotations", "0013_caseload"),
    ]

    operations = [
        migrations.AddField(
            model_name="modelversion",
            name="kind_beside",
            field=models.CharField(default="", max_length=5),
        ),
        migrations.AddField(
            model_name="prediction",
            name="confidence",
            field=models.FloatField(null=True),
        ),
        migrations.AddField(
            model_name="prediction",
            name="rationale",
            field=models.TextField(default=""),
        ),
        migrations.AddField(
            model_name="review",
            name="model_name",
            field=models.TextField(default=""),
        ),
        migrations.AddIndex(
            model_name="prediction",
            index=models.Index(
                condition=models.Q(("score__isnull", False)),
                fields=["corpus", "-score", "sentence", "batch"],
                name="predictions_by_score",
            ),
        ),
        migrations.AddIndex(
            model_name="prediction",
            index=models.Index(
                condition=models.Q(("confidence__isnull", False)),
                fields=["corpus", "confidence", "sentence", "batch"],
                name="predictions_by_confidence",
            ),
        ),
    ]
