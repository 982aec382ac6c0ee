from django.db import migrations, models

import django.db.models.deletion


class Migration(migrations.Migration):
    dependencies = [("annotations", "0006_search_index")]

    operations = [
        migrations.RenameModel("Profile", "StateGroup"),
        migrations.RenameField("sentence", "profile", "state_group"),
        migrations.RenameModel("Claim", "Reservation"),
    ]
