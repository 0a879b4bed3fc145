// Merge Branch: says what goes into which branch, asks, and merges.
import { join } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import * as vscode from 'vscode';
import { count, listSome } from '../../compiler/reporting/wording';
import type { MergePlan, RunTarget } from '../../server/protocol';
import type { Context } from '../context';
import { saveEdits } from '../files';
import { button } from '../outcome';
import { type Buttons, notify, showDialog, withProgress } from '../prompts';
import { mergeBranch } from './git-merge';

const MOST_NAMED = 8;
const SOURCE_CONTROL: Buttons = {
  'Open Source Control': () => vscode.commands.executeCommand('workbench.view.scm'),
};

export async function merge(context: Context, { run }: RunTarget): Promise<void> {
  const plan = await planFor(context, run);
  const into = plan && (await confirm(plan, run));
  if (plan && into) await carryOut(context, run, plan, into, false);
}

/** Says why not, if there is no merge to offer. */
async function planFor({ server }: Context, run: RunTarget['run']): Promise<MergePlan | undefined> {
  if (!(await saveEdits())) return undefined;
  const plan = await server.ask('pawl/mergePlan', { run });
  if (!('reason' in plan)) return plan;
  const { kind, reason } = plan;
  const again = { ...SOURCE_CONTROL, 'Try Again': button('pawl.merge', { run }) };
  notify(
    kind === 'needless' ? 'info' : 'warning',
    kind === 'needless' ? reason : `Run ${run.id} was not merged. ${reason}`,
    kind === 'uncommitted' ? again : {},
  );
  return undefined;
}

async function confirm(plan: MergePlan, run: RunTarget['run']): Promise<string | undefined> {
  const { top, branch, current, choices, warnings } = plan;
  const only = choices.length === 1 ? choices[0]?.into : undefined;
  const titles = choices.map(({ into }) => {
    if (into !== current) return `Switch to ${into} and Merge`;
    return only ? `Merge${warnings.length > 0 ? ' Anyway' : ''}` : `Merge into ${into}`;
  });
  const detail = [
    `It is the work of run ${run.id} of ${run.name}.`,
    ...choices.map(
      ({ into, commits, files }) =>
        `${into} gets ${count(commits, 'commit')} and ${count(files.length, 'changed file')}` +
        `${files.length > 0 ? `: ${listSome(files, MOST_NAMED)}` : ''}.`,
    ),
    only !== current && `Your checkout ${top} is on ${current ?? 'no branch'}.`,
    ...warnings.map((warning) => `⚠ ${warning}`),
  ];
  const question = `Merge ${branch}${only ? ` into ${only}` : ''}?`;
  const answer = await showDialog(question, detail.filter(Boolean).join('\n\n'), titles);
  return answer && choices[titles.indexOf(answer)]?.into;
}

async function carryOut(
  context: Context,
  run: RunTarget['run'],
  shown: MergePlan,
  into: string,
  keepConflicts: boolean,
): Promise<void> {
  // A dialog or a notification may have been open for hours.
  const plan = await planFor(context, run);
  if (!plan) return;
  if (!isDeepStrictEqual(plan, shown)) return merge(context, { run });

  const { top, branch } = plan;
  const result = await withProgress(`Pawl: merging ${branch}`, mergeBranch(plan, into, keepConflicts));
  await context.server.tell('pawl/didMoveBranches', {});
  if (result.kind === 'merged') return notify('info', `Merged ${branch} into ${into}. Nothing was pushed.`);
  if (result.kind === 'refused') return notify('error', `${branch} was not merged. ${result.reason}`);

  const conflict = `${branch} conflicts with ${into} in ${listSome(result.files, MOST_NAMED)}`;
  if (!keepConflicts)
    return notify('warning', `${conflict}, so nothing was changed.`, {
      'Merge and Resolve': () =>
        carryOut(context, run, plan, into, true).catch(({ message }: Error) => notify('error', message)),
    });
  notify('warning', `${conflict}. Resolve that, then commit in Source Control.`, SOURCE_CONTROL);
  await vscode.commands.executeCommand('vscode.open', vscode.Uri.file(join(top, result.files[0] ?? '')));
}
