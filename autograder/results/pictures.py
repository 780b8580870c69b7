"""The pictures in a student's written answers, exactly as the marker saw them."""

import json

from autograder.course.assignment import Assignment
from autograder.course.cells import cell_key
from autograder.course.pictures import Picture, data_addresses, split_at_pictures
from autograder.results.standing import Standing


def pictures_by_question(assignment: Assignment, standing: Standing) -> dict[str, dict[str, str]]:
    """Return data addresses by the key of the question, then by the key of the picture."""
    questions = [
        item.question
        for item in standing.items
        if not item.question.is_code
        and any(isinstance(part, Picture) for part in split_at_pictures(item.answer))
    ]
    if not questions:
        return {}
    folder = assignment.course.autograded(assignment.name, standing.work)
    attachments = {
        cell_key(file.stem, cell): cell.get("attachments", {})
        for file in folder.glob("*.ipynb")
        for cell in json.loads(file.read_bytes())["cells"]
    }
    return {
        question.key: data_addresses(attachments.get(question.key, {})) for question in questions
    }
