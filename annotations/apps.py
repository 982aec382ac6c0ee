from django.apps import AppConfig
from django.db.models.signals import post_migrate, pre_migrate


class AnnotationsConfig(AppConfig):
    name = "annotations"

    def ready(self) -> None:
        from annotations.management.backups import back_up_before_migrating
        from annotations.management.schema import draw_outlines
        from annotations.models.database import refresh_statistics
        from annotations.models.guards import install_guards, lift_guards_for_migrating

        pre_migrate.connect(back_up_before_migrating, sender=self)
        pre_migrate.connect(lift_guards_for_migrating, sender=self)
        # After every migration, because SQLite drops triggers when it rebuilds a table.
        post_migrate.connect(install_guards, sender=self)
        post_migrate.connect(draw_outlines, sender=self)
        # SQLite drops the planner's statistics too, without which finding a record id would walk the corpus.
        post_migrate.connect(lambda **_: refresh_statistics(), sender=self, weak=False)
