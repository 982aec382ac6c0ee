import json
from typing import Any

import django.db.models.deletion
from django.conf import settings
from django.db import migrations, models

from annotations.models.account import folded


def read_origins_from_the_trails(apps: Any, schema_editor: Any) -> None:
    """An account's maker first gave it roles. The first admin to get its link may still have a way in."""
    Account, Entry = apps.get_model('annotations', 'Account'), apps.get_model('annotations', 'Entry')
    makers: dict[str, str] = {}
    links: dict[str, Any] = {}
    entries = Entry.objects.filter(action__in=['member_changed', 'password_link_issued'])
    for entry in entries.select_related('user').order_by('id'):
        name = json.loads(entry.details)['member']
        makers.setdefault(name, entry.actor if entry.user else '')
        if entry.action == 'password_link_issued' and entry.user:
            if not entry.user.is_superuser or entry.actor in links:
                links.setdefault(name, entry)
    taken = set()
    for person in apps.get_model(settings.AUTH_USER_MODEL).objects.order_by('id'):
        name = person.username
        Account.objects.create(
            user=person,
            folded_name=None if folded(name) in taken else folded(name),
            made_by='' if makers.get(name, name) == name else makers[name],
            password_from=links.get(name),
            giver_in_doubt=name in links,
        )
        taken.add(folded(name))


class Migration(migrations.Migration):

    dependencies = [
        ('annotations', '0001_initial'),
        ('auth', '0012_alter_user_first_name_max_length'),
    ]

    operations = [
        migrations.CreateModel(
            name='Account',
            fields=[
                ('user', models.OneToOneField(on_delete=django.db.models.deletion.DO_NOTHING, primary_key=True, related_name='account', serialize=False, to=settings.AUTH_USER_MODEL)),
                ('folded_name', models.TextField(null=True, unique=True)),
                ('made_by', models.TextField(default='')),
                ('giver_in_doubt', models.BooleanField(default=False)),
                ('password_from', models.ForeignKey(db_index=False, null=True, on_delete=django.db.models.deletion.DO_NOTHING, related_name='+', to='annotations.entry')),
            ],
        ),
        migrations.CreateModel(
            name='PasswordLink',
            fields=[
                ('user', models.OneToOneField(on_delete=django.db.models.deletion.DO_NOTHING, primary_key=True, related_name='+', serialize=False, to=settings.AUTH_USER_MODEL)),
                ('salt', models.CharField(max_length=32)),
                ('entry', models.ForeignKey(db_index=False, null=True, on_delete=django.db.models.deletion.DO_NOTHING, related_name='+', to='annotations.entry')),
            ],
        ),
        migrations.RunPython(read_origins_from_the_trails, migrations.RunPython.noop),
    ]
