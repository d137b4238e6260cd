import itertools
import random

from parseval_tui.tasks.assignment import best_pairs, best_sparse_pairs, undisputed_pairs


def matrices(weights):
    rng = random.Random(0)
    for _ in range(300):
        height, width = rng.randrange(1, 7), rng.randrange(1, 7)
        yield [[rng.choice(weights) for _ in range(width)] for _ in range(height)]


def brute_force(matrix):
    if len(matrix) > len(matrix[0]):
        matrix = list(zip(*matrix, strict=True))
    orders = itertools.permutations(range(len(matrix[0])), len(matrix))
    return max(sum(row[at] for row, at in zip(matrix, order, strict=True)) for order in orders)


def test_dense_pairs_have_the_highest_total():
    for matrix in matrices([-3, 0, 1, 2, 5]):
        pairs = best_pairs(matrix)
        assert len(dict(pairs)) == len({c for _, c in pairs}) == min(len(matrix), len(matrix[0]))
        assert sum(matrix[row][column] for row, column in pairs) == brute_force(matrix)


def test_sparse_pairs_have_the_highest_total_among_the_candidates():
    for matrix in matrices([0, 0, 0, 1, 2, 5]):
        candidates = [{at: weight for at, weight in enumerate(row) if weight} for row in matrix]
        pairs = best_sparse_pairs(candidates)
        assert len(set(pairs.values())) == len(pairs)
        assert sum(candidates[left][right] for left, right in pairs.items()) == brute_force(matrix)


def test_an_empty_side_has_no_pairs():
    assert best_pairs([]) == best_pairs([[]]) == []
    assert best_sparse_pairs([{}, {}]) == {}


def test_a_tie_or_a_shared_favourite_is_a_dispute():
    assert undisputed_pairs([{0: 2, 1: 1}, {}, {1: 1}]) == {0: 0, 2: 1}
    assert undisputed_pairs([{0: 1, 1: 1}]) is None
    assert undisputed_pairs([{0: 2, 1: 1}, {0: 1}]) is None


def test_a_row_repeated_many_times_does_not_crowd_out_a_better_one():
    pairs = best_sparse_pairs([{0: 1, 1: 1}] * 5000 + [{0: 3, 1: 2}])
    assert (pairs[5000], sorted(pairs.values())) == (0, [0, 1])
