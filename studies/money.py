"""Money is a whole number of millionths of the study's currency."""

from decimal import Decimal

from babel.numbers import format_currency, get_currency_precision

Micros = int
UNIT = 1_000_000


def to_micros(amount: Decimal | int | str) -> Micros:
    return round(Decimal(amount) * UNIT)


def to_amount(micros: Micros) -> Decimal:
    return Decimal(micros) / UNIT


def smallest_unit_micros(currency: str) -> Micros:
    return UNIT // 10 ** get_currency_precision(currency)


def round_up(micros: Micros, currency: str) -> Micros:
    unit = smallest_unit_micros(currency)
    return -(-micros // unit) * unit


def payable_amount(micros: Micros, currency: str) -> Decimal:
    """With exactly the currency's decimals, for a payment file: 17.00 dollars, but 1700 yen."""
    return to_amount(round_up(micros, currency)).quantize(Decimal(10) ** -get_currency_precision(currency))


def format_money(micros: Micros, currency: str) -> str:
    """Exact: it shows more decimals than the currency has only when the amount has them."""
    return format_currency(to_amount(micros).normalize(), currency, locale="en", decimal_quantization=False)
