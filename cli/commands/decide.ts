// `pawl approve`, `reject`, `answer` and `resolve`: decisions on what a run waits for.
import type { Decision } from '../../runtime/operations/record-decision';
import { findRun, findWaitingRun } from '../../runtime/reading/runs';
import { findShared } from '../arguments/find-run';
import { readAssignments } from '../arguments/flags';
import type { Context } from '../context';
import { drive } from '../driving/drive';
import { choicesOf, type ResumeFlags } from '../driving/resume-options';
import { decisionAction } from '../driving/run-action';
import { EXIT } from '../exit';
import { refusal } from '../failure';

export interface DecisionFlags extends ResumeFlags {
  request?: string;
  stage?: string;
  by?: string;
  resume: boolean;
  message?: string;
  input?: string[];
  done?: boolean;
  redo?: boolean;
}

function runToDecide(context: Context, id: string | undefined): Promise<string> {
  const folder = process.cwd();
  return findShared(context, id, (store) =>
    id === undefined ? findWaitingRun(store, folder) : findRun(store, id, folder),
  );
}

async function decide(
  context: Context,
  id: string | undefined,
  decision: Decision,
  flags: DecisionFlags,
  reviewed?: string,
): Promise<number> {
  const { request, stage, by, resume } = flags;
  const dir = await runToDecide(context, id);
  const choices = choicesOf(flags);
  if (!resume && (choices.files || choices.plan || context.takeOver)) {
    throw refusal(
      'usage',
      'With --no-resume the run does not go on. Give --restore, --keep-files, --pinned, --accept-changes or --take-over to "pawl resume" instead.',
    );
  }
  context.prompts &&= resume;
  const action = decisionAction(dir, { request, stage, by, ...decision }, choices, resume, reviewed);
  const exit = await drive(context, action, choices);
  return resume ? exit : EXIT.ok;
}

export function approve(context: Context, [id]: string[], flags: DecisionFlags): Promise<number> {
  const [, request = flags.request, reviewed] = /^(.+)@(.+)$/.exec(flags.request ?? '') ?? [];
  if (reviewed && !flags.resume)
    throw refusal('usage', 'With --no-resume the files are not looked at. Give --request without "@".');
  return decide(context, id, { kind: 'approve', comment: flags.message }, { ...flags, request }, reviewed);
}

export function reject(context: Context, [id]: string[], flags: DecisionFlags): Promise<number> {
  if (!flags.message?.trim())
    throw refusal('usage', 'A rejection needs a reason: say with -m what must change.');
  return decide(context, id, { kind: 'reject', comment: flags.message }, flags);
}

export function answer(context: Context, [id]: string[], flags: DecisionFlags): Promise<number> {
  const text = readAssignments(flags.input);
  return decide(context, id, { kind: 'answer', text }, flags);
}

export function resolve(context: Context, [id]: string[], flags: DecisionFlags): Promise<number> {
  if (flags.done === flags.redo) {
    throw refusal('usage', 'Give either --done, if the effect happened, or --redo, if it did not.');
  }
  if (flags.redo && flags.input?.length)
    throw refusal('usage', '-i gives the outputs for --done. With --redo, the work does.');
  const text = readAssignments(flags.input);
  return decide(context, id, flags.done ? { kind: 'done', text } : { kind: 'redo' }, flags);
}
