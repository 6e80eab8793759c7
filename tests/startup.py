"""Runs first in each test process and each kernel, in the notebook's own namespace."""

# They keep most of what they make, so they need seldom look for garbage.
__import__("gc").set_threshold(100_000)
