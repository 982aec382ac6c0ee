import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):

    dependencies = [
        ('annotations', '0015_webhooks'),
    ]

    operations = [
        migrations.AddField(
            model_name='token',
            name='corpus',
            field=models.ForeignKey(db_constraint=False, db_index=False, null=True, on_delete=django.db.models.deletion.DO_NOTHING, related_name='+', to='annotations.corpus'),
        ),
        migrations.AddField(
            model_name='token',
            name='expires',
            field=models.DateTimeField(null=True),
        ),
        migrations.AddField(
            model_name='token',
            name='read_only',
            field=models.BooleanField(default=False),
        ),
    ]
