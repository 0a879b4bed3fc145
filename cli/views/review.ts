// What a person is asked to approve: the work since the last approval, or a change to the checks.
import { count, fitText, listSome } from '../../compiler/reporting/wording';
import { briefNames } from '../../runtime/git/coverage/newly-ignored';
import { Fold } from '../../runtime/reading/fold';
import { type Review, readReview } from '../../runtime/reading/review';
import { secretsOf } from '../../runtime/runner/secrets/env-files';
import type { ChangedChecks, Request, RunSummary } from '../../runtime/summary';
import type { Context } from '../context';
import { dim, indent, type Line, paragraphs, WRAP } from '../terminal/line';
import { linesOf } from '../terminal/safe-text';
import { changeLines, patchLine } from './changes';
import { mark } from './marks';
import { nextLines } from './next-commands';
import { titled } from './run';
import { checkOutputLines } from './stage';
import { oneLine } from './text';

const MOST_REVIEWS = 5;
const MOST_FAILURES = 5;
const PATCH_LINES = 40;
const LONGEST_LINE = 300;

/** The reviews of the first few requests, by their ids. A patch may reach a CI log, so it is masked as logs are. */
export async function readReviews(dir: string, requests: Request[]): Promise<Map<string, Review>> {
  const reviews = new Map<string, Review>();
  const asked = requests.filter(({ kind }) => kind === 'approval' || kind === 'checks');
  if (asked.length === 0) return reviews;
  const { state } = new Fold(dir);
  const secrets = secretsOf(state);
  for (const request of asked.slice(0, MOST_REVIEWS)) {
    const review = await readReview(state, request);
    if (review) reviews.set(request.id, { ...review, patch: secrets.mask(review.patch) });
  }
  return reviews;
}

/** For output that cannot ask, and so shows the start of a change to the checks at once. */
export async function reviewLines(context: Context, run: RunSummary, requests: Request[]): Promise<Line[]> {
  const reviews = await readReviews(run.dir, requests);
  return paragraphs(
    ...requests.map(({ id, stage, checks }) => {
      const review = reviews.get(id);
      if (!review) return [];
      return checks
        ? checksLines(context, run, stage, checks, review)
        : titled(`Files to approve at ${stage}, changed ${sinceText(review)}`, fileLines(review));
    }),
  );
}

export function sinceText({ since }: Review): string {
  return since === null ? 'since the run started' : `since ${since} was approved`;
}

export function ignoredText(paths: string[]): string {
  return `These files are ignored, so their content is not shown: ${briefNames(paths).join(', ')}.`;
}

export function fileLines({ changes, ignored, edited }: Review): Line[] {
  // A stage that has installed packages must not push its source off the list.
  const hidden = new Set(ignored);
  const notes = [
    ignored.length > 0 && ignoredText(ignored),
    edited.length > 0 && `Edited while the run waited: ${listSome(edited)}.`,
  ];
  return [
    ...(changes.length === 0 ? [['None']] : changeLines(changes.filter(({ path }) => !hidden.has(path)))),
    ...notes.flatMap((note): Line[] => (note ? [[WRAP, dim(note)]] : [])),
  ];
}

export function checksLines(
  context: Context,
  run: RunSummary,
  stage: string,
  { failures }: ChangedChecks,
  review: Review,
): Line[] {
  const patch = review.patch ? linesOf(review.patch) : [];
  const shown = patch.slice(0, PATCH_LINES).map((line) => fitText(line, LONGEST_LINE));
  const more = patch.length - shown.length;
  const isCut = more > 0 || shown.some((line, index) => line !== patch[index]);
  const args = ['diff', run.id, ...(review.stage === null ? [] : ['--stage', review.stage])];
  const failing = failures
    .slice(0, MOST_FAILURES)
    .flatMap(({ criterion, message, output }): Line[] => [
      [mark('failed'), ' ', WRAP, `Criterion ${criterion}: ${oneLine(message)}`],
      ...indent(checkOutputLines(output, isOfTests(run, stage, criterion))),
    ]);
  if (failures.length > MOST_FAILURES) failing.push([dim(`and ${failures.length - MOST_FAILURES} more`)]);
  return paragraphs(
    titled(`The checks that stage ${stage} changed`, [
      ...fileLines(review),
      ...(shown.length > 0 ? [[], ...shown.map(patchLine)] : []),
      ...(more > 0 ? [[dim(`and ${count(more, 'more line')}`)]] : []),
      ...(isCut ? nextLines(context, [{ args, purpose: 'read it all, with the other changes' }], run) : []),
    ]),
    titled('What fails without that change', failing),
  );
}

function isOfTests({ stages }: RunSummary, stage: string, criterion: string): boolean {
  const criteria = stages.find(({ id }) => id === stage)?.criteria;
  return criteria?.find(({ id }) => id === criterion)?.evidence === 'tests';
}
