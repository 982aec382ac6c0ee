"""Django's database sessions, with the query that every page makes built once."""

from django.contrib.sessions.backends import db
from django.contrib.sessions.models import Session
from django.db.models import QuerySet
from django.utils import timezone

from annotations.models.statements import compiled


@compiled
def _stored(key: str) -> QuerySet[Session]:
    return Session.objects.filter(session_key=key)


class SessionStore(db.SessionStore):
    def _get_session_from_db(self) -> Session | None:
        key = self.session_key or ""
        for session in _stored(key) if key.isalnum() else []:
            if session.expire_date > timezone.now():
                return session
        return super()._get_session_from_db()  # type: ignore[misc]
