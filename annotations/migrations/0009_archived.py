from django.db import migrations, models


class Migration(migrations.Migration):

    dependencies = [
        ('annotations', '0008_questions'),
    ]

    operations = [
        migrations.AddField(
            model_name='corpus',
            name='archived',
            field=models.BooleanField(default=False),
        ),
    ]
