"""The cheapest one-to-one pairing, with ties broken as scipy breaks them for OmniDocBench.

Ties are common, since repeated labels are equally near and unrelated blocks equally far, and
they move the scores. A solver that breaks them another way does not give the reference's numbers.
This one also needs no numpy, and does not pad three formulas against 20,000 to a square.
"""

from collections.abc import Sequence
from math import inf

from parseval_tui.tasks.markdown.limits import WorkLimit


def cheapest_pairs(costs: Sequence[Sequence[float]], budget: WorkLimit) -> list[tuple[int, int]]:
    """Pairs of row and column, by row. Crouse's shortest augmenting paths."""
    if not costs or not costs[0]:
        return []
    if len(costs) > len(costs[0]):
        transposed = cheapest_pairs(list(zip(*costs, strict=True)), budget)
        return sorted((row, column) for column, row in transposed)
    solver = _Solver(costs, budget)
    for row in range(len(costs)):
        solver.add(row)
    return list(enumerate(solver.column_of))


class _Solver:
    def __init__(self, costs: Sequence[Sequence[float]], budget: WorkLimit) -> None:
        self.costs = costs
        self.budget = budget
        self.row_prices = [0.0] * len(costs)
        self.column_prices = [0.0] * len(costs[0])
        self.column_of = [-1] * len(costs)
        self.row_of = [-1] * len(costs[0])

    def add(self, new_row: int) -> None:
        reached, lengths, came_from = self._search(new_row)
        column = reached[-1]
        length = lengths[column]
        self.row_prices[new_row] += length
        for taken in reached[:-1]:
            self.row_prices[self.row_of[taken]] += length - lengths[taken]
            self.column_prices[taken] -= length - lengths[taken]
        while column >= 0:
            row = self.row_of[column] = came_from[column]
            self.column_of[row], column = column, self.column_of[row]

    def _search(self, row: int) -> tuple[list[int], list[float], list[int]]:
        """The columns in the order reached, up to the first free one, and the paths to them."""
        row_of, prices = self.row_of, self.column_prices
        lengths = [inf] * len(row_of)
        came_from = [-1] * len(row_of)
        waiting = list(reversed(range(len(row_of))))
        reached: list[int] = []
        so_far = 0.0
        while row >= 0:
            self.budget.spend(1 + len(waiting) // 4)
            costs, price = self.costs[row], self.row_prices[row]
            nearest, lowest = 0, inf
            for place, column in enumerate(waiting):
                length = so_far + costs[column] - price - prices[column]
                if length < lengths[column]:
                    lengths[column], came_from[column] = length, row
                else:
                    length = lengths[column]
                if length < lowest or (length == lowest and row_of[column] < 0):
                    nearest, lowest = place, length
            reached.append(waiting[nearest])
            waiting[nearest] = waiting[-1]
            waiting.pop()
            so_far, row = lowest, row_of[reached[-1]]
        return reached, lengths, came_from
