from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):

    dependencies = [
        ('annotations', '0016_token_limits'),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.AddField(
            model_name='account',
            name='issuer',
            field=models.TextField(default=''),
        ),
        migrations.AddField(
            model_name='account',
            name='known_as',
            field=models.TextField(default=''),
        ),
        migrations.AddField(
            model_name='account',
            name='subject',
            field=models.TextField(default=''),
        ),
        migrations.AddConstraint(
            model_name='account',
            constraint=models.UniqueConstraint(condition=models.Q(('issuer', ''), _negated=True), fields=('issuer', 'subject'), name='one_account_per_identity'),
        ),
    ]
