"""The tables that the earlier migrations end with, for a new database. One that has begun those finishes them."""

import uuid
from importlib import import_module

from django.conf import settings
from django.db import migrations, models
from django.utils import timezone

from annotations.models.sentence import TextStart

EARLIER = [
    "0001_initial",
    "0002_accounts",
    "0003_notice_issuers",
    "0004_withdrawn_reviews",
    "0005_redefined_labels",
    "0006_search_index",
    "0007_summaries",
    "0008_questions",
    "0009_archived",
    "0010_erasures",
    "0011_rounds",
    "0012_withdrawals",
    "0013_caseload",
    "0014_rationales",
    "0015_webhooks",
    "0016_token_limits",
    "0017_single_sign_on",
    "0018_samples_of_all",
    "0019_rankings",
    "0020_fingerprints",
    "0021_outlines",
    "0022_search_backlog",
]
SEARCH = [
    ("0006_search_index", "create_index"),
    ("0013_caseload", "create_record_index"),
    ("0022_search_backlog", "create_backlog"),
]


def key():
    return models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")


def link(to, related_name="+", db_index=False, **options):
    return models.ForeignKey(to, models.DO_NOTHING, related_name=related_name, db_index=db_index, **options)


def create_search_indexes(apps, schema_editor):
    for migration, step in SEARCH:
        getattr(import_module(f"annotations.migrations.{migration}"), step)(apps, schema_editor)


class Migration(migrations.Migration):
    initial = True
    replaces = [("annotations", name) for name in EARLIER]
    dependencies = [
        ("auth", "0012_alter_user_first_name_max_length"),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.CreateModel(
            "Corpus",
            [
                ("id", key()),
                ("slug", models.SlugField(db_index=False, max_length=60, unique=True)),
                ("title", models.CharField(max_length=200)),
                ("uid", models.UUIDField(default=uuid.uuid4)),
                ("head", models.PositiveIntegerField(default=0)),
                (
                    "head_hash",
                    models.CharField(
                        default="0000000000000000000000000000000000000000000000000000000000000000",
                        max_length=64,
                    ),
                ),
                ("last_sentence", models.BigIntegerField(default=0)),
                ("coders_per_sentence", models.PositiveSmallIntegerField(default=2)),
                ("codes_referenced", models.BooleanField(default=False)),
                ("neighbours", models.PositiveSmallIntegerField(default=0)),
                ("allows_self_decision", models.BooleanField(default=False)),
                ("archived", models.BooleanField(default=False)),
                ("has_rounds", models.BooleanField(default=False)),
                ("decision_days", models.PositiveSmallIntegerField(default=0)),
                ("received_names", models.JSONField(default=dict)),
                ("withdrawals", models.JSONField(default=list)),
            ],
        ),
        migrations.CreateModel(
            "Job",
            [
                ("id", key()),
                ("user", link(settings.AUTH_USER_MODEL)),
                ("kind", models.CharField(max_length=30)),
                ("corpus_slug", models.CharField(max_length=60)),
                ("options", models.JSONField(default=dict)),
                ("language", models.CharField(max_length=10)),
                ("status", models.CharField(default="running", max_length=20)),
                ("message", models.TextField(default="")),
                ("done", models.PositiveIntegerField(default=0)),
                ("total", models.PositiveIntegerField(default=0)),
                ("heartbeat", models.DateTimeField()),
            ],
        ),
        migrations.CreateModel(
            "Mailbox",
            [
                (
                    "user",
                    models.OneToOneField(
                        on_delete=models.DO_NOTHING,
                        primary_key=True,
                        related_name="+",
                        serialize=False,
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                ("address", models.EmailField(max_length=254)),
                ("language", models.CharField(max_length=10)),
            ],
        ),
        migrations.CreateModel(
            "Batch",
            [
                ("id", key()),
                ("corpus", link("annotations.corpus")),
                ("entry", models.PositiveIntegerField(null=True)),
                ("files", models.JSONField(default=list)),
                ("options", models.JSONField(default=dict)),
                ("counts", models.JSONField(default=dict)),
                ("passport", models.JSONField(default=dict)),
                ("last_sentence", models.BigIntegerField(default=0)),
                ("heartbeat", models.DateTimeField(null=True)),
            ],
        ),
        migrations.CreateModel(
            "Entry",
            [
                ("id", key()),
                ("corpus", link("annotations.corpus")),
                ("number", models.PositiveIntegerField()),
                ("time", models.DateTimeField()),
                ("actor", models.TextField()),
                ("action", models.CharField(max_length=40)),
                ("record_id", models.TextField(default="")),
                ("old_value", models.TextField(default="")),
                ("new_value", models.TextField(default="")),
                ("rule_version", models.PositiveIntegerField()),
                ("policy_version", models.PositiveIntegerField()),
                ("objection", models.BigIntegerField(null=True)),
                ("details", models.TextField(default="")),
                ("reason_digest", models.CharField(default="", max_length=64)),
                ("rows_digest", models.TextField(default="")),
                ("previous_hash", models.CharField(max_length=64)),
                ("hash", models.CharField(max_length=64)),
                ("user", link(settings.AUTH_USER_MODEL, null=True)),
                ("request_key", models.CharField(max_length=64, null=True)),
                ("request_digest", models.CharField(default="", max_length=64)),
            ],
            {
                "constraints": [
                    models.UniqueConstraint(fields=("corpus", "number"), name="trail_never_forks"),
                    models.UniqueConstraint(fields=("corpus", "request_key"), name="request_acts_once"),
                ],
                "indexes": [
                    models.Index(fields=["corpus", "record_id", "number"], name="entries_by_sentence"),
                    models.Index(fields=["corpus", "action", "number"], name="entries_by_action"),
                ],
            },
        ),
        migrations.CreateModel(
            "Membership",
            [
                ("id", key()),
                ("corpus", link("annotations.corpus", related_name="memberships")),
                ("user", link(settings.AUTH_USER_MODEL, related_name="memberships", db_index=True)),
                ("roles", models.JSONField(default=list)),
                ("active", models.BooleanField(default=True)),
            ],
            {"constraints": [models.UniqueConstraint(fields=("corpus", "user"), name="one_membership")]},
        ),
        migrations.CreateModel(
            "Outline",
            [
                ("id", key()),
                ("corpus", link("annotations.corpus")),
                ("question", models.PositiveSmallIntegerField(default=0)),
                ("terms", models.CharField(max_length=64)),
                ("digest", models.CharField(max_length=64)),
                ("packed", models.TextField()),
                ("count", models.IntegerField(default=0)),
            ],
            {
                "constraints": [models.UniqueConstraint(fields=("corpus", "digest"), name="one_outline")],
                "indexes": [models.Index(fields=["corpus", "question"], name="outlines_of_a_question")],
            },
        ),
        migrations.CreateModel(
            "Ranking",
            [
                ("id", key()),
                ("corpus", link("annotations.corpus")),
                ("question", models.PositiveSmallIntegerField(default=0)),
                ("as_of", models.PositiveIntegerField()),
                ("size", models.PositiveIntegerField()),
                ("status", models.CharField(default="writing", max_length=10)),
                ("time", models.DateTimeField(auto_now_add=True)),
            ],
        ),
        migrations.CreateModel(
            "Round",
            [
                ("id", key()),
                ("corpus", link("annotations.corpus")),
                ("entry", models.PositiveIntegerField(null=True)),
                ("number", models.PositiveIntegerField()),
                ("name", models.CharField(max_length=100)),
                ("coders", models.JSONField()),
                ("frame", models.PositiveIntegerField()),
                ("size", models.PositiveIntegerField()),
                ("overlapping", models.PositiveIntegerField()),
                ("coders_in_overlap", models.PositiveSmallIntegerField()),
                ("gold", models.PositiveIntegerField()),
                ("seed", models.BigIntegerField()),
                ("due", models.DateField(null=True)),
                ("is_training", models.BooleanField()),
                ("pass_mark", models.PositiveSmallIntegerField(null=True)),
                ("gate", models.PositiveIntegerField(null=True)),
                ("closed", models.BooleanField(default=False)),
            ],
            {"constraints": [models.UniqueConstraint(fields=("corpus", "number"), name="unique_round")]},
        ),
        migrations.CreateModel(
            "Rule",
            [
                ("id", key()),
                ("corpus", link("annotations.corpus")),
                ("entry", models.PositiveIntegerField(null=True)),
                ("version", models.PositiveIntegerField()),
                ("content", models.JSONField()),
            ],
            {
                "constraints": [
                    models.UniqueConstraint(fields=("corpus", "version"), name="unique_rule_version")
                ]
            },
        ),
        migrations.CreateModel(
            "SavedReason",
            [
                ("id", key()),
                ("corpus", link("annotations.corpus", db_index=True)),
                ("entry", models.PositiveIntegerField()),
            ],
        ),
        migrations.CreateModel(
            "SpotCheck",
            [
                ("id", key()),
                ("corpus", link("annotations.corpus")),
                ("entry", models.PositiveIntegerField(null=True)),
                ("number", models.PositiveIntegerField()),
                ("frame_entry", models.PositiveIntegerField()),
                ("question", models.PositiveSmallIntegerField(default=0)),
                ("from_all", models.BooleanField(default=False)),
                ("split", models.CharField(max_length=10)),
                ("without_test", models.BooleanField()),
                ("stratified_by", models.TextField()),
                ("allocation", models.CharField(max_length=12)),
                ("seed", models.BigIntegerField()),
                ("coders", models.PositiveSmallIntegerField()),
                ("strata", models.JSONField()),
                ("frame_digest", models.CharField(max_length=64)),
            ],
            {"constraints": [models.UniqueConstraint(fields=("corpus", "number"), name="unique_spot_check")]},
        ),
        migrations.CreateModel(
            "Token",
            [
                ("id", key()),
                ("user", link(settings.AUTH_USER_MODEL, related_name="tokens", db_index=True)),
                ("name", models.CharField(max_length=100)),
                ("digest", models.CharField(max_length=64, unique=True)),
                ("created", models.DateTimeField(auto_now_add=True)),
                ("revoked", models.BooleanField(default=False)),
                ("corpus", link("annotations.corpus", db_constraint=False, null=True)),
                ("read_only", models.BooleanField(default=False)),
                ("expires", models.DateTimeField(null=True)),
            ],
        ),
        migrations.CreateModel(
            "Webhook",
            [
                ("id", key()),
                ("tries", models.PositiveSmallIntegerField(default=0)),
                ("due", models.DateTimeField(default=timezone.now)),
                ("corpus", link("annotations.corpus")),
                ("number", models.PositiveIntegerField()),
                ("url", models.TextField()),
                ("secret", models.TextField()),
                ("entry", models.PositiveIntegerField()),
                ("sent", models.PositiveIntegerField(default=0)),
                ("delivered_at", models.DateTimeField(null=True)),
                ("failed_at", models.DateTimeField(null=True)),
                ("failure", models.CharField(default="", max_length=20)),
            ],
        ),
        migrations.CreateModel(
            "ModelVersion",
            [
                ("id", key()),
                ("corpus", link("annotations.corpus")),
                ("entry", models.PositiveIntegerField(null=True)),
                ("name", models.CharField(max_length=100)),
                ("version", models.PositiveIntegerField()),
                ("question", models.PositiveSmallIntegerField(default=0)),
                ("kind", models.CharField(max_length=5)),
                ("kind_beside", models.CharField(default="", max_length=5)),
                ("rule_version", models.PositiveIntegerField()),
                ("predictions_batch", link("annotations.batch")),
            ],
            {
                "constraints": [
                    models.UniqueConstraint(fields=("corpus", "name", "version"), name="unique_model_version")
                ]
            },
        ),
        migrations.CreateModel(
            "Sentence",
            [
                ("id", key()),
                ("corpus", link("annotations.corpus")),
                ("entry", models.PositiveIntegerField(null=True)),
                ("batch", link("annotations.batch", null=True)),
                ("record_id", models.TextField()),
                ("document", models.TextField(default="")),
                ("split", models.CharField(default="", max_length=10)),
                ("attributes", models.TextField(default="{}")),
                ("folded", models.TextField()),
                ("context", models.TextField(default="")),
                ("text", models.TextField()),
                ("fingerprint", models.IntegerField(null=True)),
            ],
            {
                "constraints": [
                    models.UniqueConstraint(fields=("corpus", "record_id", "batch"), name="unique_record_id")
                ],
                "indexes": [
                    models.Index(fields=["corpus", "id"], name="sentences_in_order"),
                    models.Index(fields=["document", "corpus", "id"], name="sentences_of_a_document"),
                    models.Index(
                        models.F("corpus"), TextStart("folded"), models.F("id"), name="sentences_by_text"
                    ),
                    models.Index(fields=["corpus", "fingerprint"], name="sentences_by_fingerprint"),
                ],
            },
        ),
        migrations.CreateModel(
            "Account",
            [
                (
                    "user",
                    models.OneToOneField(
                        on_delete=models.DO_NOTHING,
                        primary_key=True,
                        related_name="account",
                        serialize=False,
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                ("folded_name", models.TextField(null=True, unique=True)),
                ("made_by", models.TextField(default="")),
                ("password_from", link("annotations.entry", null=True)),
                ("giver_in_doubt", models.BooleanField(default=False)),
                ("issuer", models.TextField(default="")),
                ("subject", models.TextField(default="")),
                ("known_as", models.TextField(default="")),
            ],
            {
                "constraints": [
                    models.UniqueConstraint(
                        condition=models.Q(("issuer", ""), _negated=True),
                        fields=("issuer", "subject"),
                        name="one_account_per_identity",
                    )
                ]
            },
        ),
        migrations.CreateModel(
            "PasswordLink",
            [
                (
                    "user",
                    models.OneToOneField(
                        on_delete=models.DO_NOTHING,
                        primary_key=True,
                        related_name="+",
                        serialize=False,
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                ("entry", link("annotations.entry", null=True)),
                ("salt", models.CharField(max_length=32)),
            ],
        ),
        migrations.CreateModel(
            "Remark",
            [
                (
                    "entry",
                    models.OneToOneField(
                        on_delete=models.DO_NOTHING,
                        primary_key=True,
                        related_name="remark",
                        serialize=False,
                        to="annotations.entry",
                    ),
                ),
                ("salt", models.CharField(max_length=32)),
                ("text", models.TextField()),
                ("redacted_by", models.PositiveIntegerField(null=True)),
            ],
        ),
        migrations.CreateModel(
            "StateGroup",
            [
                ("id", key()),
                ("corpus", link("annotations.corpus")),
                ("question", models.PositiveSmallIntegerField(default=0)),
                ("digest", models.CharField(max_length=64)),
                ("packed", models.TextField()),
                ("count", models.IntegerField(default=0)),
                ("batch", link("annotations.batch", db_constraint=False)),
                ("outline", link("annotations.outline", db_constraint=False)),
                ("chosen", models.TextField(default="")),
                ("majority", models.TextField(default="")),
            ],
            {
                "constraints": [
                    models.UniqueConstraint(fields=("corpus", "digest"), name="one_profile_per_state")
                ],
                "indexes": [models.Index(fields=["corpus", "question"], name="groups_of_a_question")],
            },
        ),
        migrations.CreateModel(
            "SpotClosing",
            [
                ("id", key()),
                ("corpus", link("annotations.corpus")),
                ("entry", models.PositiveIntegerField(null=True)),
                (
                    "spot_check",
                    models.OneToOneField(
                        on_delete=models.DO_NOTHING, related_name="closing", to="annotations.spotcheck"
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            "EvaluationLock",
            [
                ("id", key()),
                ("corpus", link("annotations.corpus")),
                ("entry", models.PositiveIntegerField(null=True)),
                (
                    "model",
                    models.OneToOneField(
                        on_delete=models.DO_NOTHING, related_name="lock", to="annotations.modelversion"
                    ),
                ),
                ("threshold", models.FloatField()),
                ("rule_version", models.PositiveIntegerField()),
                ("result", models.JSONField()),
            ],
        ),
        migrations.CreateModel(
            "Policy",
            [
                ("id", key()),
                ("corpus", link("annotations.corpus")),
                ("entry", models.PositiveIntegerField(null=True)),
                ("version", models.PositiveIntegerField()),
                ("question", models.PositiveSmallIntegerField(default=0)),
                ("model", link("annotations.modelversion", null=True)),
                ("votes", models.JSONField()),
                ("min_coders", models.PositiveSmallIntegerField(default=2)),
                ("threshold", models.FloatField(default=0.5)),
            ],
            {
                "constraints": [
                    models.UniqueConstraint(fields=("corpus", "version"), name="unique_policy_version"),
                    models.CheckConstraint(
                        condition=models.Q(
                            ("min_coders__gte", 1), ("threshold__gte", 0), ("threshold__lte", 1)
                        ),
                        name="sound_policy",
                    ),
                ]
            },
        ),
        migrations.CreateModel(
            "Assignment",
            [
                ("id", key()),
                ("corpus", link("annotations.corpus")),
                ("entry", models.PositiveIntegerField(null=True)),
                ("round", link("annotations.round", related_name="assignments")),
                ("sentence", link("annotations.sentence", related_name="assignments", db_index=True)),
                ("coder", models.TextField()),
                ("kind", models.CharField(max_length=10)),
                ("status", models.CharField(db_default="waiting", max_length=10)),
            ],
            {
                "indexes": [
                    models.Index(fields=["round", "coder", "status", "id"], name="assignments_in_order")
                ]
            },
        ),
        migrations.CreateModel(
            "CoderLabel",
            [
                ("id", key()),
                ("corpus", link("annotations.corpus")),
                ("entry", models.PositiveIntegerField(null=True)),
                ("batch", link("annotations.batch", null=True)),
                ("sentence", link("annotations.sentence", related_name="coder_labels", db_index=True)),
                ("question", models.PositiveSmallIntegerField(default=0)),
                ("coder", models.TextField()),
                ("label", models.TextField()),
                ("rule_version", models.PositiveIntegerField()),
            ],
            {"indexes": [models.Index(fields=["corpus", "coder", "sentence"], name="labels_by_coder")]},
        ),
        migrations.CreateModel(
            "Doubt",
            [
                ("id", key()),
                ("ranking", link("annotations.ranking")),
                ("rank", models.PositiveIntegerField()),
                ("sentence", link("annotations.sentence", db_index=True)),
                ("suggested", models.TextField()),
                ("reasons", models.TextField()),
                ("twin", link("annotations.sentence", null=True, db_index=True)),
            ],
            {
                "indexes": [
                    models.Index(fields=["ranking", "rank", "sentence", "twin"], name="doubts_in_order")
                ]
            },
        ),
        migrations.CreateModel(
            "Erasure",
            [
                ("id", key()),
                ("corpus", link("annotations.corpus")),
                ("entry", models.PositiveIntegerField(null=True)),
                (
                    "sentence",
                    models.OneToOneField(
                        on_delete=models.DO_NOTHING, related_name="erasure", to="annotations.sentence"
                    ),
                ),
                ("keeps_labels", models.BooleanField()),
                ("text_digest", models.CharField(max_length=64)),
            ],
        ),
        migrations.CreateModel(
            "Notice",
            [
                ("id", key()),
                ("corpus", link("annotations.corpus")),
                ("entry", models.PositiveIntegerField(null=True)),
                ("sentence", link("annotations.sentence", related_name="notices", db_index=True)),
                ("question", models.PositiveSmallIntegerField(default=0)),
                ("token_digest", models.CharField(max_length=64, unique=True)),
                ("expires", models.DateTimeField()),
                ("revoked", models.BooleanField(default=False)),
                ("contact", models.TextField(default="")),
                ("issuers", models.ManyToManyField(related_name="+", to=settings.AUTH_USER_MODEL)),
            ],
        ),
        migrations.CreateModel(
            "Prediction",
            [
                ("id", key()),
                ("corpus", link("annotations.corpus")),
                ("entry", models.PositiveIntegerField(null=True)),
                ("batch", link("annotations.batch", null=True)),
                ("sentence", link("annotations.sentence", related_name="predictions")),
                ("score", models.FloatField(null=True)),
                ("name", models.TextField(default="")),
                ("confidence", models.FloatField(null=True)),
                ("rationale", models.TextField(default="")),
            ],
            {
                "constraints": [models.UniqueConstraint(fields=("sentence", "batch"), name="one_prediction")],
                "indexes": [
                    models.Index(
                        condition=models.Q(("score__isnull", False)),
                        fields=["corpus", "-score", "sentence", "batch"],
                        name="predictions_by_score",
                    ),
                    models.Index(
                        condition=models.Q(("confidence__isnull", False)),
                        fields=["corpus", "confidence", "sentence", "batch"],
                        name="predictions_by_confidence",
                    ),
                ],
            },
        ),
        migrations.CreateModel(
            "Reference",
            [
                ("id", key()),
                ("corpus", link("annotations.corpus")),
                ("entry", models.PositiveIntegerField(null=True)),
                ("batch", link("annotations.batch", null=True)),
                ("sentence", link("annotations.sentence", related_name="references", db_index=True)),
                ("question", models.PositiveSmallIntegerField(default=0)),
                ("label", models.TextField()),
                ("rule_version", models.PositiveIntegerField()),
                ("path", models.CharField(max_length=20)),
            ],
            {
                "indexes": [
                    models.Index(
                        condition=models.Q(("entry__isnull", False)),
                        fields=["corpus", "entry"],
                        name="references_set_here",
                    )
                ]
            },
        ),
        migrations.CreateModel(
            "Reservation",
            [
                ("id", key()),
                ("corpus", link("annotations.corpus")),
                ("sentence", link("annotations.sentence", related_name="reservations")),
                ("user", link(settings.AUTH_USER_MODEL)),
                ("queue", models.CharField(max_length=30)),
                ("skipped", models.BooleanField(default=False)),
                ("expires", models.DateTimeField()),
            ],
            {
                "constraints": [
                    models.UniqueConstraint(fields=("sentence", "queue", "user"), name="one_reservation")
                ],
                "indexes": [models.Index(fields=["corpus", "queue", "user"], name="reservations_by_queue")],
            },
        ),
        migrations.CreateModel(
            "Review",
            [
                ("id", key()),
                ("corpus", link("annotations.corpus")),
                ("entry", models.PositiveIntegerField(null=True)),
                ("sentence", link("annotations.sentence", related_name="reviews", db_index=True)),
                ("question", models.PositiveSmallIntegerField(default=0)),
                ("reviewer", link(settings.AUTH_USER_MODEL)),
                ("confirmed", models.BooleanField()),
                ("rule_version", models.PositiveIntegerField()),
                ("policy_version", models.PositiveIntegerField()),
                ("score", models.FloatField(null=True)),
                ("model_name", models.TextField(default="")),
            ],
        ),
        migrations.CreateModel(
            "SpotItem",
            [
                ("id", key()),
                ("corpus", link("annotations.corpus")),
                ("entry", models.PositiveIntegerField(null=True)),
                ("spot_check", link("annotations.spotcheck", related_name="items")),
                ("sentence", link("annotations.sentence", related_name="spot_items", db_index=True)),
                ("stratum", models.PositiveSmallIntegerField()),
            ],
            {"constraints": [models.UniqueConstraint(fields=("spot_check", "sentence"), name="drawn_once")]},
        ),
        migrations.CreateModel(
            "Move",
            [
                ("id", key()),
                ("corpus", link("annotations.corpus")),
                ("entry", models.PositiveIntegerField(null=True)),
                ("batch", link("annotations.batch", null=True)),
                ("sentence", link("annotations.sentence", related_name="moves", db_index=True)),
                ("question", models.PositiveSmallIntegerField(default=0)),
                ("before", link("annotations.stategroup", db_constraint=False)),
                ("after", link("annotations.stategroup", db_constraint=False)),
                ("coded_before", models.TextField()),
                ("coded_after", models.TextField()),
            ],
            {"indexes": [models.Index(fields=["corpus", "entry"], name="moves_by_entry")]},
        ),
        migrations.CreateModel(
            "Summary",
            [
                ("id", key()),
                ("corpus", link("annotations.corpus")),
                ("question", models.PositiveSmallIntegerField(default=0)),
                ("sentence", link("annotations.sentence", related_name="summaries")),
                ("state_group", link("annotations.stategroup")),
                ("outline", link("annotations.outline", db_constraint=False)),
                ("coded", models.TextField()),
            ],
            {
                "constraints": [models.UniqueConstraint(fields=("sentence", "question"), name="one_summary")],
                "indexes": [
                    models.Index(
                        fields=["corpus", "question", "sentence", "outline", "state_group"],
                        name="summaries_in_order",
                    ),
                    models.Index(fields=["outline", "sentence"], name="summaries_by_outline"),
                    models.Index(fields=["state_group", "sentence"], name="summaries_by_group"),
                ],
            },
        ),
        migrations.CreateModel(
            "ScoredAnswer",
            [
                ("id", key()),
                ("corpus", link("annotations.corpus")),
                ("entry", models.PositiveIntegerField(null=True)),
                ("assignment", link("annotations.assignment", related_name="answers", db_index=True)),
                ("question", models.PositiveSmallIntegerField(default=0)),
                ("label", models.TextField()),
                ("rule_version", models.PositiveIntegerField()),
                ("reference", models.TextField()),
            ],
        ),
        migrations.CreateModel(
            "HolderMailbox",
            [
                ("id", key()),
                (
                    "notice",
                    models.OneToOneField(
                        on_delete=models.DO_NOTHING, related_name="+", to="annotations.notice"
                    ),
                ),
                ("address", models.EmailField(max_length=254)),
                ("language", models.CharField(max_length=10)),
            ],
        ),
        migrations.CreateModel(
            "Letter",
            [
                ("id", key()),
                ("tries", models.PositiveSmallIntegerField(default=0)),
                ("due", models.DateTimeField(default=timezone.now)),
                ("corpus", link("annotations.corpus")),
                ("user", link(settings.AUTH_USER_MODEL, null=True)),
                ("notice", link("annotations.notice", null=True)),
                ("subject", models.TextField()),
                ("body", models.TextField()),
            ],
        ),
        migrations.CreateModel(
            "Objection",
            [
                ("id", key()),
                ("corpus", link("annotations.corpus")),
                ("entry", models.PositiveIntegerField(null=True)),
                ("sentence", link("annotations.sentence", related_name="objections", db_index=True)),
                ("question", models.PositiveSmallIntegerField(default=0)),
                ("label", models.TextField()),
                ("rule_version", models.PositiveIntegerField()),
                ("filed_by", link(settings.AUTH_USER_MODEL, null=True)),
                ("notice", link("annotations.notice", null=True)),
                ("filed_at", models.DateTimeField()),
                ("status", models.CharField(default="open", max_length=20)),
                ("status_since", models.DateTimeField()),
                ("decided_by", link(settings.AUTH_USER_MODEL, null=True)),
                ("appealed_by", link(settings.AUTH_USER_MODEL, null=True)),
                ("assigned_to", link(settings.AUTH_USER_MODEL, null=True)),
                ("overtaken", models.BooleanField(default=False)),
                ("rule_gap", models.BooleanField(default=False)),
            ],
            {
                "indexes": [
                    models.Index(
                        fields=["corpus", "status", "status_since", "filed_by", "decided_by", "appealed_by"],
                        name="objections_by_status",
                    ),
                    models.Index(
                        condition=models.Q(("assigned_to__isnull", False)),
                        fields=["corpus", "assigned_to"],
                        name="objections_assigned",
                    ),
                ]
            },
        ),
        migrations.CreateModel(
            "SpotLabel",
            [
                ("id", key()),
                ("corpus", link("annotations.corpus")),
                ("entry", models.PositiveIntegerField(null=True)),
                ("item", link("annotations.spotitem", related_name="labels", db_index=True)),
                ("coder", models.TextField()),
                ("label", models.TextField()),
                ("rule_version", models.PositiveIntegerField()),
                ("reconciles", models.BooleanField(default=False)),
            ],
        ),
        migrations.CreateModel(
            "Unread",
            [
                ("id", key()),
                ("corpus", link("annotations.corpus")),
                ("user", link(settings.AUTH_USER_MODEL, db_index=True)),
                ("objection", link("annotations.objection")),
                ("entry", models.PositiveIntegerField()),
            ],
        ),
        migrations.AddField("corpus", "rule", link("annotations.rule", null=True)),
        migrations.AddField("corpus", "policy", link("annotations.policy", null=True)),
        migrations.RunPython(create_search_indexes),
    ]
