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
from robustlib.kernels.compiling import kernel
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


@kernel
def strip(bitmap: Bitmap, normal: Pair, offset: float, reach: float) -> Floats:
    """Return the pixels that lie within `reach` of the line `normal @ p == offset`."""
    flat = int(abs(normal[1]) > abs(normal[0]))
    table, length, breadth = bitmap[flat], len(bitmap[flat]), len(bitmap[1 - flat])
    across, along = normal[flat], normal[1 - flat]
    span, start, slope = reach / abs(across), offset / across, -along / across
    widest = int(min(2 * span + 1, breadth))
    room = length * math.ceil(widest / WORD) + 1
    words, places, count = np.empty(room, np.int64), np.empty(room, np.int64), 0
    flattened, pitch = table.reshape(-1), table.shape[1]
    for skipped in range(0, widest, WORD):
        # Which bits of which pair of words does the strip cover? This loop vectorises.
        masks, corners = words[count : count + length], places[count : count + length]
        for i in range(length):
            middle = start + i * slope
            stop = np.int32(min(max(np.floor(middle + span) + 1, 0.0), breadth))
            first = np.int32(min(max(np.ceil(middle - span), 0.0) + skipped, stop))
            masks[i] = (1 << min(stop - first, WORD)) - 1 << (first & WORD - 1)
            corners[i] = i << 32 | first & -WORD
        # Lists are packed by always writing and sometimes advancing, with no branch to mispredict.
        for i in range(length):
            at = i * pitch + (np.uint32(corners[i]) >> 5)
            word = (
                np.int64(flattened[np.uintp(at + 1)]) << WORD | flattened[np.uintp(at)]
            ) & masks[i]
            words[np.uintp(count)], places[np.uintp(count)] = word, corners[i]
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
