"""A load holds SQLite's write lock from start to end, and its page still knows that it is alive."""

import time
from datetime import timedelta

from django.urls import reverse
from django.utils import timezone

from annotations.actions.corpora import receiving
from annotations.actions.importing import jobs
from annotations.models import Job
from tests.builders.hand_over import exported
from tests.importing.uploads import jobs_run_in_this_process  # noqa: F401


def test_a_load_that_began_hours_ago_is_neither_interrupted_nor_cleared_away(desk, tmp_path, monkeypatch):
    client, pages, verify = desk.client("admin"), [], receiving.faults_in

    def verify_slowly(corpus):
        Job.objects.update(heartbeat=timezone.now() - jobs.ABANDONED_AFTER - timedelta(minutes=1))
        job = Job.objects.get()
        for _try in range(2000):
            if job.outlook == Job.Status.RUNNING:
                break
            time.sleep(0.005)
        jobs.clear_uploads()
        pages.append(client.get(reverse("job", args=[job.pk])).text)
        return verify(corpus)

    monkeypatch.setattr(jobs, "HEARTBEAT_SECONDS", 0.01)
    monkeypatch.setattr(receiving, "faults_in", verify_slowly)
    with exported(desk, tmp_path).open("rb") as file:
        preview = client.post(reverse("receive"), {"file": file}).url
    done = client.post(preview, {"corpus": "copy", "text": "From the old server."}, follow=True)
    assert "the import goes on" in pages[0]
    assert "Import finished" in done.text
