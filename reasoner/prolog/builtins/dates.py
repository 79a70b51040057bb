"""The built-ins that turn time stamps into dates and text, and back. An offset is in seconds west of Greenwich."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import UTC, datetime, timedelta, timezone
from typing import TYPE_CHECKING

from reasoner.prolog.builtins.natives import Answers, native
from reasoner.prolog.errors import domain_error, iso_error, need_integer, need_text, type_error
from reasoner.syntax.terms import Compound, String, Term, Variable

if TYPE_CHECKING:
    from reasoner.prolog.engine import Engine

# The letters after % that every platform's strftime knows, and those that are spelt with them.
PORTABLE = "aAbBdHIjmMpSUwWyYzZGuV%"
SPELT = {"F": "%Y-%m-%d", "T": "%H:%M:%S", "D": "%m/%d/%y", "R": "%H:%M", "h": "%b", "n": "\n", "t": "\t"}
SPELT |= {"c": "%a %b %e %H:%M:%S %Y", "+": "%a %b %e %H:%M:%S %Y", "x": "%m/%d/%y", "X": "%T", "r": "%I:%M:%S %p"}


@contextmanager
def within_the_calendar() -> Iterator[None]:
    """Years run from 1 to 9999."""
    try:
        yield
    except (OverflowError, ValueError, OSError):
        raise iso_error("representation_error", "time") from None


def need_number(term: Term) -> float:
    if not isinstance(term, int | float):
        raise type_error("number", term)
    return term


def zone_at(offset: Term) -> timezone:
    return timezone(timedelta(seconds=-need_integer(offset)))


def moment_of(term: Term) -> datetime:
    """A stamp, or a `date` term. Fields may be out of range, and those at the end left open."""
    if isinstance(term, int | float):
        return datetime.fromtimestamp(term).astimezone()
    if not (isinstance(term, Compound) and term.name == "date" and len(term.args) in (3, 9)):
        raise type_error("time", term)
    fields: list[Term] = [*term.args, *[Variable()] * (9 - len(term.args))]
    year, *given, offset, zone, _ = fields
    defaults = 1, 1, 0, 0, 0
    month, day, hours, minutes, seconds = (
        default if isinstance(field, Variable) else field for field, default in zip(given, defaults, strict=True)
    )
    years, month = divmod(12 * need_integer(year) + need_integer(month) - 1, 12)
    moment = datetime(years, month + 1, 1) + timedelta(
        need_integer(day) - 1, need_number(seconds), minutes=need_integer(minutes), hours=need_integer(hours)
    )
    if not isinstance(offset, Variable):
        return moment.replace(tzinfo=zone_at(offset))
    return moment.replace(tzinfo=UTC) if zone == "UTC" else moment.astimezone()


@native("date_time_stamp")
def date_time_stamp(engine: "Engine", date: Term, stamp: Term) -> Answers:
    with within_the_calendar():
        return date, moment_of(date).timestamp()


@native("stamp_date_time")
def stamp_date_time(engine: "Engine", stamp: Term, date: Term, zone: Term) -> Answers:
    with within_the_calendar():
        moment = datetime.fromtimestamp(need_number(stamp), UTC)
        name, summer = "UTC" if zone == "UTC" else "-", "-"
        if zone == "local" or isinstance(zone, Variable):
            import time

            moment, zone = moment.astimezone(), "local"
            name, summer = moment.tzname() or "-", "true" if time.localtime(moment.timestamp()).tm_isdst else "false"
        elif zone != "UTC":
            moment = moment.astimezone(zone_at(zone))
    offset = -int((moment.utcoffset() or timedelta()).total_seconds())
    seconds = moment.second + moment.microsecond / 1e6
    return stamp, Compound("date", *moment.timetuple()[:5], seconds, offset, name, summer), zone


def formatted(template: str, moment: datetime) -> str:
    def field(match: re.Match[str]) -> str:
        modifier, letter = match.groups()
        if letter == "f":
            return f"{moment.microsecond:06}000"[: int(modifier) if modifier.isdigit() else 6]
        if modifier + letter == ":z":
            return re.sub(r"(\d\d)$", r":\1", moment.strftime("%z"))
        padded = {"e": moment.day, "k": moment.hour, "l": (moment.hour - 1) % 12 + 1, "s": int(moment.timestamp())}
        if modifier or not letter or letter not in (*PORTABLE, *SPELT, *padded):
            raise domain_error("time_format", match[0])
        if letter in padded:
            return f"{padded[letter]:2}"
        return formatted(SPELT[letter], moment) if letter in SPELT else moment.strftime(match[0])

    return re.sub(r"%([\d:]?)(.?)", field, template)


@native("$time_text")
def time_text(engine: "Engine", template: Term, time: Term, text: Term) -> Answers:
    with within_the_calendar():
        return template, time, String(formatted(need_text(template), moment_of(time)))


@native("$parse_time")
def parse_time(engine: "Engine", text: Term, format: Term, stamp: Term) -> Answers:
    from email.utils import parsedate_to_datetime

    for name, parse in ("iso_8601", datetime.fromisoformat), ("rfc_1123", parsedate_to_datetime):
        try:
            return text, name, parse(need_text(text)).timestamp()
        except (ValueError, OverflowError):
            continue
    return False
