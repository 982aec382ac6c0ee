"""Exporting a corpus, and changing its file as someone who knows the format would."""

import json
from hashlib import sha256
from zipfile import ZIP_DEFLATED, ZipFile

from django.apps import apps

from tests.desk import Desk, command


def exported(desk, folder):
    path = folder / f"{desk.slug}.zip"
    command("export_corpus", desk.slug, "-o", path)
    return path


def moved(desk, folder, slug="copy"):
    """Into the same installation, where every one of its ids is taken."""
    command("import_corpus", exported(desk, folder), "--corpus", slug)
    return Desk(slug)


def members_of(path):
    with ZipFile(path) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def repack(path, members):
    with ZipFile(path, "w", ZIP_DEFLATED) as archive:
        for name, content in members.items():
            archive.writestr(name, content)


def forge(path, table, column, change):
    """Changes a column in every row, and puts the checksum right."""
    members = members_of(path)
    manifest = json.loads(members["corpus.json"])
    at = manifest["tables"][table]["columns"].index(column)
    rows = [json.loads(line) for line in members[f"{table}.jsonl"].splitlines()]
    forged = [[*row[:at], change(row[at]), *row[at + 1 :]] for row in rows]
    assert forged != rows
    members[f"{table}.jsonl"] = "".join(f"{json.dumps(row)}\n" for row in forged).encode()
    manifest["tables"][table]["sha256"] = sha256(members[f"{table}.jsonl"]).hexdigest()
    repack(path, members | {"corpus.json": json.dumps(manifest)})


def row_counts():
    return {
        model.__name__: model._base_manager.count() for model in apps.get_models(include_auto_created=True)
    }
