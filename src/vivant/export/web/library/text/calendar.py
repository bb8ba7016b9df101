"""`calendar`, in English and with weeks that start on Monday."""

from datetime import date

from vivant.export.web.library.text.datetime import MONTHS, WEEKDAYS

__all__ = [
    "day_abbr",
    "day_name",
    "isleap",
    "month_abbr",
    "month_name",
    "monthcalendar",
    "monthrange",
    "weekday",
]

day_name, month_name = WEEKDAYS.split(), ["", *MONTHS.split()]
day_abbr, month_abbr = ([name[:3] for name in names] for names in (day_name, month_name))


def isleap(year: int) -> bool:
    return year % (4 if year % 100 else 400) == 0


def weekday(year: int, month: int, day: int) -> int:
    return date(year, month, day).weekday()


def monthrange(year: int, month: int) -> tuple[int, int]:
    days = 28 + isleap(year) if month == 2 else 30 if month in (4, 6, 9, 11) else 31
    return date(year, month, 1).weekday(), days


def monthcalendar(year: int, month: int) -> list[list[int]]:
    first, count = monthrange(year, month)
    days = [0] * first + [*range(1, count + 1)] + [0] * (-(first + count) % 7)
    return [days[n : n + 7] for n in range(0, len(days), 7)]
