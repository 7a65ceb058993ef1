from markets.results.models import StoredDigest
from participants.models import Participant


def drop_digests(participant: Participant) -> None:
    """They count the trades that went towards this person's stated probabilities."""
    StoredDigest.objects.filter(market__wallets__seat__participant=participant).delete()


ERASERS = [drop_digests]
