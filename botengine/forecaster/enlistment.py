from typing import Any


class ForecasterKind:
    def enlist(self, event: Any, question: Any, seed: int) -> None:
        return None
