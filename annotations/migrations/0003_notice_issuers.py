import json

from django.conf import settings
from django.db import migrations, models


def read_issuers_from_the_trail(apps, schema_editor):
    database = schema_editor.connection.alias
    issued = apps.get_model("annotations", "Entry").objects.using(database).filter(action="notice_issued")
    Issuer = apps.get_model("annotations", "Notice").issuers.through
    pairs = {(json.loads(entry.details)["notice"], entry.user_id) for entry in issued.exclude(user=None)}
    Issuer.objects.using(database).bulk_create(Issuer(notice_id=notice, user_id=user) for notice, user in pairs)


class Migration(migrations.Migration):
    dependencies = [
        ("annotations", "0002_accounts"),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.AddField(
            model_name="notice",
            name="issuers",
            field=models.ManyToManyField(related_name="+", to=settings.AUTH_USER_MODEL),
        ),
        migrations.RunPython(read_issuers_from_the_trail),
    ]
