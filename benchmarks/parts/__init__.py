"""One module for each part of a run. Each has `measure(run)`, which records its figures."""
