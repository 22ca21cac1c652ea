"""Finding out which pictures overlap which."""

from collections.abc import Sequence
from itertools import combinations
from typing import TypeAlias

import numpy as np
from scipy.cluster.hierarchy import DisjointSet

from robustlib.arrays import Seed
from robustlib.images.matching import QUICK, THOROUGH, Features, detect, match_features
from robustlib.images.pairs import Alignment, align_pair
from robustlib.images.reading import Picture

Pair: TypeAlias = tuple[int, int]
Links: TypeAlias = dict[Pair, Alignment]  # links[i, j] maps picture i to picture j

PARTNERS = 5
GLANCE = 300  # features a picture, when guessing its partners


def find_links(pictures: Sequence[Picture], rng: Seed) -> tuple[Links, list[list[int]]]:
    """Return the overlaps found, and the groups of pictures that they connect, largest first.

    A quick look usually connects everything. Only if it does not is there a thorough one.
    """
    links: Links = {}
    groups = DisjointSet(range(len(pictures)))
    for detail in (QUICK, THOROUGH):
        if groups.n_subsets == 1:
            break
        features = [detect(picture, detail) for picture in pictures]
        untried = by_promise(features)
        while True:
            untried = [pair for pair in untried if not groups.connected(*pair)]
            link_count = len(links)
            for i, j in shortlist(untried, len(pictures)):
                untried.remove((i, j))
                if found := align_pair(pictures[i], pictures[j], (features[i], features[j]), rng):
                    links[i, j] = found
                    groups.merge(i, j)
            if len(links) == link_count:
                break
    return links, sorted(map(sorted, groups.subsets()), key=len, reverse=True)


def by_promise(features: Sequence[Features]) -> list[Pair]:
    """Return all pairs of pictures, first those whose strongest features match most often."""
    strongest = [Features(f.points[:GLANCE], f.descriptors[:GLANCE], f.pixel) for f in features]
    return sorted(
        combinations(range(len(features)), 2),
        key=lambda pair: -len(match_features(strongest[pair[0]], strongest[pair[1]], 0.7)),
    )


def shortlist(pairs: list[Pair], picture_count: int) -> list[Pair]:
    """Keep the first few pairs of each picture, so that the work grows with their number alone."""
    chosen, seen = [], np.zeros(picture_count, dtype=int)
    for i, j in pairs:
        if min(seen[i], seen[j]) < PARTNERS:
            chosen.append((i, j))
        seen[[i, j]] += 1
    return chosen
