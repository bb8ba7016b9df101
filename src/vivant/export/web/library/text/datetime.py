"""Dates, times and spans, with no zones. A scene that reads the clock cannot be compared."""

import datetime as native
import re
from functools import total_ordering
from time import gmtime, strftime
from typing import Any, NamedTuple

from vivant.export.web.compiler.errors import Unsupported
from vivant.export.web.library import js

__all__ = ["date", "datetime", "time", "timedelta"]

_SECOND, _DAY = 10**6, 86_400 * 10**6
_ISO_FORMAT = re.compile(r"(\d{4})-(\d\d)-(\d\d)(?:.(\d\d):(\d\d)(?::(\d\d)(?:\.(\d{6}))?)?)?")
_PARSED_DIGITS = {"Y": "4", "m": "1,2", "d": "1,2", "H": "1,2", "M": "1,2", "S": "1,2"}
WEEKDAYS = "Monday Tuesday Wednesday Thursday Friday Saturday Sunday"
MONTHS = "January February March April May June July August September October November December"


@total_ordering
class timedelta:
    def __init__(
        self,
        days: float = 0,
        seconds: float = 0,
        microseconds: float = 0,
        milliseconds: float = 0,
        minutes: float = 0,
        hours: float = 0,
        weeks: float = 0,
    ) -> None:
        total = (((weeks * 7 + days) * 24 + hours) * 60 + minutes) * 60 + seconds
        self._span = round(total * _SECOND + milliseconds * 1000 + microseconds)
        self.days, rest = divmod(self._span, _DAY)
        self.seconds, self.microseconds = divmod(rest, _SECOND)

    def total_seconds(self) -> float:
        return self._span / _SECOND

    def __add__(self, other: object) -> Any:
        return (
            timedelta(0, 0, self._span + other._span)
            if isinstance(other, timedelta)
            else NotImplemented
        )

    def __sub__(self, other: "timedelta") -> Any:
        return self + -other

    def __neg__(self) -> "timedelta":
        return self * -1

    def __abs__(self) -> "timedelta":
        return timedelta(0, 0, abs(self._span))

    def __mul__(self, factor: float) -> "timedelta":
        return timedelta(0, 0, self._span * factor)

    __rmul__ = __mul__

    def __truediv__(self, other: Any) -> Any:
        is_span = isinstance(other, timedelta)
        return self._span / other._span if is_span else timedelta(0, 0, self._span / other)

    def __floordiv__(self, other: Any) -> Any:
        is_span = isinstance(other, timedelta)
        return self._span // other._span if is_span else timedelta(0, 0, self._span // other)

    def __mod__(self, other: "timedelta") -> "timedelta":
        return timedelta(0, 0, self._span % other._span)

    def __divmod__(self, other: "timedelta") -> tuple[int, "timedelta"]:
        return self // other, self % other

    def __bool__(self) -> bool:
        return self._span != 0

    def __eq__(self, other: object) -> bool:
        return isinstance(other, timedelta) and self._span == other._span

    def __lt__(self, other: "timedelta") -> bool:
        return self._span < other._span

    def __hash__(self) -> int:
        return hash((self.days, self.seconds, self.microseconds))

    def __repr__(self) -> str:
        parts = {"days": self.days, "seconds": self.seconds, "microseconds": self.microseconds}
        shown = ", ".join([f"{name}={count}" for name, count in parts.items() if count])
        return f"datetime.timedelta({shown or 0})"

    def __str__(self) -> str:
        days = f"{self.days} day{'s' * (abs(self.days) != 1)}, " if self.days else ""
        clock = f"{self.seconds // 3600}:{self.seconds // 60 % 60:02}:{self.seconds % 60:02}"
        return days + clock + (f".{self.microseconds:06}" if self.microseconds else "")


def _ordinal(year: int, month: int, day: int) -> int:
    """Years are counted from March, so that a leap day comes last."""
    years, months = divmod(12 * year + month - 3, 12)
    leaps = years // 4 - years // 100 + years // 400
    return 365 * years + leaps + (153 * months + 2) // 5 + day - 306


class IsoCalendarDate(NamedTuple):
    year: int
    week: int
    weekday: int


class struct_time(NamedTuple):
    tm_year: int
    tm_mon: int
    tm_mday: int
    tm_hour: int
    tm_min: int
    tm_sec: int
    tm_wday: int
    tm_yday: int
    tm_isdst: int


@total_ordering
class date:
    def __init__(self, year: int, month: int, day: int) -> None:
        self.year, self.month, self.day = year, month, day
        last = _ordinal(year, month + 1, 0)
        if not (1 <= year <= 9999 and 1 <= month <= 12 and day >= 1 and self.toordinal() <= last):
            raise ValueError("year, month or day is out of range")

    @classmethod
    def fromordinal(cls, number: int) -> "date":
        year = number * 400 // 146_097 + 2
        while _ordinal(year, 1, 1) > number:
            year -= 1
        month = max(n for n in range(1, 13) if _ordinal(year, n, 1) <= number)
        return cls(year, month, number - _ordinal(year, month, 0))

    def toordinal(self) -> int:
        return _ordinal(self.year, self.month, self.day)

    def weekday(self) -> int:
        return (self.toordinal() - 1) % 7

    def isoweekday(self) -> int:
        return self.weekday() + 1

    def _day_of_year(self) -> int:
        return self.toordinal() - _ordinal(self.year, 1, 0)

    def isocalendar(self) -> IsoCalendarDate:
        """A week belongs to the year of its Thursday."""
        thursday = date.fromordinal(self.toordinal() + 3 - self.weekday())
        return IsoCalendarDate(thursday.year, (thursday._day_of_year() + 6) // 7, self.isoweekday())

    def timetuple(self) -> struct_time:
        day = self.year, self.month, self.day
        return struct_time(*day, *self._clock()[:3], self.weekday(), self._day_of_year(), -1)

    @classmethod
    def fromisoformat(cls, text: str) -> Any:
        found = _ISO_FORMAT.fullmatch(text)
        if found is None:
            return js.gap(f"fromisoformat of {text!r}")
        parts = [int(each) for each in found.groups() if each]
        if cls is date and len(parts) > 3:
            raise ValueError(f"Invalid isoformat string: {text!r}")
        return cls(*parts)

    def replace(self, **changes: int) -> "date":
        return date(**{"year": self.year, "month": self.month, "day": self.day} | changes)

    def isoformat(self) -> str:
        return f"{self.year:04}-{self.month:02}-{self.day:02}"

    __str__ = isoformat

    def _clock(self) -> tuple[int, int, int, int]:
        return 0, 0, 0, 0

    def strftime(self, format: str) -> str:
        weekday, month = WEEKDAYS.split()[self.weekday()], MONTHS.split()[self.month - 1]
        fields = {"A": weekday, "a": weekday[:3], "B": month, "b": month[:3], "%": "%"}
        fields |= {"d": f"{self.day:02}", "m": f"{self.month:02}", "y": f"{self.year % 100:02}"}
        fields |= {"Y": str(self.year), "j": f"{self._day_of_year():03}"}
        hour, minute, second, microsecond = self._clock()
        fields |= {"H": f"{hour:02}", "M": f"{minute:02}", "S": f"{second:02}"}
        fields |= {"I": f"{hour % 12 or 12:02}", "p": "AM" if hour < 12 else "PM"}
        fields |= {"f": f"{microsecond:06}", "e": f"{self.day:2}", "u": str(self.isoweekday())}
        fields |= {"w": str(self.isoweekday() % 7), "V": f"{self.isocalendar().week:02}"}
        fields |= {"U": f"{(self._day_of_year() + 6 - self.isoweekday() % 7) // 7:02}"}
        fields |= {"W": f"{(self._day_of_year() + 6 - self.weekday()) // 7:02}"}
        fields |= {"F": date.isoformat(self), "T": f"{hour:02}:{minute:02}:{second:02}"}
        letters, text = iter(format), ""
        for letter in letters:
            if letter != "%":
                text += letter
            elif (code := next(letters, "%")) == "-":
                text += str(int(fields.get(next(letters)) or js.gap(f"{format} in strftime")))
            else:
                text += fields.get(code) or js.gap(f"%{code} in strftime")
        return text

    def __format__(self, spec: str) -> str:
        return self.strftime(spec) if spec else str(self)

    def __add__(self, span: timedelta) -> "date":
        return date.fromordinal(self.toordinal() + span.days)

    __radd__ = __add__

    def __sub__(self, other: Any) -> Any:
        if isinstance(other, date):
            return timedelta(self.toordinal() - other.toordinal())
        return date.fromordinal(self.toordinal() - other.days)

    def __eq__(self, other: object) -> bool:
        return (
            type(other) is type(self)
            and isinstance(other, date)
            and self.toordinal() == other.toordinal()
        )

    def __lt__(self, other: "date") -> bool:
        return self.toordinal() < other.toordinal()

    def __hash__(self) -> int:
        return self.toordinal()

    def __repr__(self) -> str:
        return f"datetime.date({self.year}, {self.month}, {self.day})"


class datetime(date):
    def __init__(
        self,
        year: int,
        month: int,
        day: int,
        hour: int = 0,
        minute: int = 0,
        second: int = 0,
        microsecond: int = 0,
    ) -> None:
        super().__init__(year, month, day)
        self.hour, self.minute, self.second, self.microsecond = hour, minute, second, microsecond
        if not all(
            0 <= n < end for n, end in zip(self._clock(), (24, 60, 60, _SECOND), strict=True)
        ):
            raise ValueError("hour, minute, second or microsecond is out of range")

    @staticmethod
    def now() -> Any:
        return js.gap("datetime.now, since a scene that reads the clock cannot be compared")

    @classmethod
    def combine(cls, date: date, time: "time") -> "datetime":
        return cls(date.year, date.month, date.day, *time.moment._clock())

    @classmethod
    def strptime(cls, text: str, format: str) -> "datetime":
        """Only of numbers."""
        literal, *parts = format.split("%")
        pattern = re.escape(literal)
        for part in parts:
            if part[:1] not in _PARSED_DIGITS:
                js.gap(f"%{part[:1]} in strptime")
            pattern += rf"(?P<{part[0]}>\d{{{_PARSED_DIGITS[part[0]]}}}){re.escape(part[1:])}"
        if not (found := re.fullmatch(pattern, text)):
            raise ValueError(f"time data {text!r} does not match format {format!r}")
        given = {"Y": 1900, "m": 1, "d": 1} | found.groupdict()
        return cls(*[int(given.get(code, 0)) for code in _PARSED_DIGITS])

    def time(self) -> "time":
        return time(*self._clock())

    def _clock(self) -> tuple[int, int, int, int]:
        return self.hour, self.minute, self.second, self.microsecond

    def _since_start(self) -> timedelta:
        seconds = 3600 * self.hour + 60 * self.minute + self.second
        return timedelta(self.toordinal(), seconds, self.microsecond)

    def date(self) -> "date":
        return date(self.year, self.month, self.day)

    def replace(self, **changes: int) -> "datetime":
        clock = {"hour": self.hour, "minute": self.minute, "second": self.second}
        day = {"year": self.year, "month": self.month, "day": self.day}
        return datetime(**day | clock | {"microsecond": self.microsecond} | changes)

    def isoformat(self, sep: str = "T", timespec: str = "auto") -> str:
        lengths = {"hours": 2, "minutes": 5, "seconds": 8, "milliseconds": 12, "microseconds": 15}
        lengths["auto"] = 15 if self.microsecond else 8
        return super().isoformat() + sep + self.strftime("%T.%f")[: lengths[timespec]]

    def __str__(self) -> str:
        return self.isoformat(" ")

    def __add__(self, span: timedelta) -> "datetime":
        total = self._since_start() + span
        clock = total.seconds // 3600, total.seconds // 60 % 60, total.seconds % 60
        day = date.fromordinal(total.days)
        return datetime(day.year, day.month, day.day, *clock, total.microseconds)

    __radd__ = __add__

    def __sub__(self, other: Any) -> Any:
        if isinstance(other, datetime):
            return self._since_start() - other._since_start()
        return self + -other

    def __eq__(self, other: object) -> bool:
        return isinstance(other, datetime) and self._since_start() == other._since_start()

    def __lt__(self, other: Any) -> Any:
        return self._since_start() < other._since_start()

    def __hash__(self) -> int:
        return hash(self._since_start())

    def __repr__(self) -> str:
        clock = self._clock()[: 4 if self.microsecond else 3 if self.second else 2]
        return f"datetime.datetime{(self.year, self.month, self.day, *clock)}"


@total_ordering
class time:
    def __init__(
        self, hour: int = 0, minute: int = 0, second: int = 0, microsecond: int = 0
    ) -> None:
        self.moment = datetime(1900, 1, 1, hour, minute, second, microsecond)
        self.hour, self.minute, self.second, self.microsecond = self.moment._clock()

    def strftime(self, format: str) -> str:
        return self.moment.strftime(format)

    def isoformat(self, timespec: str = "auto") -> str:
        return self.moment.isoformat("T", timespec).partition("T")[2]

    __str__ = isoformat

    def __format__(self, spec: str) -> str:
        return self.strftime(spec) if spec else str(self)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, time) and self.moment == other.moment

    def __lt__(self, other: "time") -> Any:
        return self.moment < other.moment

    def __hash__(self) -> int:
        return hash(self.moment)

    def __repr__(self) -> str:
        return repr(self.moment).replace("datetime(1900, 1, 1, ", "time(")


def _gmtime(seconds: float) -> struct_time:
    return (datetime(1970, 1, 1) + timedelta(0, seconds // 1)).timetuple()._replace(tm_isdst=0)


def _strftime(format: str, moment: Any) -> str:
    return datetime(*moment[:6]).strftime(format)


SUBSTITUTES = [(gmtime, _gmtime), (strftime, _strftime)]


@js.freezes(native.time)
def _freeze_time(clock: native.time) -> tuple[object, tuple[object, ...]]:
    if clock.tzinfo:
        raise Unsupported("a time with a time zone")
    return time, (clock.hour, clock.minute, clock.second, clock.microsecond)


@js.freezes(native.datetime)
def _freeze_moment(moment: native.datetime) -> tuple[object, tuple[object, ...]]:
    if moment.tzinfo:
        raise Unsupported("a datetime with a time zone")
    return type(moment), (*moment.timetuple()[:6], moment.microsecond)


@js.freezes(native.timedelta)
def _freeze_span(span: native.timedelta) -> tuple[object, tuple[object, ...]]:
    return timedelta, (span.days, span.seconds, span.microseconds)


@js.freezes(native.date)
def _freeze_date(day: native.date) -> tuple[object, tuple[object, ...]]:
    return type(day), (day.year, day.month, day.day)
