from participants.models.consent import Consent, ConsentForm, OptIn, Permission, Protocol, Signature
from participants.models.letters import Letter
from participants.models.pay import Batch, BatchedLine, BatchKind, Payee, PayKind, PayLine, Payment, Reason
from participants.models.people import (
    Identity,
    Participant,
    ParticipantKind,
    PersonalLink,
    RetainedRecord,
    Route,
    pseudonym,
)

__all__ = [
    "Batch",
    "BatchKind",
    "BatchedLine",
    "Consent",
    "ConsentForm",
    "Identity",
    "Letter",
    "OptIn",
    "Participant",
    "ParticipantKind",
    "PayKind",
    "PayLine",
    "Payee",
    "Payment",
    "Permission",
    "PersonalLink",
    "Protocol",
    "Reason",
    "RetainedRecord",
    "Route",
    "Signature",
    "pseudonym",
]
