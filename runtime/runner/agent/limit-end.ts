// When a limit ends, read from the words in which an agent reports it.

const MINUTE = 60_000;
const DAY = 24 * 60 * MINUTE;
const UNITS: Record<string, number> = { d: DAY, h: 60 * MINUTE, m: MINUTE, s: 1000, ms: 1 };
const MONTHS = ['jan', 'feb', 'mar', 'apr', 'may', 'jun', 'jul', 'aug', 'sep', 'oct', 'nov', 'dec'];
/** A time of day that has only just gone by means today, and not tomorrow. */
const JUST_PAST_MS = 15 * MINUTE;

const LEAD = '(?:reset(?:s|ting)?|again|retry(?:ing)?|until|regain access|available)';
const PART = String.raw`(\d+(?:\.\d+)?) ?(milliseconds?|ms|days?|d|hours?|hrs?|h|minutes?|mins?|m|seconds?|secs?|s)(?![a-z])`;
const SPAN = new RegExp(
  String.raw`(?:${LEAD} (?:in|after)|retry.?(?:delay|after))\W{1,6}((?:${PART}(?:,? (?:and )?)?)+)`,
  'i',
);
const COUNT = /(?:retry.?after|resets?.?in.?seconds)(.?ms)?\W{1,6}(\d+(?:\.\d+)?)(?![\d:-])/i;
const STAMP = /(?:limit reached\||resets?(?:.?at)?\W{1,6})(\d{13}|\d{10})\b/i;
const DATE = new RegExp(
  String.raw`${LEAD}(?:.?(?:at|on|after))?\W{1,6}(\d{4}-\d\d-\d\dT[\d:.]+(?:Z|[+-]\d\d:\d\d)|\w{3}, \d\d \w{3} \d{4} [\d:]{8} GMT)`,
  'i',
);
const CLOCK = new RegExp(
  `${LEAD} (?:at |on )?` +
    String.raw`(?:(?:(?<iso>\d{4}-\d\d-\d\d)|(?<month>${MONTHS.join('|')})[a-z]* (?<day>\d\d?)(?:st|nd|rd|th)?(?:,? (?<year>\d{4}))?),? (?:at )?)?` +
    String.raw`(?<hour>\d\d?)(?=:\d\d| ?[ap]m\b)(?::(?<minute>\d\d))?(?::\d\d)? ?(?<half>[ap]m)?` +
    String.raw`(?: ?\((?<zone>[^)]+)\)| ?\b(?<short>UTC|GMT|[ECMP][SD]?T|CES?T)\b)?`,
  'i',
);

/** In milliseconds since 1970. Undefined unless the text names a time that is still to come. */
export function limitEnd(text: string, now: number): number | undefined {
  const end = stampIn(text) ?? delayIn(text, now) ?? clockIn(text, now);
  return end !== undefined && end > now && end < now + 366 * DAY ? Math.ceil(end) : undefined;
}

function stampIn(text: string): number | undefined {
  const [, stamp] = STAMP.exec(text) ?? [];
  if (stamp) return Number(stamp.padEnd(13, '0'));
  const [, date] = DATE.exec(text) ?? [];
  return date ? Date.parse(date) : undefined;
}

function delayIn(text: string, now: number): number | undefined {
  const [, span] = SPAN.exec(text) ?? [];
  if (span) {
    return [...span.toLowerCase().matchAll(new RegExp(PART, 'g'))].reduce(
      (sum, [, count, unit = '']) =>
        sum + Number(count) * (UNITS[/^(ms|mil)/.test(unit) ? 'ms' : unit.charAt(0)] ?? 0),
      now,
    );
  }
  const [, inMs, count] = COUNT.exec(text) ?? [];
  return count ? now + Number(count) * (inMs ? 1 : 1000) : undefined;
}

/** A time with no zone is in this machine's, where the agent runs. */
function clockIn(text: string, now: number): number | undefined {
  const { iso, month, day, year, hour, minute = 0, half, zone, short } = CLOCK.exec(text)?.groups ?? {};
  const wallClock = hour === undefined ? undefined : wallClockOf(zone ?? short);
  if (!wallClock) return undefined;
  const hours = half ? (Number(hour) % 12) + (/p/i.test(half) ? 12 : 0) : Number(hour);
  const time = (hours * 60 + Number(minute)) * MINUTE;
  const today = wallClock(now) - (wallClock(now) % DAY);
  const thisYear = new Date(today).getUTCFullYear();
  const inYear = (each: number): number =>
    Date.UTC(each, MONTHS.indexOf(`${month}`.toLowerCase()), Number(day));
  const years = year ? [Number(year)] : [thisYear, thisYear + 1];
  const days = iso ? [Date.parse(iso)] : month ? years.map(inYear) : [today, today + DAY];
  return days
    .filter(Number.isFinite)
    .map((midnight) => {
      // Twice, since the zone's offset may change between the first guess and the moment itself.
      const corrected = (guess: number): number => guess + midnight + time - wallClock(guess);
      return corrected(corrected(midnight + time));
    })
    .find((moment) => moment > now - JUST_PAST_MS);
}

/** Gives what the zone's clocks show at a moment, as if that were UTC. Undefined for a zone that is not known. */
function wallClockOf(timeZone: string | undefined): ((moment: number) => number) | undefined {
  try {
    const format = new Intl.DateTimeFormat('en-US', { timeZone, timeZoneName: 'longOffset' });
    return (moment) => {
      const [, sign, hours = 0, minutes = 0] = /GMT([+-])(\d\d):(\d\d)/.exec(format.format(moment)) ?? [];
      return moment + (sign === '-' ? -1 : 1) * (Number(hours) * 60 + Number(minutes)) * MINUTE;
    };
  } catch {
    return undefined;
  }
}
