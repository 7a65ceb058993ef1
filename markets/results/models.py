from django.db import models


class StoredDigest(models.Model):
    """A closed market's markets.results.digest.Digest, so that no page reads the ledger twice.

    It follows from the trades alone, and is made again if it is deleted.
    """

    market = models.OneToOneField("markets.Market", models.CASCADE, related_name="+")
    version = models.PositiveSmallIntegerField()
    prices = models.BinaryField()
    path = models.BinaryField()
    activity = models.JSONField()
