"""Hand each queue item to one person at a time."""

from collections.abc import Callable, Iterable
from datetime import timedelta

from django.utils import timezone

from curation.actions.writing import study_transaction
from curation.models import Claim, User

# An open page renews its claims every minute while its person is active.
CLAIM_LASTS = timedelta(minutes=10)

Chooser = Callable[[list[str], list[str]], Iterable[str]]


def claim(user: User, queue: str, choose: Chooser) -> list[str]:
    """Replace the person's claims with what `choose` picks, given their own items and other people's."""
    now = timezone.now()
    with study_transaction():
        claims = Claim.objects.filter(queue=queue)
        held = list(claims.filter(expires_at__gt=now).values_list("item", "user_id"))
        taken = [item for item, holder in held if holder != user.pk]
        items = list(choose([item for item, holder in held if holder == user.pk], taken))
        free = [item for item in items if item not in taken]
        (claims.filter(user=user) | claims.filter(expires_at__lte=now)).delete()
        Claim.objects.bulk_create(
            Claim(queue=queue, item=item, user=user, expires_at=now + CLAIM_LASTS) for item in free
        )
    return items


def renew(user: User, queue: str) -> None:
    Claim.objects.filter(queue=queue, user=user).update(expires_at=timezone.now() + CLAIM_LASTS)


def holder(user: User, queue: str, item: str) -> User | None:
    """Who else is working on an item that this person opened by its address."""
    held = Claim.objects.filter(queue=queue, item=item).exclude(user=user).select_related("user").first()
    return held.user if held else None
