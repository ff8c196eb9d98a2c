"""`new`, `verify` and `init`: writing labs, and publishing them to students."""
