from itertools import product
from random import Random

from annotations.stats.confusion import CELLS, Table, cell_of


def test_a_range_is_the_least_and_most_of_every_settlement():
    random = Random(11)
    for _trial in range(400):
        cells = {cell: random.choice([0, 0, 1, 2, 7]) for cell in CELLS}
        waiting = [random.random() < 0.5 for _sentence in range(random.randrange(7))]
        settled = []
        for targets in product([True, False], repeat=len(waiting)):
            counts = cells.copy()
            for sent, target in zip(waiting, targets, strict=True):
                counts[cell_of(sent=sent, target=target)] += 1
            settled.append(Table(**counts).rates)
        table = Table(**cells, unsettled_sent=waiting.count(True), unsettled_not_sent=waiting.count(False))
        for name, rate in table.rates.items():
            values = [each[name].value for each in settled if each[name].value is not None]
            assert rate.range == ((min(values), max(values)) if values else None), (table, name)
