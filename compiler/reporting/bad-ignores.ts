// Warns of each `pawl-ignore` comment that does not do what it seems to.
import { CODES } from '../codes';
import type { Ignore } from './ignores';
import type { Report } from './report';
import { quote } from './wording';

const SEVERITIES = new Map(Object.entries(CODES).map(([code, { severity }]) => [code, severity]));

/** Codes that appear or not depending on the machine or the calling pipeline, so never count as unused. */
const CONTEXT_DEPENDENT = new Set(['shellcheck', 'uncovered-requirement', 'unused-policy', 'unused-setup']);

/** Unless the checks were `complete`, an unused comment is not reported: its rule may not have run. */
export function reportBadIgnores(report: Report, { complete }: { complete: boolean }): void {
  for (const ignore of report.unusedIgnores()) {
    const message = faultOf(ignore, report, complete);
    if (!message) continue;
    const edits =
      ignore.removal && SEVERITIES.has(ignore.code) ? [{ ...ignore.removal, text: '' }] : undefined;
    report.add('bad-ignore', ignore.at, message, edits && { title: 'Remove the comment', edits });
  }
}

function faultOf(
  { code, firstLine, lastLine }: Ignore,
  report: Report,
  complete: boolean,
): string | undefined {
  if (code === '')
    return 'This comment names no code. Write the one to silence, as in "pawl-ignore: ears-vague".';
  if (CONTEXT_DEPENDENT.has(code)) return undefined;
  const severity = SEVERITIES.get(code);
  if (!severity) {
    const advice = report.didYouMean(code, SEVERITIES.keys()) ?? 'Use the code that the warning shows.';
    return `No warning has the code ${quote(code)}. ${advice}`;
  }
  if (severity === 'error' || code === 'bad-ignore')
    return `${quote(code)} ${severity === 'error' ? 'is an error, which ' : ''}cannot be silenced. Remove the comment.`;
  if (!complete) return undefined;
  const place = firstLine === lastLine ? `line ${firstLine}` : `lines ${firstLine} to ${lastLine}`;
  return `There is no ${quote(code)} on ${place} to silence. Remove the comment, or move it to the warning's line.`;
}
