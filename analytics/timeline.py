"""Which stretch of time the data really covers, and the epoch length that suits it."""

from datetime import datetime, timedelta
from typing import NamedTuple

MAX_EPOCHS = 5_000
STRAY_GAP = timedelta(days=3 * 365)
STRAY_SHARE = 0.01
LONGEST_SPAN = {"day": timedelta(days=21), "week": timedelta(weeks=20), "month": timedelta(days=3 * 365)}
LONGEST_SPAN |= {"quarter": timedelta(days=10 * 365), "year": timedelta.max}


class Occupied(NamedTuple):
    """A period that holds data."""

    first: datetime
    records: int


def without_strays(occupied: list[Occupied], early: bool = True, late: bool = True) -> list[Occupied]:
    """Drop a few records at either end that lie years from the rest, and further than the rest is long."""
    total = sum(period.records for period in occupied)
    groups: list[list[Occupied]] = []
    for period in occupied:
        if not groups or period.first - groups[-1][-1].first > STRAY_GAP:
            groups.append([])
        groups[-1].append(period)
    # Even the smallest file may hold one stray post, with the interactions in its text.
    few = max(STRAY_SHARE * total, min(5, total / 5))
    large = [place for place, group in enumerate(groups) if sum(period.records for period in group) > few]
    if not large:
        return occupied
    first, last = large[0] if early else 0, large[-1] if late else len(groups) - 1
    span = groups[large[-1]][-1].first - groups[large[0]][0].first
    while first > 0 and groups[first][0].first - groups[first - 1][-1].first <= span:
        first -= 1
    while last + 1 < len(groups) and groups[last + 1][0].first - groups[last][-1].first <= span:
        last += 1
    return [period for group in groups[first : last + 1] for period in group]


def suitable_unit(span: timedelta) -> str:
    return next(unit for unit, longest in LONGEST_SPAN.items() if span <= longest)
