"""Calendar periods: the bounds and labels of epochs."""

from dataclasses import dataclass
from datetime import UTC, date, datetime, time, timedelta
from zoneinfo import ZoneInfo, ZoneInfoNotFoundError

from analytics.errors import CotideError

UNITS = ("day", "week", "month", "quarter", "year")
DAYS = {"day": 1, "week": 7}
MONTHS = {"month": 1, "quarter": 3, "year": 12}


def zone_named(name: str) -> ZoneInfo:
    try:
        return ZoneInfo(name)
    except (ZoneInfoNotFoundError, ValueError, OSError):
        raise CotideError(
            f"unknown time zone {name!r}: give --timezone a name such as UTC or Europe/Berlin"
        ) from None


@dataclass(frozen=True)
class Period:
    index: int
    label: str
    start: datetime
    end: datetime


@dataclass(frozen=True)
class Calendar:
    """Numbers all periods of one unit, so that neighbours differ by one."""

    unit: str
    timezone: str = "UTC"

    def number(self, moment: datetime) -> int:
        day = moment.astimezone(zone_named(self.timezone)).date()
        if self.unit in DAYS:
            # Day 1 of the proleptic calendar is a Monday, so weeks start on Mondays.
            return (day.toordinal() - 1) // DAYS[self.unit]
        return (day.year * 12 + day.month - 1) // MONTHS[self.unit]

    def periods(self, first: datetime, last: datetime) -> list[Period]:
        """Every period from the one that holds `first` to the one that holds `last`."""
        numbers = range(self.number(first), self.number(last) + 1)
        return [
            Period(index, self._label(number), self._start(number), self._start(number + 1))
            for index, number in enumerate(numbers)
        ]

    def _first_day(self, number: int) -> date:
        if self.unit in DAYS:
            return date.min + timedelta(days=number * DAYS[self.unit])
        year, month = divmod(number * MONTHS[self.unit], 12)
        return date(year, month + 1, 1)

    def _start(self, number: int) -> datetime:
        return datetime.combine(self._first_day(number), time(), zone_named(self.timezone)).astimezone(UTC)

    def _label(self, number: int) -> str:
        day = self._first_day(number)
        if self.unit == "quarter":
            return f"{day.year}-Q{(day.month + 2) // 3}"
        return day.isoformat()[: {"year": 4, "month": 7}.get(self.unit, 10)]
