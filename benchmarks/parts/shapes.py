"""The everyday tasks and the main pages on corpora of other shapes."""

from benchmarks.everyday import measure_everyday
from benchmarks.run import Run
from benchmarks.shapes import SHAPES

OTHER_PAGES = """
confusion/ label-by-label/ confusion/sensitivity/ thresholds/ history/ agreement/ agreement/?split=all
?people monitoring/ monitoring/batches/ subgroups/ report/ passport/
"""


def measure(run: Run) -> None:
    for shape in SHAPES:
        with run.homes.copy(run.size, shape) as home:
            question = "question1" if shape == "questions" else "label"
            measure_everyday(run, home, shape, OTHER_PAGES.split(), question)
