"""Django's own sessions and sign-in, with the two queries that every request makes prepared."""

from django.contrib.auth.backends import ModelBackend
from django.contrib.sessions.backends import db
from django.contrib.sessions.models import Session
from django.utils import timezone

from curation.models import User
from curation.prepared import prepared_first


class SessionStore(db.SessionStore):
    def _get_session_from_db(self) -> Session | None:
        session = prepared_first(
            lambda key, now: Session.objects.filter(session_key=key, expire_date__gt=now),
            self.session_key,
            timezone.now(),
        )
        # Django's own way of finding none also drops the key.
        return session or super()._get_session_from_db()  # type: ignore[misc]


class People(ModelBackend):
    def get_user(self, user_id: int) -> User | None:
        user = prepared_first(lambda pk: User.objects.filter(pk=pk), user_id)
        return user if user and self.user_can_authenticate(user) else None
