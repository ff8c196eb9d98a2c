"""Errors that are not the student's fault. A solution's failure is data: see grading.result."""


class UsageError(Exception):
    """A mistake in a command or a course file. The message says where, and what to do."""


class UnfitMachineError(Exception):
    """This machine cannot judge a lab. The message says why, and how to fix it."""


class GraderError(Exception):
    """A fault of the grader itself."""
