import type { Result } from '../diagnostic';
import { quote } from '../reporting/wording';

const UNITS = { d: 86_400_000, h: 3_600_000, m: 60_000, s: 1000, ms: 1 };
const AMOUNT = '\\d+(?:\\.\\d+)?';
const NUMBER = new RegExp(`^${AMOUNT}$`);
const DURATION = new RegExp(
  `^${Object.keys(UNITS)
    .map((unit) => `(?:(${AMOUNT})${unit} ?)?`)
    .join('')}$`,
);

/** Milliseconds, from text such as `500ms` or `1h30m`. */
export function parseDuration(text: string): Result<number> {
  if (NUMBER.test(text)) {
    return {
      ok: false,
      message: `${quote(text)} has no unit. Write ${text}s for seconds or ${text}m for minutes.`,
    };
  }
  const amounts = text === '' ? null : DURATION.exec(text);
  if (!amounts) {
    return {
      ok: false,
      message: `${quote(text)} is not a duration. Write one like 500ms, 30s, 10m, 1h30m or 7d.`,
    };
  }
  const ms = Math.round(
    Object.values(UNITS).reduce((sum, unit, i) => sum + unit * Number(amounts[i + 1] ?? 0), 0),
  );
  return Number.isSafeInteger(ms)
    ? { ok: true, value: ms }
    : { ok: false, message: `${quote(text)} is too long a duration. Write a shorter one.` };
}

/** The exact duration as a pipeline would write it: `1h30m`, `1s500ms`. */
export function formatDuration(ms: number): string {
  let rest = Math.max(0, Math.round(ms));
  let text = '';
  for (const [name, unit] of Object.entries(UNITS)) {
    if (rest >= unit) text += `${Math.floor(rest / unit)}${name}`;
    rest %= unit;
  }
  return text || '0s';
}
