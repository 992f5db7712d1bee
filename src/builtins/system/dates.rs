//! Time stamps, in seconds since 1970, and the dates that they stand for.

use jiff::civil::Date;
use jiff::fmt::strtime;
use jiff::tz::{Offset, TimeZone};
use jiff::{SignedDuration, Span, Timestamp, ZonedDateTime};

use super::{unify_atom, unify_float};
use crate::arith::State;
use crate::io::{Permissions, text_arg};
use crate::machine::{Machine, builtins};
use crate::term::{Atom, Cell, Error, Result};

builtins! {
    /// Stamp is the time now, in seconds since 1970.
    effect "get_time"(Stamp) => get_time;
    /// Date is `date(Year, Month, Day, Hour, Minute, Second, Offset, ZoneName, SummerTime)` for
    /// Stamp in Zone, which is `local`, `'UTC'` or an Offset in seconds west of Greenwich.
    effect "stamp_date_time"(Stamp, Date, Zone) => stamp_date_time;
    /// Stamp is the time of Date, a `date/9` or `date/3`, whose fields may overflow into the next.
    effect "date_time_stamp"(Date, Stamp) => date_time_stamp;
    /// Text is Time, a stamp or a date, written as the `strftime` Format says.
    effect "$time_text"(Format, Time, Text) => time_text;
}

fn get_time(m: &mut Machine, [stamp]: [Cell; 1]) -> Result<bool> {
    unify_float(m, stamp, State::unix_time().as_secs_f64())
}

/// The host's zone is part of its environment, so a sandboxed engine lives in UTC.
fn local_zone(m: &mut Machine) -> TimeZone {
    if m.state.get::<Permissions>().environment { TimeZone::system() } else { TimeZone::UTC }
}

fn zone_arg(m: &mut Machine, zone: Cell) -> Result<TimeZone> {
    let fixed =
        |west: i64| Offset::from_seconds((-west).try_into().ok()?).ok().map(TimeZone::fixed);
    match zone.as_atom().map(|name| m.atoms.text(name)) {
        _ if zone.is_var() => Ok(local_zone(m)),
        Some("local") => Ok(local_zone(m)),
        Some("UTC") => Ok(TimeZone::UTC),
        _ => zone.as_int().and_then(fixed).ok_or_else(|| Error::domain("timezone", zone)),
    }
}

fn out_of_range<E>(_: E) -> Error {
    Error::representation("time")
}

/// Rounded to microseconds, which is all that a float stamp of our day holds.
fn seconds_arg(m: &Machine, seconds: Cell) -> Result<SignedDuration> {
    let number = m.heap.as_number(seconds).ok_or_else(|| Error::expected("number", seconds))?;
    let exact = SignedDuration::try_from_secs_f64(number.to_f64()).map_err(out_of_range)?;
    exact.round(jiff::Unit::Microsecond).map_err(out_of_range)
}

fn stamp_arg(m: &Machine, stamp: Cell) -> Result<Timestamp> {
    Timestamp::from_duration(seconds_arg(m, stamp)?).map_err(out_of_range)
}

fn date_arg(m: &mut Machine, date: Cell) -> Result<ZonedDateTime> {
    let fields: Vec<Cell> = match m.heap.as_callable(date) {
        Some((name, args)) if m.atoms.text(name) == "date" && matches!(args.len(), 3 | 9) => {
            args.iter().map(|&field| m.heap.deref(field)).collect()
        }
        _ => return Err(Error::expected("date", date)),
    };
    let given = |index: usize| fields.get(index).copied().filter(|field| !field.is_var());
    let count = |index, first: i64| {
        given(index).map_or(Ok(0), |field| Ok::<_, Error>(m.int_arg(field)?.saturating_sub(first)))
    };
    let year = m.int_arg(fields[0])?.try_into().map_err(out_of_range)?;
    let (months, days, hours, minutes) = (count(1, 1)?, count(2, 1)?, count(3, 0)?, count(4, 0)?);
    let seconds = given(5).map_or(Ok(SignedDuration::ZERO), |field| seconds_arg(m, field))?;
    let zone = match given(6).or(given(7).filter(|&name| name != Atom::MINUS.into())) {
        Some(zone) => zone_arg(m, zone)?,
        None => local_zone(m),
    };
    let zoned = || {
        let none = Span::new();
        let mut time = Date::new(year, 1, 1)?.at(0, 0, 0, 0);
        // One at a time, since the fields of a span share a sign.
        for span in [
            none.try_months(months),
            none.try_days(days),
            none.try_hours(hours),
            none.try_minutes(minutes),
        ] {
            time = time.checked_add(span?)?;
        }
        time.checked_add(seconds)?.to_zoned_datetime(zone)
    };
    zoned().map_err(out_of_range)
}

fn stamp_date_time(m: &mut Machine, [stamp, date, zone]: [Cell; 3]) -> Result<bool> {
    let time = stamp_arg(m, stamp)?.to_zoned_datetime(zone_arg(m, zone)?);
    if zone.is_var() {
        unify_atom(m, zone, "local")?;
    }
    let info = time.time_zone().to_offset_info(time.timestamp());
    let (name, summer) = match m.heap.deref(zone).as_atom().map(|name| m.atoms.text(name)) {
        Some("local") => (info.abbreviation(), if info.dst().is_dst() { "true" } else { "false" }),
        Some(_) => ("UTC", "-"),
        None => ("-", "-"),
    };
    let second = f64::from(time.second()) + f64::from(time.subsec_nanosecond()) / 1e9;
    let fields = [
        Cell::int(time.year().into()),
        Cell::int(time.month().into()),
        Cell::int(time.day().into()),
        Cell::int(time.hour().into()),
        Cell::int(time.minute().into()),
        m.heap.float(second),
        Cell::int(-i64::from(time.offset().seconds())),
        m.atoms.transient(name).into(),
        m.atoms.intern(summer).into(),
    ];
    let built = m.heap.compound(m.atoms.intern("date"), &fields);
    m.unify(date, built)
}

fn date_time_stamp(m: &mut Machine, [date, stamp]: [Cell; 2]) -> Result<bool> {
    let seconds = date_arg(m, date)?.timestamp().as_duration().as_secs_f64();
    unify_float(m, stamp, seconds)
}

fn time_text(m: &mut Machine, [format, time, text]: [Cell; 3]) -> Result<bool> {
    let time = if time.is_compound() {
        date_arg(m, time)?
    } else {
        stamp_arg(m, time)?.to_zoned_datetime(local_zone(m))
    };
    let template = in_posix_locale(&text_arg(m, format)?);
    let written =
        strtime::format(template, &time).map_err(|_| Error::domain("time_format", format))?;
    unify_atom(m, text, &written)
}

/// Spells out the directives that `jiff` writes otherwise than SWI-Prolog does.
fn in_posix_locale(template: &str) -> String {
    const SPELLINGS: [(&str, &str); 5] = [
        ("%c", "%a %b %e %T %Y"),
        ("%+", "%a %b %e %T %Y"),
        ("%x", "%m/%d/%y"),
        ("%X", "%T"),
        ("%f", "%6f"),
    ];
    let spell = |piece: &str| {
        SPELLINGS.iter().fold(piece.to_owned(), |piece, (short, long)| piece.replace(short, long))
    };
    template.split("%%").map(spell).collect::<Vec<_>>().join("%%")
}
