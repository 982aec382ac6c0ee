"""Driving the upload pages as a browser would."""

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.urls import reverse

from annotations.actions.importing import jobs
from annotations.models import Job

TABLE = """id,text,Ana,Ivo,final,speaker
1,Loše je što to još čekamo.,bad,bad,bad,Secret Name
2,Šteta je već učinjena.,bad,good,good,Secret Name
3,Čestitam svima.,good,x,good,Secret Name
"""


@pytest.fixture(autouse=True)
def jobs_run_in_this_process(monkeypatch, settings, tmp_path):
    settings.HOME = tmp_path
    monkeypatch.setattr(jobs, "launch", lambda job: jobs.run_job(Job.objects.get(pk=job.pk)))


class Upload:
    def __init__(self, desk, content=TABLE, url=None):
        self.client = desk.client("admin")
        files = [
            SimpleUploadedFile(name, each if isinstance(each, bytes) else each.encode())
            for name, each in (content if isinstance(content, dict) else {"Team.csv": content}).items()
        ]
        self.url = self.client.post(url or reverse("upload"), {"file": files}).url

    @property
    def page(self):
        return self.client.get(self.url)

    def send(self, button, changes=None):
        """Submits the form as it stands on the page, with these changes."""
        context = self.page.context
        forms = (context["columns"], context["approval"], *context["questions"])
        data = {field.html_name: field.value() for form in forms for field in form}
        job = context["job"]
        data |= {"round": job.options["round"], button: "yes", **(changes or {})}
        return self.client.post(self.url, {name: value for name, value in data.items() if value}, follow=True)

    def holds(self):
        """By column: its role, with its question where the page shows that."""
        return {
            name: f"{role.value()} {(question and question.value()) or ''}".strip()
            for name, role, question, _cells in self.page.context["columns"].columns()
        }
