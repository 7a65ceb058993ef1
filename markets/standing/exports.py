from markets.models import StandingOrder
from studies.exporting import Column, ExportTable

TABLES = [
    ExportTable(
        "standing_orders",
        'Each use of "trade to my probability".',
        [
            Column("standing_order", "The standing order's id", "pk"),
            Column("wallet", "The wallet's id"),
            Column("belief_contract", "The outcomes that the probability is for; for yes/no, 1 is yes"),
            Column("probability", "The trader's own probability"),
            Column("budget_micros", "The most that it could spend, in millionths"),
            Column("contract", "What it bought: those outcomes, or all the others"),
            Column("limit_micros", "The most that it would pay for a share, in millionths"),
            Column("shares", "Shares bought"),
            Column("spent_micros", "What they cost, in millionths"),
            Column("state", "active, or why it ended: reached, limit, cash, closed or cancelled"),
            Column("placed_at", "When it was set"),
            Column("ended_tick", "The tick in which it ended"),
        ],
        lambda study: StandingOrder.objects.filter(event__study=study),
        "wallet__seat__participant",
    )
]
