import django.db.models.deletion
import uuid
from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):

    initial = True

    dependencies = [
        ('auth', '0012_alter_user_first_name_max_length'),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.CreateModel(
            name='Corpus',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('slug', models.SlugField(db_index=False, max_length=60, unique=True)),
                ('title', models.CharField(max_length=200)),
                ('uid', models.UUIDField(default=uuid.uuid4)),
                ('head', models.PositiveIntegerField(default=0)),
                ('head_hash', models.CharField(default='0000000000000000000000000000000000000000000000000000000000000000', max_length=64)),
                ('last_sentence', models.BigIntegerField(default=0)),
                ('coders_per_sentence', models.PositiveSmallIntegerField(default=2)),
                ('codes_referenced', models.BooleanField(default=False)),
                ('allows_self_decision', models.BooleanField(default=False)),
            ],
        ),
        migrations.CreateModel(
            name='Entry',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('number', models.PositiveIntegerField()),
                ('time', models.DateTimeField()),
                ('actor', models.TextField()),
                ('action', models.CharField(max_length=40)),
                ('record_id', models.TextField(default='')),
                ('old_value', models.TextField(default='')),
                ('new_value', models.TextField(default='')),
                ('rule_version', models.PositiveIntegerField()),
                ('policy_version', models.PositiveIntegerField()),
                ('objection', models.BigIntegerField(null=True)),
                ('details', models.TextField(default='')),
                ('reason_digest', models.CharField(default='', max_length=64)),
                ('rows_digest', models.TextField(default='')),
                ('previous_hash', models.CharField(max_length=64)),
                ('hash', models.CharField(max_length=64)),
                ('request_key', models.CharField(max_length=64, null=True)),
                ('request_digest', models.CharField(default='', max_length=64)),
                ('corpus', models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.DO_NOTHING, related_name='+', to='annotations.corpus')),
                ('user', models.ForeignKey(db_index=False, null=True, on_delete=django.db.models.deletion.DO_NOTHING, related_name='+', to=settings.AUTH_USER_MODEL)),
            ],
        ),
        migrations.CreateModel(
            name='Mailbox',
            fields=[
                ('user', models.OneToOneField(on_delete=django.db.models.deletion.DO_NOTHING, primary_key=True, related_name='+', serialize=False, to=settings.AUTH_USER_MODEL)),
                ('address', models.EmailField(max_length=254)),
                ('language', models.CharField(max_length=10)),
            ],
        ),
        migrations.CreateModel(
            name='Batch',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('entry', models.PositiveIntegerField(null=True)),
                ('files', models.JSONField(default=list)),
                ('options', models.JSONField(default=dict)),
                ('counts', models.JSONField(default=dict)),
                ('passport', models.JSONField(default=dict)),
                ('last_sentence', models.BigIntegerField(default=0)),
                ('heartbeat', models.DateTimeField(null=True)),
                ('corpus', models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.DO_NOTHING, related_name='+', to='annotations.corpus')),
            ],
            options={
                'abstract': False,
            },
        ),
        migrations.CreateModel(
            name='Remark',
            fields=[
                ('entry', models.OneToOneField(on_delete=django.db.models.deletion.DO_NOTHING, primary_key=True, related_name='remark', serialize=False, to='annotations.entry')),
                ('salt', models.CharField(max_length=32)),
                ('text', models.TextField()),
                ('redacted_by', models.PositiveIntegerField(null=True)),
            ],
        ),
        migrations.CreateModel(
            name='Job',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('kind', models.CharField(max_length=30)),
                ('corpus_slug', models.CharField(max_length=60)),
                ('options', models.JSONField(default=dict)),
                ('language', models.CharField(max_length=10)),
                ('status', models.CharField(default='running', max_length=20)),
                ('message', models.TextField(default='')),
                ('done', models.PositiveIntegerField(default=0)),
                ('total', models.PositiveIntegerField(default=0)),
                ('heartbeat', models.DateTimeField()),
                ('user', models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.DO_NOTHING, related_name='+', to=settings.AUTH_USER_MODEL)),
            ],
        ),
        migrations.CreateModel(
            name='Membership',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('roles', models.JSONField(default=list)),
                ('active', models.BooleanField(default=True)),
                ('corpus', models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.DO_NOTHING, related_name='memberships', to='annotations.corpus')),
                ('user', models.ForeignKey(on_delete=django.db.models.deletion.DO_NOTHING, related_name='memberships', to=settings.AUTH_USER_MODEL)),
            ],
        ),
        migrations.CreateModel(
            name='ModelVersion',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('entry', models.PositiveIntegerField(null=True)),
                ('name', models.CharField(max_length=100)),
                ('version', models.PositiveIntegerField()),
                ('kind', models.CharField(max_length=5)),
                ('rule_version', models.PositiveIntegerField()),
                ('corpus', models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.DO_NOTHING, related_name='+', to='annotations.corpus')),
                ('predictions_batch', models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.DO_NOTHING, related_name='+', to='annotations.batch')),
            ],
        ),
        migrations.CreateModel(
            name='EvaluationLock',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('entry', models.PositiveIntegerField(null=True)),
                ('threshold', models.FloatField()),
                ('rule_version', models.PositiveIntegerField()),
                ('result', models.JSONField()),
                ('corpus', models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.DO_NOTHING, related_name='+', to='annotations.corpus')),
                ('model', models.OneToOneField(on_delete=django.db.models.deletion.DO_NOTHING, related_name='lock', to='annotations.modelversion')),
            ],
            options={
                'abstract': False,
            },
        ),
        migrations.CreateModel(
            name='Notice',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('entry', models.PositiveIntegerField(null=True)),
                ('token_digest', models.CharField(max_length=64, unique=True)),
                ('expires', models.DateTimeField()),
                ('revoked', models.BooleanField(default=False)),
                ('contact', models.TextField(default='')),
                ('corpus', models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.DO_NOTHING, related_name='+', to='annotations.corpus')),
            ],
            options={
                'abstract': False,
            },
        ),
        migrations.CreateModel(
            name='Policy',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('entry', models.PositiveIntegerField(null=True)),
                ('version', models.PositiveIntegerField()),
                ('votes', models.JSONField()),
                ('min_coders', models.PositiveSmallIntegerField(default=2)),
                ('threshold', models.FloatField(default=0.5)),
                ('corpus', models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.DO_NOTHING, related_name='+', to='annotations.corpus')),
                ('model', models.ForeignKey(db_index=False, null=True, on_delete=django.db.models.deletion.DO_NOTHING, related_name='+', to='annotations.modelversion')),
            ],
        ),
        migrations.AddField(
            model_name='corpus',
            name='policy',
            field=models.ForeignKey(db_index=False, null=True, on_delete=django.db.models.deletion.DO_NOTHING, related_name='+', to='annotations.policy'),
        ),
        migrations.CreateModel(
            name='Profile',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('digest', models.CharField(max_length=64)),
                ('packed', models.TextField()),
                ('count', models.IntegerField(default=0)),
                ('corpus', models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.DO_NOTHING, related_name='+', to='annotations.corpus')),
            ],
        ),
        migrations.CreateModel(
            name='Rule',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('entry', models.PositiveIntegerField(null=True)),
                ('version', models.PositiveIntegerField()),
                ('content', models.JSONField()),
                ('corpus', models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.DO_NOTHING, related_name='+', to='annotations.corpus')),
            ],
        ),
        migrations.AddField(
            model_name='corpus',
            name='rule',
            field=models.ForeignKey(db_index=False, null=True, on_delete=django.db.models.deletion.DO_NOTHING, related_name='+', to='annotations.rule'),
        ),
        migrations.CreateModel(
            name='SearchShelf',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('first_sentence', models.BigIntegerField()),
                ('number', models.PositiveSmallIntegerField()),
                ('bits', models.BinaryField()),
                ('batch', models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.DO_NOTHING, related_name='+', to='annotations.batch')),
                ('corpus', models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.DO_NOTHING, related_name='+', to='annotations.corpus')),
            ],
        ),
        migrations.CreateModel(
            name='Sentence',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('entry', models.PositiveIntegerField(null=True)),
                ('record_id', models.TextField()),
                ('document', models.TextField(default='')),
                ('split', models.CharField(default='', max_length=10)),
                ('attributes', models.TextField(default='{}')),
                ('coded', models.TextField(default='[]')),
                ('folded', models.TextField()),
                ('text', models.TextField()),
                ('batch', models.ForeignKey(db_index=False, null=True, on_delete=django.db.models.deletion.DO_NOTHING, related_name='+', to='annotations.batch')),
                ('corpus', models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.DO_NOTHING, related_name='+', to='annotations.corpus')),
                ('profile', models.ForeignKey(on_delete=django.db.models.deletion.DO_NOTHING, related_name='+', to='annotations.profile')),
            ],
        ),
        migrations.CreateModel(
            name='Review',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('entry', models.PositiveIntegerField(null=True)),
                ('confirmed', models.BooleanField()),
                ('rule_version', models.PositiveIntegerField()),
                ('policy_version', models.PositiveIntegerField()),
                ('score', models.FloatField(null=True)),
                ('corpus', models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.DO_NOTHING, related_name='+', to='annotations.corpus')),
                ('reviewer', models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.DO_NOTHING, related_name='+', to=settings.AUTH_USER_MODEL)),
                ('sentence', models.ForeignKey(on_delete=django.db.models.deletion.DO_NOTHING, related_name='reviews', to='annotations.sentence')),
            ],
            options={
                'abstract': False,
            },
        ),
        migrations.CreateModel(
            name='Reference',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('entry', models.PositiveIntegerField(null=True)),
                ('label', models.TextField()),
                ('rule_version', models.PositiveIntegerField()),
                ('path', models.CharField(max_length=20)),
                ('batch', models.ForeignKey(db_index=False, null=True, on_delete=django.db.models.deletion.DO_NOTHING, related_name='+', to='annotations.batch')),
                ('corpus', models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.DO_NOTHING, related_name='+', to='annotations.corpus')),
                ('sentence', models.ForeignKey(on_delete=django.db.models.deletion.DO_NOTHING, related_name='references', to='annotations.sentence')),
            ],
        ),
        migrations.CreateModel(
            name='Prediction',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('entry', models.PositiveIntegerField(null=True)),
                ('score', models.FloatField(null=True)),
                ('name', models.TextField(default='')),
                ('batch', models.ForeignKey(db_index=False, null=True, on_delete=django.db.models.deletion.DO_NOTHING, related_name='+', to='annotations.batch')),
                ('corpus', models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.DO_NOTHING, related_name='+', to='annotations.corpus')),
                ('sentence', models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.DO_NOTHING, related_name='predictions', to='annotations.sentence')),
            ],
        ),
        migrations.CreateModel(
            name='Objection',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('entry', models.PositiveIntegerField(null=True)),
                ('label', models.TextField()),
                ('rule_version', models.PositiveIntegerField()),
                ('filed_at', models.DateTimeField()),
                ('status', models.CharField(default='open', max_length=20)),
                ('status_since', models.DateTimeField()),
                ('overtaken', models.BooleanField(default=False)),
                ('rule_gap', models.BooleanField(default=False)),
                ('appealed_by', models.ForeignKey(db_index=False, null=True, on_delete=django.db.models.deletion.DO_NOTHING, related_name='+', to=settings.AUTH_USER_MODEL)),
                ('corpus', models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.DO_NOTHING, related_name='+', to='annotations.corpus')),
                ('decided_by', models.ForeignKey(db_index=False, null=True, on_delete=django.db.models.deletion.DO_NOTHING, related_name='+', to=settings.AUTH_USER_MODEL)),
                ('filed_by', models.ForeignKey(db_index=False, null=True, on_delete=django.db.models.deletion.DO_NOTHING, related_name='+', to=settings.AUTH_USER_MODEL)),
                ('notice', models.ForeignKey(db_index=False, null=True, on_delete=django.db.models.deletion.DO_NOTHING, related_name='+', to='annotations.notice')),
                ('sentence', models.ForeignKey(on_delete=django.db.models.deletion.DO_NOTHING, related_name='objections', to='annotations.sentence')),
            ],
        ),
        migrations.AddField(
            model_name='notice',
            name='sentence',
            field=models.ForeignKey(on_delete=django.db.models.deletion.DO_NOTHING, related_name='notices', to='annotations.sentence'),
        ),
        migrations.CreateModel(
            name='Move',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('entry', models.PositiveIntegerField(null=True)),
                ('coded_before', models.TextField()),
                ('coded_after', models.TextField()),
                ('batch', models.ForeignKey(db_index=False, null=True, on_delete=django.db.models.deletion.DO_NOTHING, related_name='+', to='annotations.batch')),
                ('corpus', models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.DO_NOTHING, related_name='+', to='annotations.corpus')),
                ('after', models.ForeignKey(db_constraint=False, db_index=False, on_delete=django.db.models.deletion.DO_NOTHING, related_name='+', to='annotations.profile')),
                ('before', models.ForeignKey(db_constraint=False, db_index=False, on_delete=django.db.models.deletion.DO_NOTHING, related_name='+', to='annotations.profile')),
                ('sentence', models.ForeignKey(on_delete=django.db.models.deletion.DO_NOTHING, related_name='moves', to='annotations.sentence')),
            ],
        ),
        migrations.CreateModel(
            name='CoderLabel',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('entry', models.PositiveIntegerField(null=True)),
                ('coder', models.TextField()),
                ('label', models.TextField()),
                ('rule_version', models.PositiveIntegerField()),
                ('batch', models.ForeignKey(db_index=False, null=True, on_delete=django.db.models.deletion.DO_NOTHING, related_name='+', to='annotations.batch')),
                ('corpus', models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.DO_NOTHING, related_name='+', to='annotations.corpus')),
                ('sentence', models.ForeignKey(on_delete=django.db.models.deletion.DO_NOTHING, related_name='coder_labels', to='annotations.sentence')),
            ],
            options={
                'abstract': False,
            },
        ),
        migrations.CreateModel(
            name='Claim',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('queue', models.CharField(max_length=30)),
                ('skipped', models.BooleanField(default=False)),
                ('expires', models.DateTimeField()),
                ('user', models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.DO_NOTHING, related_name='+', to=settings.AUTH_USER_MODEL)),
                ('corpus', models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.DO_NOTHING, related_name='+', to='annotations.corpus')),
                ('sentence', models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.DO_NOTHING, related_name='claims', to='annotations.sentence')),
            ],
        ),
        migrations.CreateModel(
            name='SpotCheck',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('entry', models.PositiveIntegerField(null=True)),
                ('number', models.PositiveIntegerField()),
                ('frame_entry', models.PositiveIntegerField()),
                ('split', models.CharField(max_length=10)),
                ('without_test', models.BooleanField()),
                ('stratified_by', models.TextField()),
                ('allocation', models.CharField(max_length=12)),
                ('seed', models.BigIntegerField()),
                ('coders', models.PositiveSmallIntegerField()),
                ('strata', models.JSONField()),
                ('frame_digest', models.CharField(max_length=64)),
                ('corpus', models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.DO_NOTHING, related_name='+', to='annotations.corpus')),
            ],
        ),
        migrations.CreateModel(
            name='SpotClosing',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('entry', models.PositiveIntegerField(null=True)),
                ('corpus', models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.DO_NOTHING, related_name='+', to='annotations.corpus')),
                ('spot_check', models.OneToOneField(on_delete=django.db.models.deletion.DO_NOTHING, related_name='closing', to='annotations.spotcheck')),
            ],
            options={
                'abstract': False,
            },
        ),
        migrations.CreateModel(
            name='SpotItem',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('entry', models.PositiveIntegerField(null=True)),
                ('stratum', models.PositiveSmallIntegerField()),
                ('corpus', models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.DO_NOTHING, related_name='+', to='annotations.corpus')),
                ('sentence', models.ForeignKey(on_delete=django.db.models.deletion.DO_NOTHING, related_name='spot_items', to='annotations.sentence')),
                ('spot_check', models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.DO_NOTHING, related_name='items', to='annotations.spotcheck')),
            ],
        ),
        migrations.CreateModel(
            name='SpotLabel',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('entry', models.PositiveIntegerField(null=True)),
                ('coder', models.TextField()),
                ('label', models.TextField()),
                ('rule_version', models.PositiveIntegerField()),
                ('reconciles', models.BooleanField(default=False)),
                ('corpus', models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.DO_NOTHING, related_name='+', to='annotations.corpus')),
                ('item', models.ForeignKey(on_delete=django.db.models.deletion.DO_NOTHING, related_name='labels', to='annotations.spotitem')),
            ],
            options={
                'abstract': False,
            },
        ),
        migrations.CreateModel(
            name='Token',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('name', models.CharField(max_length=100)),
                ('digest', models.CharField(max_length=64, unique=True)),
                ('created', models.DateTimeField(auto_now_add=True)),
                ('revoked', models.BooleanField(default=False)),
                ('user', models.ForeignKey(on_delete=django.db.models.deletion.DO_NOTHING, related_name='tokens', to=settings.AUTH_USER_MODEL)),
            ],
        ),
        migrations.AddIndex(
            model_name='entry',
            index=models.Index(fields=['corpus', 'record_id', 'number'], name='entries_by_sentence'),
        ),
        migrations.AddIndex(
            model_name='entry',
            index=models.Index(fields=['corpus', 'action', 'number'], name='entries_by_action'),
        ),
        migrations.AddConstraint(
            model_name='entry',
            constraint=models.UniqueConstraint(fields=('corpus', 'number'), name='trail_never_forks'),
        ),
        migrations.AddConstraint(
            model_name='entry',
            constraint=models.UniqueConstraint(fields=('corpus', 'request_key'), name='request_acts_once'),
        ),
        migrations.AddConstraint(
            model_name='membership',
            constraint=models.UniqueConstraint(fields=('corpus', 'user'), name='one_membership'),
        ),
        migrations.AddConstraint(
            model_name='modelversion',
            constraint=models.UniqueConstraint(fields=('corpus', 'name', 'version'), name='unique_model_version'),
        ),
        migrations.AddConstraint(
            model_name='policy',
            constraint=models.UniqueConstraint(fields=('corpus', 'version'), name='unique_policy_version'),
        ),
        migrations.AddConstraint(
            model_name='policy',
            constraint=models.CheckConstraint(condition=models.Q(('min_coders__gte', 1), ('threshold__gte', 0), ('threshold__lte', 1)), name='sound_policy'),
        ),
        migrations.AddConstraint(
            model_name='profile',
            constraint=models.UniqueConstraint(fields=('corpus', 'digest'), name='one_profile_per_state'),
        ),
        migrations.AddConstraint(
            model_name='rule',
            constraint=models.UniqueConstraint(fields=('corpus', 'version'), name='unique_rule_version'),
        ),
        migrations.AddIndex(
            model_name='searchshelf',
            index=models.Index(fields=['corpus', 'number', 'first_sentence'], name='shelves_by_number'),
        ),
        migrations.AddIndex(
            model_name='sentence',
            index=models.Index(fields=['corpus', 'id', 'profile'], name='sentences_in_order'),
        ),
        migrations.AddConstraint(
            model_name='sentence',
            constraint=models.UniqueConstraint(fields=('corpus', 'record_id'), name='unique_record_id'),
        ),
        migrations.AddIndex(
            model_name='reference',
            index=models.Index(condition=models.Q(('entry__isnull', False)), fields=['corpus', 'entry'], name='references_set_here'),
        ),
        migrations.AddConstraint(
            model_name='prediction',
            constraint=models.UniqueConstraint(fields=('sentence', 'batch'), name='one_prediction'),
        ),
        migrations.AddIndex(
            model_name='objection',
            index=models.Index(fields=['corpus', 'status', 'status_since', 'filed_by', 'decided_by', 'appealed_by'], name='objections_by_status'),
        ),
        migrations.AddIndex(
            model_name='move',
            index=models.Index(fields=['corpus', 'entry'], name='moves_by_entry'),
        ),
        migrations.AddIndex(
            model_name='claim',
            index=models.Index(fields=['corpus', 'queue', 'user'], name='claims_by_queue'),
        ),
        migrations.AddConstraint(
            model_name='claim',
            constraint=models.UniqueConstraint(fields=('sentence', 'queue', 'user'), name='one_claim'),
        ),
        migrations.AddConstraint(
            model_name='spotcheck',
            constraint=models.UniqueConstraint(fields=('corpus', 'number'), name='unique_spot_check'),
        ),
        migrations.AddConstraint(
            model_name='spotitem',
            constraint=models.UniqueConstraint(fields=('spot_check', 'sentence'), name='drawn_once'),
        ),
    ]
