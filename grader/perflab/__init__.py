"""perflab: a C++ performance course with an autograder."""
