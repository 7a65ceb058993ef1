"""Signs that two participants are one person. Each extra account would earn real money."""

from collections import defaultdict
from collections.abc import Collection, Iterable

from participants.models import Identity
from studies.models import Study


def mailbox(address: str) -> str:
    """The same for spellings that reach one inbox: capitals, a +tag, and the dots that Gmail ignores."""
    local, _, domain = address.casefold().partition("@")
    local = local.partition("+")[0]
    if domain in ("gmail.com", "googlemail.com"):
        local, domain = local.replace(".", ""), "gmail.com"
    return f"{local}@{domain}"


def repeated_addresses(study: Study, among: Collection[int] | None = None) -> set[int]:
    """Participants who share an address with another, or with someone who was paid and then erased."""
    rows = Identity.objects.filter(study=study).values_list("participant", "email", "payment_address")
    pairs: list[tuple[object, str]] = [
        (who, mailbox(address))
        for who, *addresses in rows
        if among is None or who in among
        for address in addresses
        if address
    ]
    erased = study.retained_records.exclude(paid_to="").values_list("pk", "paid_to")
    return _sharing([*pairs, *((key, mailbox(address)) for key, address in erased)])


def repeated_names(study: Study) -> set[int]:
    rows = Identity.objects.filter(study=study).exclude(name="").values_list("participant", "name")
    return _sharing((who, " ".join(name.casefold().split())) for who, name in rows)


def _sharing(pairs: Iterable[tuple[object, str]]) -> set[int]:
    holders = defaultdict(set)
    for who, key in pairs:
        holders[key].add(who)
    return {who for group in holders.values() if len(group) > 1 for who in group if isinstance(who, int)}
