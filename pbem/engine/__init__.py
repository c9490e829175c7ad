"""What every game is built from. Pure: no clock, no files, no network.

The names that later releases keep are listed in docs/architecture.md; the rest is internal.
"""
