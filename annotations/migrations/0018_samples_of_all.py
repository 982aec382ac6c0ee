from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("annotations", "0017_single_sign_on")]

    operations = [
        migrations.AddField(model_name="spotcheck", name="from_all", field=models.BooleanField(default=False)),
    ]
