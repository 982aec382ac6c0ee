from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("annotations", "0011_rounds")]

    operations = [
        migrations.AddField(model_name="corpus", name="withdrawals", field=models.JSONField(default=list)),
        migrations.AddField(model_name="corpus", name="has_rounds", field=models.BooleanField(default=False)),
        migrations.AddField(
            model_name="corpus", name="decision_days", field=models.PositiveSmallIntegerField(default=0)
        ),
        migrations.AddField(model_name="corpus", name="received_names", field=models.JSONField(default=dict)),
        migrations.RemoveConstraint(model_name="sentence", name="unique_record_id"),
        migrations.AddConstraint(
            model_name="sentence",
            constraint=models.UniqueConstraint(
                fields=("corpus", "record_id", "batch"), name="unique_record_id"
            ),
        ),
    ]
