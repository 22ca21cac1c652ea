"""Sets of pixels at one bit each, so that the whole width of a strip is read at once.

In a *table*, bit k of word [i, w] stands for pixel 32 w + k of row i, and a spare word ends each
row. A *bitmap* is the table of an image and the table of its transpose. A list of pixels is two
columns, x and y, in single precision.
"""

import math
from collections.abc import Callable
from typing import TypeAlias, cast

import numpy as np
from numba.cpython.unsafe.numbers import trailing_zeros

from robustlib.arrays import Floats, Mask
from robustlib.kernels.compiling import formula, kernel
from robustlib.kernels.strokes import Counts, Pair

Bitmap: TypeAlias = tuple[Counts, Counts]

WORD = 32
lowest_bit = cast(Callable[[int], int], trailing_zeros)


def pack(mask: Mask) -> tuple[Bitmap, Floats]:
    """Return the bitmap of a mask's pixels, and a list of them."""
    rows, columns = (np.zeros((n, m // WORD + 2), "<u4") for n, m in (mask.shape, mask.shape[::-1]))
    octets = np.packbits(mask, axis=1, bitorder="little")
    rows.view(np.uint8)[:, : octets.shape[1]] = octets
    pixels = strip((rows, columns), (1.0, 0.0), 0.0, float(mask.shape[1]))
    toggle(columns, pixels[0], pixels[1])
    return (rows, columns), pixels


@kernel
def toggle(table: Counts, rows: Floats, places: Floats) -> None:
    """Flip one bit for each pixel, given its row in the table and its place in that row."""
    for i in range(len(rows)):
        place = np.uint32(places[i])
        table[np.uint32(rows[i]), place // WORD] ^= 1 << place % WORD


@formula
def window(table: Counts, row: int, first: int, size: int) -> int:
    """Return up to a word of one row's bits."""
    low = table[np.uintp(row), np.uintp(first >> 5)]
    high = table[np.uintp(row), np.uintp((first >> 5) + 1)]
    return int((np.int64(high) << WORD | low) >> (first & 31) & (1 << size) - 1)


@kernel
def strip(bitmap: Bitmap, normal: Pair, offset: float, reach: float) -> Floats:
    """Return the pixels that lie within `reach` of the line `normal @ p == offset`."""
    flat = int(abs(normal[1]) > abs(normal[0]))
    table, length, breadth = bitmap[flat], len(bitmap[flat]), len(bitmap[1 - flat])
    across, along = normal[flat], normal[1 - flat]
    span, start, slope = reach / abs(across), offset / across, -along / across
    widest = int(min(2 * span + 1, breadth))
    firsts, stops = np.empty(length, np.int32), np.empty(length, np.int32)
    for i in range(length):
        firsts[i] = min(max(np.ceil(start + i * slope - span), 0.0), breadth)
        stops[i] = min(max(np.floor(start + i * slope + span) + 1, 0.0), breadth)

    # Lists are packed by always writing and sometimes advancing, with no branch to mispredict.
    room = length * math.ceil(widest / WORD) + 1
    words, places, count = np.empty(room, np.int64), np.empty(room, np.int64), 0
    for skipped in range(0, widest, WORD):
        for i in range(length):
            first = min(firsts[i] + skipped, stops[i])
            word = window(table, i, first, min(stops[i] - first, WORD))
            words[np.uintp(count)], places[np.uintp(count)] = word, i << 32 | first
            count += word != 0
    found, total = np.empty(count * min(widest + 1, WORD), np.int64), 0
    while count:  # take the lowest bit of every word that has one left
        left = 0
        for i in range(count):
            word, place = words[i], places[i]
            found[np.uintp(total + i)] = place + lowest_bit(word)
            words[np.uintp(left)], places[np.uintp(left)] = word & word - 1, place
            left += word & word - 1 != 0
        total, count = total + count, left
    pixels = np.empty((2, total), np.float32)
    lengthwise, crosswise = pixels[1 - flat], pixels[flat]
    for i in range(total):
        lengthwise[i], crosswise[i] = np.int32(found[i] >> 32), np.int32(found[i])
    return pixels
