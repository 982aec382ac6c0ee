import json
import os
import stat
import subprocess

import pytest
from django.core.management import CommandError, call_command

from annotations.management.commands import export_audit, export_labels


@pytest.mark.parametrize("failure", [OSError("No space left on device"), KeyboardInterrupt()])
@pytest.mark.parametrize(
    ("module", "source"), [(export_audit, "trail_csv"), (export_labels, "Export.chunks")]
)
def test_a_failed_export_leaves_the_earlier_file_whole(desk, tmp_path, monkeypatch, module, source, failure):
    def half(*arguments):
        yield b"half"
        raise failure

    file = tmp_path / "export.csv"
    call_command(module.Command(), desk.corpus.slug, output=file)
    earlier = file.read_bytes()
    monkeypatch.setattr(f"{module.__name__}.{source}", half)
    with pytest.raises((CommandError, KeyboardInterrupt)):
        call_command(module.Command(), desk.corpus.slug, output=file)
    assert (file.read_bytes(), list(tmp_path.iterdir())) == (earlier, [file])


def test_an_export_keeps_a_link_and_the_permissions_of_its_file(desk, tmp_path):
    file, link = tmp_path / "trail.csv", tmp_path / "latest.csv"
    file.touch(mode=0o600)
    link.symlink_to(file)
    call_command("export_audit", desk.corpus.slug, output=link)
    assert (link.is_symlink(), stat.S_IMODE(file.stat().st_mode)) == (True, 0o600)
    assert desk.corpus.head_hash in file.read_text()


def test_an_export_goes_into_a_pipe(desk, tmp_path):
    os.mkfifo(pipe := tmp_path / "pipe")
    with subprocess.Popen(["cat", pipe], stdout=subprocess.PIPE, text=True) as reader:
        call_command("export_audit", desk.corpus.slug, output=pipe)
        assert desk.corpus.head_hash in reader.stdout.read()
    assert pipe.is_fifo()


def test_an_export_replaces_neither_a_folder_nor_the_secret_key(desk, tmp_path, settings):
    for target, message in ((tmp_path, "not a file"), (settings.HOME / "secret-key", "own files")):
        with pytest.raises(CommandError, match=message):
            call_command("export_audit", desk.corpus.slug, output=target)


def test_letters_that_the_outputs_encoding_lacks_stop_no_command_and_spoil_no_data(installation, tmp_path):
    def output(*arguments, encoding="cp1252"):
        installation.env["PYTHONIOENCODING"] = encoding
        process = installation.start(*arguments, stdout=subprocess.PIPE, stderr=subprocess.STDOUT)
        written = process.stdout.read()
        assert (process.wait(), b"Traceback" in written) == (0, False), written
        return written

    file = tmp_path / "točno.csv"
    file.write_text("id,text,a,b,reference\n1,Čaj.,točno,točno,točno\n2,Đak.,točno,krivo,krivo\n", "utf-8")
    output("import_labels", file, "--corpus", "c", "--coders", "a,b", "--target", "točno")
    assert rb"to\u010dno" in output("confusion", "c")
    output("agreement", "c")
    output("add_user", "Đurđa")
    output("backup", tmp_path / "točno.sqlite3")
    for command in ("confusion", "agreement"):
        assert json.loads(output(command, "c", "--json")) == json.loads(
            output(command, "c", "--json", encoding="utf-8")
        )
    for command in ("export_labels", "export_audit"):
        assert output(command, "c") == output(command, "c", encoding="utf-8")
    assert "točno".encode() in output("export_labels", "c")
