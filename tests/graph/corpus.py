"""Small files of posts: two groups of users with their own words, and a storm from the second week on."""

import csv
import random
from datetime import UTC, datetime, timedelta

MONDAY = datetime(2024, 1, 1, tzinfo=UTC)
COLUMNS = ("id", "author", "time", "text")
WORDS = {
    "cook": ["bread", "flour", "oven", "yeast", "butter", "dough", "recipe", "garlic"],
    "rider": ["bicycle", "saddle", "pedal", "helmet", "gravel", "chain", "tyre", "sprint"],
}
STORM = ["storm", "flood", "thunder", "warning"]
FIT = ("fit", "--epoch", "week", "--topics", 4, "--communities", 3, "--sweeps", 10, "--threads", 1)
TRACK = ("track", "storm", "--words", "storm,flood", "--epoch", "week")


def posts(*weeks):
    """Sixty posts for each of these weeks. Every week brings each group a new user."""
    return [row for week in weeks for row in _week(week)]


def with_reposts(*weeks):
    """Every third post reposts the user whom it names."""
    return [
        (id, author, at, text if place % 3 else f"RT {text.split()[-1]}: {text}")
        for place, (id, author, at, text) in enumerate(posts(*weeks))
    ]


def _week(week):
    chance = random.Random(week)
    for number in range(60):
        group = chance.choice(list(WORDS))
        author, friend = (f"{group}{place}" for place in chance.sample(range(6 + week), 2))
        words = chance.choices(STORM if week and chance.random() < 0.3 else WORDS[group], k=6)
        at = MONDAY + timedelta(weeks=week, hours=2 * number)
        yield f"{week}-{number}", author, at.isoformat(), f"{' '.join(words)} @{friend}"


def write_table(path, rows, columns=COLUMNS):
    with path.open("w", newline="", encoding="utf-8") as file:
        csv.writer(file).writerows([columns, *rows])
    return path
