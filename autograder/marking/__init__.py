"""Written answers → marks.

desk.py is the queue of answers, and takes marks for them. page/ shows it in a browser, either
from server.py or from an offline file of offline.py.
"""
