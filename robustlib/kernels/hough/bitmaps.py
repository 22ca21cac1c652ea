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
from robustlib.kernels.compiling import helper, kernel
from robustlib.kernels.hough.strokes import Counts, Pair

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


@helper
def words_in_band(
    table: Counts, breadth: int, start: float, slope: float, span: float
) -> tuple[Counts, Counts]:
    """Cut from each row i the bits within `span` of `start + i * slope`, a word's width at a time.

    Returns the pieces that are not 0, and where each one's bit 0 is, as `row << 32 | place`.
    """
    length, pitch = table.shape
    flattened, slabs = table.reshape(-1), math.ceil(int(min(2 * span + 1, breadth)) / WORD)
    words, places, count = np.empty(length * slabs, np.int64), np.empty(length * slabs, np.int64), 0
    for slab in range(slabs):
        masks, corners = words[count : count + length], places[count : count + length]
        for i in range(length):  # this loop vectorises
            middle = start + i * slope
            stop = int(np.int32(min(max(np.floor(middle + span) + 1, 0.0), breadth)))
            first = int(np.int32(min(max(np.ceil(middle - span), 0.0) + slab * WORD, stop)))
            masks[i] = ((1 << min(stop - first, WORD)) - 1) << (first & (WORD - 1))
            corners[i] = (i << 32) | (first & -WORD)
        for i in range(length):  # always write and sometimes advance: no branch to mispredict
            at = i * pitch + (np.uint32(corners[i]) >> 5)
            pair = (np.int64(flattened[np.uintp(at + 1)]) << WORD) | flattened[np.uintp(at)]
            word = pair & masks[i]
            words[np.uintp(count)], places[np.uintp(count)] = word, corners[i]
            count += word != 0
    return words[:count], places[:count]


@helper
def set_bits(words: Counts, places: Counts) -> Counts:
    """Return the places of all the words' bits, using up both arrays."""
    found, total, count = np.empty(len(words) * WORD, np.int64), 0, len(words)
    while count:  # take the lowest bit of every word that has one left
        left = 0
        for i in range(count):
            word, place = words[i], places[i]
            found[np.uintp(total + i)], rest = place + lowest_bit(word), word & (word - 1)
            words[np.uintp(left)], places[np.uintp(left)] = rest, place
            left += rest != 0
        total, count = total + count, left
    return found[:total]


@kernel
def strip(bitmap: Bitmap, normal: Pair, offset: float, reach: float) -> Floats:
    """Return the pixels that lie within `reach` of the line `normal @ p == offset`."""
    flat = int(abs(normal[1]) > abs(normal[0]))  # if so, the strip crosses each column briefly
    across, along, breadth = normal[flat], normal[1 - flat], len(bitmap[1 - flat])
    start, slope, span = offset / across, -along / across, reach / abs(across)
    found = set_bits(*words_in_band(bitmap[flat], breadth, start, slope, span))
    pixels = np.empty((2, len(found)), np.float32)
    lengthwise, crosswise = pixels[1 - flat], pixels[flat]
    for i in range(len(found)):
        lengthwise[i], crosswise[i] = np.int32(found[i] >> 32), np.int32(found[i])
    return pixels
