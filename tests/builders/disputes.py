"""Steps of a dispute that several test modules take."""

from django.test import Client
from django.urls import reverse

from annotations.actions.accounts.tokens import token_digest
from annotations.actions.disputes.notices import issue_notice
from annotations.actions.disputes.objections import appeal_decision, file_objection
from annotations.queries.disputes.notices import holder_of

CONTACT = "Ms Speaker, speaker@example.org"


def appeal(desk, case, by="reviewer2", text="The decision misreads the rule."):
    return appeal_decision(desk.actor(by), objection_id=case, justification=text)


class Outsider:
    """Someone who has been given notice of one sentence."""

    def __init__(self, desk, record_id="fp-both", contact=CONTACT):
        self.notice, self.token = issue_notice(
            desk.actor("admin"), sentence_id=desk.id(record_id), contact=contact
        )
        self.url = reverse("notice", args=[self.notice.pk])

    def actor(self):
        return holder_of(self.notice.pk, token_digest(self.token))

    def object(self, label="Positive", text="I was praising them."):
        sentence_id = self.notice.sentence_id
        return file_objection(
            self.actor(), sentence_id=sentence_id, label=label, justification=text
        ).objection

    def client(self):
        client = Client()
        assert client.post(self.url, {"link": f"http://testserver{self.url}#{self.token}"}).status_code == 302
        return client
