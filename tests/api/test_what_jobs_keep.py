import pandas as pd
from django.contrib.auth.models import User
from django.urls import reverse

from annotations.actions.audit.erasures import erase_text
from annotations.models import Job, Remark
from annotations.permissions import actor_in
from tests.builders.hand_over import exported

SECRET = "Zdravko Quixote lives at Vlaška 77."


def test_an_erased_text_leaves_what_an_import_was_told(db, connect):
    root = User.objects.create(username="root", is_superuser=True)
    rule = {"labels": [{"name": "yes", "examples": [SECRET]}, {"name": "no"}]}
    frame = pd.DataFrame({"record_id": ["a", "b"], "text": [SECRET, "Other."], "reference": ["yes", "no"]})
    connect("root").create_corpus("new", frame, rule=rule)
    erase_text(actor_in("new", root), record_ids=["a"], reason="Asked for.", remove_quotes=True)
    assert Job.objects.get().options["given"]["rule"]["labels"][0]["examples"] == ["[erased]."]


def test_the_reason_for_receiving_a_corpus_is_kept_only_where_it_can_be_redacted(desk, tmp_path):
    admin = desk.client("admin")
    with exported(desk, tmp_path).open("rb") as file:
        preview = admin.post(reverse("receive"), {"file": file}).url
    admin.post(preview, {"corpus": "copy", "text": SECRET})
    assert Remark.objects.filter(text=SECRET).count() == 1
    assert "Quixote" not in str(Job.objects.values().get())
