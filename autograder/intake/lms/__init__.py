"""One module for each LMS. To add one, subclass `base.Lms` and list it here and in `LMS_NAMES`."""

from autograder.intake.lms.blackboard import Blackboard
from autograder.intake.lms.brightspace import Brightspace
from autograder.intake.lms.canvas import Canvas
from autograder.intake.lms.folder import Folder
from autograder.intake.lms.moodle import Moodle

# If the names in a download fit two equally well, the earlier one wins: its names are more unusual.
BY_FILE_NAME = (Moodle(), Blackboard(), Brightspace(), Canvas())
# A roster's header is tried in the opposite order: Brightspace's has a Username as Blackboard's
# does, and Moodle's is recognised by its shape alone.
BY_ROSTER_HEADER = BY_FILE_NAME[::-1]
PLAIN_FOLDER = Folder()

SYSTEMS = {lms.name: lms for lms in (*BY_FILE_NAME, PLAIN_FOLDER)}  # by `Student.system`
