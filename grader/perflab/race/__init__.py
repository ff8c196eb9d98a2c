"""`race`: which of two google-benchmark programs, or of two solutions of a lab, is faster."""
