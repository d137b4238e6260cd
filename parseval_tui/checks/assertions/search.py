"""Where a text occurs, allowing for some edits."""

from collections.abc import Iterator


def occurrences(sought: str, text: str, edits: int) -> list[int]:
    """Their starts, in order. Of those that overlap and allow edits, only the closest counts."""
    if not edits:
        return list(_exact(sought, text))
    best: list[tuple[int, int]] = []
    reach = -1
    for first, last in _windows(sought, text, edits):
        for start, distance in enumerate(_distances(sought, text[first:last]), first):
            if distance > edits:
                continue
            if start >= reach:
                best.append((distance, start))
            best[-1] = min(best[-1], (distance, start))
            if best[-1][1] == start:
                reach = start + len(sought) - distance
    return [start for _, start in best]


def _exact(sought: str, text: str) -> Iterator[int]:
    start = text.find(sought)
    while start >= 0:
        yield start
        start = text.find(sought, start + 1)


def _windows(sought: str, text: str, edits: int) -> list[list[int]]:
    """Cut into one piece more than there are edits, an occurrence keeps some piece whole."""
    size = len(sought) // (edits + 1)
    if size < 3:
        return [[0, len(text)]]
    starts = {
        found - offset
        for offset in range(0, size * (edits + 1), size)
        for found in _exact(sought[offset : offset + size], text)
    }
    windows: list[list[int]] = []
    for start in sorted(starts):
        first, last = max(start - edits, 0), start + len(sought) + edits
        if windows and first <= windows[-1][1]:
            windows[-1][1] = last
        else:
            windows.append([first, last])
    return windows


def _distances(sought: str, text: str) -> list[int]:
    """For each place, the fewest edits with which `sought` starts there.

    This is Myers's bit-parallel search (1999), run from right to left.
    """
    places: dict[str, int] = {}
    for place, character in enumerate(reversed(sought)):
        places[character] = places.get(character, 0) | 1 << place
    every, top = (1 << len(sought)) - 1, 1 << (len(sought) - 1)
    rises, falls, distance = every, 0, len(sought)
    distances = []
    for character in reversed(text):
        equal = places.get(character, 0)
        level = (((equal & rises) + rises) ^ rises) | equal | falls
        gains, losses = falls | ~(level | rises), rises & level
        distance += bool(gains & top) - bool(losses & top)
        distances.append(distance)
        rises, falls = (losses << 1 | ~(level | gains << 1)) & every, gains << 1 & level & every
    return distances[::-1]
