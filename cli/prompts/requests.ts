import type { Decision } from '../../runtime/operations/record-decision';
import type { Review } from '../../runtime/reading/review';
import { RunFollower } from '../../runtime/reading/runs';
import type { Request, RunSummary } from '../../runtime/summary';
import type { Context } from '../context';
import type { ResumeChoices } from '../driving/resume-options';
import { decisionAction, type RunAction } from '../driving/run-action';
import { indent, paragraphs } from '../terminal/line';
import { linesOf } from '../terminal/safe-text';
import { cautionLines } from '../views/cautions';
import { patchLine } from '../views/changes';
import { checksLines, fileLines, readReviews, sinceText } from '../views/review';
import { requestLines, titled } from '../views/run';
import { criterionLines } from '../views/stage';
import { prose } from '../views/text';
import { askFields, askText, choose } from './inputs';

const POLL_MS = 300;

interface Asking {
  context: Context;
  run: RunSummary;
  request: Request;
  signal: AbortSignal;
}

const ASKERS: Record<Request['kind'], (asking: Asking) => Promise<Decision | null>> = {
  approval: askApproval,
  checks: askApproval,
  question: askQuestion,
  permission: askPermission,
  'in-doubt': askDoubt,
};

/** Asks the user to decide a waiting run's first request. Null if they leave it waiting. */
export async function askForDecision(
  context: Context,
  run: RunSummary,
  choices: ResumeChoices,
  signal: AbortSignal,
  resume = true,
): Promise<RunAction | null> {
  const [request] = run.waiting;
  if (request === undefined) return null;
  const follower = new RunFollower(run.dir);
  const isOpen = (): boolean => follower.read().waiting.some(({ id }) => id === request.id);
  const controller = new AbortController();
  const abort = (): void => controller.abort();
  signal.addEventListener('abort', abort);
  const timer = setInterval(() => isOpen() || abort(), POLL_MS).unref();
  const asking = { context, run, request, signal: controller.signal };
  const decision = await ASKERS[request.kind](asking).finally(() => {
    clearInterval(timer);
    signal.removeEventListener('abort', abort);
  });
  context.out.print([[]]);

  if (!isOpen()) {
    context.out.print([['That request was settled from somewhere else.'], []]);
    return async () => follower.read();
  }
  return decision && decisionAction(run.dir, { ...decision, request: request.id }, choices, resume);
}

/** An approval is of the files that were shown, so it is asked for again if they have changed meanwhile. */
async function askApproval(asking: Asking): Promise<Decision | null> {
  const { context, run, request } = asking;
  const read = async (): Promise<Review | undefined> =>
    (await readReviews(run.dir, [request])).get(request.id);
  for (let review = await read(); ; ) {
    const decision = await askAbout(asking, review);
    if (decision?.kind !== 'approve') return decision;
    const shown = review?.now;
    review = await read();
    if (review?.now === shown) return decision;
    context.out.print([[], ['The files have changed since they were shown, so nothing was approved.'], []]);
  }
}

async function askAbout(
  { context, run, request, signal }: Asking,
  review: Review | undefined,
): Promise<Decision | null> {
  const { checks } = request;
  const stage = run.stages.find(({ id }) => id === request.stage);
  const others = stage?.criteria.filter(({ id }) => id !== request.criterion);
  const changes =
    review &&
    (checks
      ? checksLines(context, run, request.stage, checks, review)
      : titled(`Changed files, ${sinceText(review)}`, fileLines(review)));
  context.out.print(
    paragraphs(
      requestLines(request),
      indent(titled('The agent said', stage?.reply ? prose(stage.reply) : [])),
      indent(titled('Other criteria', others?.flatMap(criterionLines) ?? [])),
      indent(changes ?? []),
      indent(titled('Cautions', cautionLines(run.cautions))),
    ),
  );
  // An Enter that was typed while the run worked picks the first choice, which must not be to approve.
  const labels = {
    ...(review?.patch && { diff: 'Show the diff' }),
    later: 'Leave it waiting',
    approve: checks ? 'Approve the change to the checks' : 'Approve',
    reject: checks ? 'Reject it, and put the checks back' : 'Reject',
  };
  for (;;) {
    const choice = await choose('What is your decision?', Object.entries(labels), signal);
    if (choice === 'approve') return { kind: 'approve' };
    if (choice === 'reject') {
      const problem = (answer: string): string | null =>
        answer.trim() ? null : 'A rejection needs a reason.';
      const comment = await askText(checks ? 'Why not?' : 'What must change?', problem, signal);
      return comment === null ? null : { kind: 'reject', comment };
    }
    if (choice !== 'diff') return null;
    context.out.print([[], ...linesOf(review?.patch ?? '').map(patchLine)]);
  }
}

async function askQuestion({ context, request, signal }: Asking): Promise<Decision | null> {
  const { fields = {} } = request;
  context.out.print(requestLines({ ...request, fields: {} }));
  if (Object.keys(fields).length === 0) {
    const labels = { continue: 'Continue', later: 'Leave it waiting' };
    if ((await choose('Ready to go on?', Object.entries(labels), signal)) !== 'continue') return null;
  }
  const text = await askFields(fields, signal);
  return text && { kind: 'answer', text };
}

async function askPermission({ context, request, signal }: Asking): Promise<Decision | null> {
  context.out.print(requestLines(request));
  // A stray Enter picks the first choice, which must be the harmless one.
  const labels = { later: 'Leave it waiting', approve: 'Allow it once', reject: 'Refuse' };
  const choice = await choose('May the agent do this?', Object.entries(labels), signal);
  if (choice !== 'reject') return choice === 'approve' ? { kind: 'approve' } : null;
  const comment = await askText('What should it do instead?', () => null, signal);
  return comment === null ? null : { kind: 'reject', comment };
}

async function askDoubt({ context, request, signal }: Asking): Promise<Decision | null> {
  context.out.print(requestLines({ ...request, fields: {} }));
  // A stray Enter picks the first choice, which must be the harmless one.
  const labels = {
    later: 'Leave it waiting',
    done: 'It happened: go on',
    redo: 'It did not happen: run it again',
  };
  const choice = await choose('What happened?', Object.entries(labels), signal);
  if (choice !== 'done') return choice === 'redo' ? { kind: 'redo' } : null;
  const text = await askFields(request.fields ?? {}, signal);
  return text && { kind: 'done', text };
}
