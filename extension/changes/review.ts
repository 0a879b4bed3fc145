// Shows what a person is asked to approve, with the decision in the editor's title.
import * as vscode from 'vscode';
import type { RequestTarget } from '../../server/protocol';
import { approveWithComment, reject } from '../commands/decide';
import type { Context } from '../context';
import { button, showOutput } from '../outcome';
import { pickTarget } from '../pick-target';
import { notify, showDialog } from '../prompts';
import { register } from '../register-command';
import { approvalNotes, keyOf, waitingIn } from '../requests';
import { brief } from '../text';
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

  const own = await context.server.ask('pawl/review', { run, request });
  // With nothing new since the last approval, as for a second sign-off, all the run's changes are shown.
  const isNew = own && (own.changes.length > 0 || own.since === null);
  const changes = isNew ? own : await context.server.ask('pawl/changes', { run });
  const notes = approvalNotes(context.pipelines, target);
  if (changes.changes.length === 0) {
    const headline = request.checks
      ? 'The change is in none of the files that count as checks.'
      : 'This run has changed no file.';
    const choice = await showDialog(headline, [request.message, ...notes].join('\n\n'), [
      'Approve',
      'Reject',
    ]);
    if (choice) await button(choice === 'Approve' ? 'pawl.approve' : 'pawl.reject', target)();
    return;
  }

  const scope = request.checks ? 'the checks of ' : isNew ? '' : 'all up to ';
  const title = `Review ${scope}${brief(request.stage, 40)} (${run.id}, ${request.id})`;
  const earlier = tabs().filter(({ label }) => label.startsWith(title));
  await vscode.window.tabGroups.close(earlier);
  const kept = Object.entries(opened(context)).filter(([each]) =>
    tabs().some(({ label }) => label.startsWith(each)),
  );
  await context.extension.workspaceState.update(OPENED, {
    ...Object.fromEntries(kept),
    [title]: keyOf(target),
  });
  const output = request.checks?.failures.flatMap((failure) => failure.output ?? []).join('\n\n');
  if (notes.length > 0)
    notify('warning', notes.join(' '), output ? { 'Show Output': () => showOutput(context, output) } : {});
  await showChanges(title, run.dir, changes);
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
