from markets.models import Practice, Seat


def has_practised(seat: Seat) -> bool:
    return Practice.objects.filter(seat=seat, passed_at__isnull=False).exists()
