"""Measures the real server and commands. See docs/performance.md."""
