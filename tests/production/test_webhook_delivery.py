"""Webhooks of real servers, which send them on threads of their own."""

from tests.builders.webhooks import Receiver


def test_two_servers_deliver_a_commands_writes_in_order_while_another_receiver_hangs(installation, tmp_path):
    servers = [installation.serve(), installation.serve()]
    token = installation.token("ana")
    hanging, receiver = installation.enter_context(Receiver()), installation.enter_context(Receiver())
    hanging.answering.clear()
    for each in (hanging, receiver):
        each.secret = servers[0].api(token, "webhooks", {"url": each.url}).json()["secret"]
    found = servers[0].api(token, "sentences?reference=Negative&limit=6").json()["items"]
    records, objection = (
        [each["record_id"] for each in found],
        {"label": "Positive", "justification": "Praise."},
    )
    for number, record in enumerate(records):
        servers[number % 2].api(token, f"sentences/{record}/objections", objection).raise_for_status()
    path = tmp_path / "corrected.csv"
    path.write_text(f"id,reference\n{records[0]},M_Positive\n")
    installation.run("import_labels", path, "--corpus", "sample", "--id", "id", "--reference", "reference")

    assert [receiver.next()["data"]["record_id"] for _record in records] == records
    (change,) = receiver.next()["data"]["changes"]
    assert (change["record_id"], change["old"], change["new"]) == (records[0], "Negative", "M_Positive")
    assert hanging.next()["data"]["record_id"] == records[0]
    stuck, _working = servers[1].api(token, "webhooks").json()
    assert stuck["delivered_at"] is None and "private" not in str(stuck)
