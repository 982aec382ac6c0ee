from django.apps import AppConfig
from django.db.models.signals import post_migrate


class AnnotationsConfig(AppConfig):
    name = "annotations"

    def ready(self) -> None:
        from annotations.models.guards import install_guards

        # After every migration, because SQLite drops a table's triggers when it rebuilds the table.
        post_migrate.connect(install_guards, sender=self)
