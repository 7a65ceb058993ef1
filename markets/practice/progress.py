from django.utils import timezone

from markets.models import Practice, Seat


def has_practised(seat: Seat) -> bool:
    return Practice.objects.filter(seat=seat, passed_at__isnull=False).exists()


def skip_practice(seat: Seat) -> None:
    Practice.objects.update_or_create(seat=seat, defaults={"passed_at": timezone.now()})
