from django.utils import timezone

from markets.models import Practice, Seat


def skip_practice(seat: Seat) -> None:
    Practice.objects.update_or_create(seat=seat, defaults={"passed_at": timezone.now()})
