// Shows what a person is asked to approve, with the decision in the editor's title.
import * as vscode from 'vscode';
import type { RequestTarget } from '../../server/protocol';
import { approveWithComment, reject } from '../commands/decide';
import type { Context } from '../context';
import { saveEdits } from '../files';
import { button } from '../outcome';
import { pickTarget } from '../pick-target';
import { notify, showDialog } from '../prompts';
import { register } from '../register-command';
import { keyOf, waitingIn } from '../requests';
import { brief } from '../text';
import { noteSeen, seenFiles } from './seen';
import { showChanges } from './stored-files';

/** The state key for each review tab's request. Tabs outlive a reload, and VS Code exposes only their titles. */
const OPENED = 'reviews';
type Opened = Record<string, string>;

const opened = ({ extension }: Context): Opened => extension.workspaceState.get<Opened>(OPENED, {});
const tabs = (): vscode.Tab[] => vscode.window.tabGroups.all.flatMap((group) => group.tabs);

function keyIn(context: Context, tab: vscode.Tab | undefined): string | undefined {
  return Object.entries(opened(context)).find(([title]) => tab?.label.startsWith(title))?.[1];
}

function stillWaiting(context: Context, key: string | undefined): RequestTarget | undefined {
  return waitingIn(context.pipelines).find((waiting) => keyOf(waiting) === key);
}

async function review(context: Context, given?: RequestTarget): Promise<void> {
  const target = given ?? (await pickTarget(context, 'pawl.review'));
  if (!target) return;
  const { run, request } = target;
  // A lens may know of a request a moment sooner than the list.
  if (!stillWaiting(context, keyOf(target))) await context.pipelines.list();
  if (!stillWaiting(context, keyOf(target)))
    return notify('info', `${run.name} has moved on, and no longer waits for that approval.`);

  // Approve would save them, and pass them on.
  if (!(await saveEdits())) return;
  const shown = await context.server.ask('pawl/review', { run, request, seen: seenFiles(context, target) });
  if (!shown) return notify('info', `Run ${run.id} has no file checkpoints, so it has no files to review.`);
  const { changes, whole, notes, folder, edited, now } = shown;
  if (changes.length === 0) {
    const headline = request.checks
      ? 'The change is in none of the files that count as checks.'
      : 'The files are as they were when the run started.';
    await noteSeen(context, target, shown);
    const choice = await showDialog(headline, notes || request.message, ['Approve', 'Reject']);
    if (choice) void button(choice === 'Approve' ? 'pawl.approve' : 'pawl.reject', target)();
    return;
  }

  const scope = request.checks ? 'the checks of ' : whole ? 'all up to ' : '';
  const title = `Review ${scope}${brief(request.stage, 40)} (${run.id}, ${request.id})`;
  await vscode.window.tabGroups.close(tabs().filter((tab) => keyIn(context, tab) === keyOf(target)));
  const kept = Object.entries(opened(context)).filter(([each]) =>
    tabs().some(({ label }) => label.startsWith(each)),
  );
  await context.extension.workspaceState.update(OPENED, {
    ...Object.fromEntries(kept),
    [title]: keyOf(target),
  });
  const after = folder === null ? undefined : { folder, paths: edited, version: now };
  if (await showChanges(title, run.dir, { ...shown, after })) await noteSeen(context, target, shown);
}

export function registerReview(context: Context): vscode.Disposable[] {
  const { tabGroups } = vscode.window;
  const inView = (): RequestTarget | undefined =>
    stillWaiting(context, keyIn(context, tabGroups.activeTabGroup.activeTab));
  let reviewing = false;
  let waiting = new Set<string>();

  function offerDecision(): void {
    if (reviewing === (inView() !== undefined)) return;
    reviewing = !reviewing;
    void vscode.commands.executeCommand('setContext', 'pawl.reviewing', reviewing);
  }

  function closeDecided(): void {
    const before = waiting;
    waiting = new Set(waitingIn(context.pipelines).map(keyOf));
    const decided = tabs().filter((tab) => {
      const key = keyIn(context, tab) ?? '';
      return before.has(key) && !waiting.has(key);
    });
    if (decided.length > 0) void tabGroups.close(decided);
    offerDecision();
  }

  const decision = (command: (context: Context, target: RequestTarget) => Promise<void>) => () => {
    const target = inView();
    return target && command(context, target);
  };
  return [
    register<RequestTarget>('pawl.review', (target) => review(context, target)),
    register('pawl.review.approve', decision(approveWithComment)),
    register('pawl.review.reject', decision(reject)),
    context.pipelines.onDidChange(closeDecided),
    tabGroups.onDidChangeTabs(offerDecision),
    tabGroups.onDidChangeTabGroups(offerDecision),
  ];
}
