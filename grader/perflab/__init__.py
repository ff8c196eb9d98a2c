"""perflab: a C++ performance course with an autograder."""

__version__ = "0.2.0.dev0"
