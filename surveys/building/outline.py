"""A survey's flow, as the builder lists it."""

from typing import Any

from surveys.definition import Block, Group, Node, Survey
from surveys.describing import KIND_NAMES, node_notes, node_title, question_notes, questions_by_id
from surveys.wording import question_text


def outline_of(survey: Survey) -> list[dict[str, Any]]:
    questions = questions_by_id(survey)

    def entry(node: Node) -> dict[str, Any]:
        pages = [
            {
                "key": f"{node.id}.{number}",
                "title": page.title,
                "questions": [
                    {
                        "id": each.id,
                        "title": each.column,
                        "text": question_text(each)[:300],
                        "kind": KIND_NAMES[each.type],
                        "notes": question_notes(each, questions),
                    }
                    for each in page.questions
                ],
            }
            for number, page in enumerate(node.pages if isinstance(node, Block) else (), 1)
        ]
        return {
            "id": node.id,
            "type": node.type,
            "title": node_title(node, survey),
            "notes": [note[:300] for note in node_notes(node, questions)],
            "pages": pages,
            "flow": [entry(each) for each in node.flow] if isinstance(node, Group) else [],
        }

    return [entry(node) for node in survey.flow]
