"""Take a class's work from an LMS into the course, and give grades and feedback back.

lms/             one module for each LMS, with all that is known about it
download/        unpack a download, recognise its LMS, and give each student an id
collect.py       store a download in the course
student_folder.py  decide which of a student's attempts counts
people/          keep the class list, with its groups, and read a table of times
roster/          fill the LMS's roster with grades, and keep the times that it gives
feedback_zip.py  pack the feedback for the LMS
samples.py       write a synthetic download and roster
"""

# Here and not in `lms`, so that `lowrank --help` imports nothing else.
LMS_NAMES = ("canvas", "moodle", "blackboard", "brightspace")
