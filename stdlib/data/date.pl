% Working with dates

:- module(date, [format_time/3, format_time/4, date_time_value/3, day_of_the_week/2, date/1]).

%! format_time(+Output, +Format, +Time)
%! format_time(+Output, +Format, +Time, +Locale)
%  Writes Time, a stamp or a date, as the `strftime` Format says. Output is as for format/3.
%  Names of months and days are English in every Locale.
format_time(Output, Format, Time) :-
    '$time_text'(Format, Time, Text),
    format(Output, '~a', [Text]).

format_time(Output, Format, Time, _) :-
    format_time(Output, Format, Time).

%! date_time_value(?Key, +Date, ?Value)
%  Value is a field of a `date/9`: `year`, `month`, `day`, `hour`, `minute`, `second`,
%  `utc_offset`, `time_zone` or `daylight_saving`; or its `date/3` or `time/3`.
date_time_value(Key, date(Year, Month, Day, Hour, Minute, Second, Offset, Zone, Summer), Value) :-
    Fields = [ year-Year, month-Month, day-Day, hour-Hour, minute-Minute, second-Second,
               utc_offset-Offset, time_zone-Zone, daylight_saving-Summer,
               date-date(Year, Month, Day), time-time(Hour, Minute, Second)
             ],
    (   var(Key)
    ->  member(Key-Found, Fields)
    ;   memberchk(Key-Found, Fields)
    ),
    Found \== (-),
    Value = Found.

%! day_of_the_week(+Date, -Weekday)
%  The `date(Year, Month, Day)` falls on Weekday, from 1 for Monday to 7 for Sunday.
day_of_the_week(Date, Weekday) :-
    '$time_text'('%u', Date, Text),
    atom_number(Text, Weekday).

%! date(-Today)
%  Today is `date(Year, Month, Day)` in the local time zone.
date(Today) :-
    get_time(Now),
    stamp_date_time(Now, Date, local),
    date_time_value(date, Date, Today).
