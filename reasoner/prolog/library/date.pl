% Dates: date(Year, Month, Day), or date/9 with the time, offset, zone and summer time too.

:- module(date, [format_time/3, format_time/4, parse_time/2, parse_time/3, date_time_value/3, day_of_the_week/2,
    day_of_the_year/2]).

format_time(Sink, Template, Time) :- '$time_text'(Template, Time, Text), format(Sink, "~s", [Text]).

format_time(Sink, Template, Time, Locale) :- must_be(oneof([posix]), Locale), format_time(Sink, Template, Time).

parse_time(Text, Stamp) :- parse_time(Text, _, Stamp).
parse_time(Text, Format, Stamp) :- '$parse_time'(Text, Format, Stamp).

date_time_value(Key, Date, Value) :- field(Key, Date, Value).

field(year, Date, Year) :- arg(1, Date, Year).
field(month, Date, Month) :- arg(2, Date, Month).
field(day, Date, Day) :- arg(3, Date, Day).
field(hour, date(_, _, _, Hour, _, _, _, _, _), Hour).
field(minute, date(_, _, _, _, Minute, _, _, _, _), Minute).
field(second, date(_, _, _, _, _, Second, _, _, _), Second).
field(utc_offset, date(_, _, _, _, _, _, Offset, _, _), Offset).
field(time_zone, date(_, _, _, _, _, _, _, Zone, _), Zone) :- Zone \== (-).
field(daylight_saving, date(_, _, _, _, _, _, _, _, Summer), Summer) :- Summer \== (-).
field(date, date(Year, Month, Day, _, _, _, _, _, _), date(Year, Month, Day)).
field(time, date(_, _, _, Hour, Minute, Second, _, _, _), time(Hour, Minute, Second)).

day_of_the_week(Date, Day) :- '$time_text'('%u', Date, Text), number_string(Day, Text).
day_of_the_year(Date, Day) :- '$time_text'('%j', Date, Text), number_string(Day, Text).
