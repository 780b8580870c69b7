"""Where each system's roster keeps its students and its grades."""

from autograder.intake.gradebooks.base import Gradebook
from autograder.intake.gradebooks.blackboard import Blackboard
from autograder.intake.gradebooks.brightspace import Brightspace
from autograder.intake.gradebooks.canvas import Canvas
from autograder.intake.gradebooks.moodle import Moodle

# In the order in which a header is tried: Brightspace's also has a Username, and Moodle's can.
GRADEBOOKS: dict[str, type[Gradebook]] = {
    "canvas": Canvas,
    "brightspace": Brightspace,
    "blackboard": Blackboard,
    "moodle": Moodle,
}
