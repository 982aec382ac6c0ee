"""Triggers with which the database itself refuses to change or delete a trail entry, or rename an account."""

from typing import Any

from django.db import connections, transaction

REFUSAL = "Audit trail entries cannot be changed or deleted."
NAME_REFUSAL = "An account cannot be renamed: its labels and entries are kept under its name."
# Entries go only after their corpus, and their foreign key then lets nothing commit until all have gone.
CORPUS_EXISTS = "EXISTS (SELECT 1 FROM annotations_corpus WHERE id = OLD.corpus_id)"

GUARDS = {
    "sqlite": [
        f"""CREATE TRIGGER IF NOT EXISTS entry_no_update BEFORE UPDATE ON annotations_entry
            BEGIN SELECT RAISE(ABORT, '{REFUSAL}'); END""",
        f"""CREATE TRIGGER IF NOT EXISTS entry_no_delete BEFORE DELETE ON annotations_entry
            WHEN {CORPUS_EXISTS} BEGIN SELECT RAISE(ABORT, '{REFUSAL}'); END""",
        # INSERT OR REPLACE skips delete triggers on a connection without recursive_triggers.
        # One lookup with ORs would walk the trail wherever few entries have a request key.
        f"""CREATE TRIGGER IF NOT EXISTS entry_no_replace BEFORE INSERT ON annotations_entry
            WHEN EXISTS (SELECT 1 FROM annotations_entry WHERE id = NEW.id)
                OR EXISTS (SELECT 1 FROM annotations_entry WHERE corpus_id = NEW.corpus_id
                    AND number = NEW.number)
                OR EXISTS (SELECT 1 FROM annotations_entry WHERE corpus_id = NEW.corpus_id
                    AND request_key = NEW.request_key)
            BEGIN SELECT RAISE(ABORT, '{REFUSAL}'); END""",
        f"""CREATE TRIGGER IF NOT EXISTS account_no_rename BEFORE UPDATE OF username ON auth_user
            WHEN OLD.username <> NEW.username BEGIN SELECT RAISE(ABORT, '{NAME_REFUSAL}'); END""",
    ],
    "postgresql": [
        f"""CREATE OR REPLACE FUNCTION refuse_entry_change() RETURNS trigger LANGUAGE plpgsql AS
            $$ BEGIN RAISE integrity_constraint_violation USING MESSAGE = '{REFUSAL}'; END $$""",
        """CREATE OR REPLACE TRIGGER entry_no_change BEFORE UPDATE OR TRUNCATE ON annotations_entry
            FOR EACH STATEMENT EXECUTE FUNCTION refuse_entry_change()""",
        f"""CREATE OR REPLACE FUNCTION refuse_entry_deletion() RETURNS trigger LANGUAGE plpgsql AS
            $$ BEGIN IF {CORPUS_EXISTS} THEN RAISE integrity_constraint_violation USING MESSAGE = '{REFUSAL}';
            END IF; RETURN OLD; END $$""",
        """CREATE OR REPLACE TRIGGER entry_no_delete BEFORE DELETE ON annotations_entry
            FOR EACH ROW EXECUTE FUNCTION refuse_entry_deletion()""",
        f"""CREATE OR REPLACE FUNCTION refuse_rename() RETURNS trigger LANGUAGE plpgsql AS
            $$ BEGIN RAISE integrity_constraint_violation USING MESSAGE = '{NAME_REFUSAL}'; END $$""",
        """CREATE OR REPLACE TRIGGER account_no_rename BEFORE UPDATE OF username ON auth_user
            FOR EACH ROW WHEN (OLD.username <> NEW.username) EXECUTE FUNCTION refuse_rename()""",
    ],
}


def lift_guards_for_migrating(using: str, plan: list[Any], **_: Any) -> None:
    """SQLite cannot rebuild the corpus table while a trigger names it.

    Nor can it replace a trigger, so this is also how one is brought up to date.
    """
    if plan and connections[using].vendor == "sqlite":
        with connections[using].cursor() as cursor:
            cursor.execute("DROP TRIGGER IF EXISTS entry_no_delete")
            cursor.execute("DROP TRIGGER IF EXISTS entry_no_replace")


def install_guards(using: str, **_: Any) -> None:
    connection = connections[using]
    if "annotations_entry" in connection.introspection.table_names():
        with transaction.atomic(using), connection.cursor() as cursor:
            for statement in GUARDS[connection.vendor]:
                cursor.execute(statement)
