import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):

    dependencies = [
        ('annotations', '0010_erasures'),
    ]

    operations = [
        migrations.CreateModel(
            name='Round',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('entry', models.PositiveIntegerField(null=True)),
                ('number', models.PositiveIntegerField()),
                ('name', models.CharField(max_length=100)),
                ('coders', models.JSONField()),
                ('frame', models.PositiveIntegerField()),
                ('size', models.PositiveIntegerField()),
                ('overlapping', models.PositiveIntegerField()),
                ('coders_in_overlap', models.PositiveSmallIntegerField()),
                ('gold', models.PositiveIntegerField()),
                ('seed', models.BigIntegerField()),
                ('due', models.DateField(null=True)),
                ('is_training', models.BooleanField()),
                ('pass_mark', models.PositiveSmallIntegerField(null=True)),
                ('gate', models.PositiveIntegerField(null=True)),
                ('closed', models.BooleanField(default=False)),
                ('corpus', models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.DO_NOTHING, related_name='+', to='annotations.corpus')),
            ],
        ),
        migrations.CreateModel(
            name='Assignment',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('entry', models.PositiveIntegerField(null=True)),
                ('coder', models.TextField()),
                ('kind', models.CharField(max_length=10)),
                ('status', models.CharField(db_default='waiting', max_length=10)),
                ('corpus', models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.DO_NOTHING, related_name='+', to='annotations.corpus')),
                ('sentence', models.ForeignKey(on_delete=django.db.models.deletion.DO_NOTHING, related_name='assignments', to='annotations.sentence')),
                ('round', models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.DO_NOTHING, related_name='assignments', to='annotations.round')),
            ],
        ),
        migrations.CreateModel(
            name='ScoredAnswer',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('entry', models.PositiveIntegerField(null=True)),
                ('question', models.PositiveSmallIntegerField(default=0)),
                ('label', models.TextField()),
                ('rule_version', models.PositiveIntegerField()),
                ('reference', models.TextField()),
                ('assignment', models.ForeignKey(on_delete=django.db.models.deletion.DO_NOTHING, related_name='answers', to='annotations.assignment')),
                ('corpus', models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.DO_NOTHING, related_name='+', to='annotations.corpus')),
            ],
            options={
                'abstract': False,
            },
        ),
        migrations.AddConstraint(
            model_name='round',
            constraint=models.UniqueConstraint(fields=('corpus', 'number'), name='unique_round'),
        ),
        migrations.AddIndex(
            model_name='assignment',
            index=models.Index(fields=['round', 'coder', 'status', 'id'], name='assignments_in_order'),
        ),
    ]
