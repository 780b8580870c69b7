"""Where each system's roster keeps its students and its grades."""

from autograder.lms.gradebooks.base import Gradebook
from autograder.lms.gradebooks.blackboard import Blackboard
from autograder.lms.gradebooks.brightspace import Brightspace
from autograder.lms.gradebooks.canvas import Canvas
from autograder.lms.gradebooks.moodle import Moodle

# In the order in which a header is tried: Brightspace's also has a Username, and Moodle's can.
GRADEBOOKS: dict[str, type[Gradebook]] = {
    "canvas": Canvas,
    "brightspace": Brightspace,
    "blackboard": Blackboard,
    "moodle": Moodle,
}
