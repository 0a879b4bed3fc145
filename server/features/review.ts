// A review as the editor shows it: the files, and a page of what to know before approving them.
import { stripVTControlCharacters } from 'node:util';
import { wrapAnsi } from 'fast-wrap-ansi';
import { listSome } from '../../compiler/reporting/wording';
import { linesAtComplaint } from '../../runtime/errors/check-output';
import { failedStages, foldedCautions } from '../../runtime/reading/cautions';
import { Fold } from '../../runtime/reading/fold';
import { type Review, readReview } from '../../runtime/reading/review';
import { readRun } from '../../runtime/reading/runs';
import { cautionText } from '../../runtime/summary';
import type { Caution, Request, Requests, ReviewView, RunSummary, SeenFiles } from '../protocol';

/** The diff editor does not wrap lines, and may have half a small window for each side. */
const COLUMNS = 72;
const MOST_OUTPUT_LINES = 20;

export async function reviewView({
  run,
  request,
  seen,
}: Requests['pawl/review']['params']): Promise<ReviewView | null> {
  const { state } = new Fold(run.dir);
  const own = await readReview(state, request);
  // With nothing new since the last approval, as for a second sign-off, all the run's changes are shown.
  const whole = own?.changes.length === 0 && own.since !== null;
  const review = whole ? await readReview(state, request, true) : own;
  if (!review) return null;
  const { patch: _patch, ...files } = review;
  const summary = readRun(run.dir);
  const sections = [
    editsSection(review, seen),
    failuresSection(request, summary),
    failedSection(summary),
    cautionsSection(foldedCautions(summary.cautions)),
  ].filter((lines) => lines.length > 0);
  const notes = sections.length > 0 ? [[wrapped(request.message)], ...sections] : [];
  return { ...files, whole, notes: notes.map((lines) => `${lines.join('\n')}\n`).join('\n') };
}

function editsSection({ edited, versions, now }: Review, seen: SeenFiles | undefined): string[] {
  const lines = edited.length > 0 ? [wrapped(`Edited while the run waited: ${listSome(edited)}.`)] : [];
  if (!seen || seen.now === now) return lines;
  const [before, after] = [new Map(Object.entries(seen.versions)), new Map(Object.entries(versions))];
  const paths = [...new Set([...before.keys(), ...after.keys()])];
  const changed = paths.filter((path) => before.get(path) !== after.get(path)).sort();
  const which = changed.length > 0 ? listSome(changed) : 'files that the run wrote';
  return [wrapped(`Changed since your last review: ${which}.`), ...lines];
}

function failuresSection({ stage, checks }: Request, { stages }: RunSummary): string[] {
  const criteria = stages.find(({ id }) => id === stage)?.criteria;
  const failures = (checks?.failures ?? []).flatMap(({ criterion, message, output }) => {
    const { text, tests = [] } = criteria?.find(({ id }) => id === criterion) ?? {};
    const lines = linesAtComplaint(output, tests.length > 0, MOST_OUTPUT_LINES);
    return [
      item(`Criterion ${criterion}: ${text ? `"${text}" ` : ''}${message}`),
      ...lines.map((line) => wrapped(line, '    ')),
    ];
  });
  return failures.length > 0 ? ['What fails without this change to the checks:', ...failures] : [];
}

/** The files alone do not show that a part of the work is missing. */
function failedSection(run: RunSummary): string[] {
  const failed = failedStages(run);
  return failed.length > 0 ? [wrapped(`Stages that failed: ${listSome(failed)}.`)] : [];
}

function cautionsSection(cautions: Caution[]): string[] {
  return cautions.length > 0 ? ['Cautions:', ...cautions.map((each) => item(cautionText(each)))] : [];
}

function item(text: string): string {
  return `- ${wrapped(text, '  ').trimStart()}`;
}

/** Only a line that has to be wrapped loses its own indentation. */
function wrapped(text: string, margin = ''): string {
  const room = COLUMNS - margin.length;
  return stripVTControlCharacters(text)
    .replace(/.+/g, (line) => (line.length > room ? wrapAnsi(line, room, { hard: true }) : line))
    .replace(/^(?=.)/gm, margin);
}
