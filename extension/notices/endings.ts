// Tells once how a run ended that no command of this window drove, also if that was before the window opened.
import * as vscode from 'vscode';
import { groupBy } from '../../compiler/group-by';
import { TaskQueue } from '../../runtime/system/queue';
import type { RunTarget, Standing } from '../../server/protocol';
import type { Context } from '../context';
import { button, hasEnded, notifyOutcome } from '../outcome';
import { MOST_AT_ONCE, notify } from '../prompts';

/** Long enough for a weekend. */
const RECENT_MS = 4 * 24 * 60 * 60 * 1000;

export function registerEndings({ server, pipelines, told }: Context): vscode.Disposable[] {
  /** How each listed run stood at the last look. One that is not its pipeline's latest leaves the list as it ends. */
  let before = new Map<string, { run: RunTarget['run']; updated: string }>();

  async function look(): Promise<void> {
    const listed = pipelines.all.flatMap(({ runs }) => runs);
    const now = new Map(listed.map((view) => [view.run.dir, view]));
    const left = [...before.values()].filter(({ run }) => !now.has(run.dir) && isActive(run));
    const ended = listed.filter(({ run, updated }) => {
      const last = before.get(run.dir);
      const isSame = last?.updated === updated && last.run.status === run.status;
      return !told.isDriven(run) && !isSame && !isActive(run) && Date.now() - Date.parse(updated) < RECENT_MS;
    });
    before = now;

    const news: Standing[] = [];
    for (const { run } of [...ended, ...left]) {
      const standing = await server.ask('pawl/standing', { run });
      if (!standing || standing.rewound || !hasEnded(standing.summary) || told.isDriven(run)) continue;
      if (told.add(standing.summary, standing.takenUp)) news.push(standing);
    }
    if (news.length > MOST_AT_ONCE) notifyMany(news);
    else news.forEach(notifyOne);
  }

  const looks = new TaskQueue();
  return [pipelines.onDidChange(() => looks.run(look))];
}

function isActive({ status }: RunTarget['run']): boolean {
  return status === 'running' || status === 'waiting';
}

function notifyOne({ summary: run, commands }: Standing): void {
  const hasLogs = commands.includes('pawl.logs');
  notifyOutcome(run, hasLogs ? { 'Show Logs': button('pawl.logs', { run }) } : {}, commands);
}

function notifyMany(news: Standing[]): void {
  const byStatus = groupBy(news, ({ summary }) => summary.status);
  const tally = [...byStatus].map(([status, { length }]) => `${length} ${status}`);
  notify(byStatus.has('failed') ? 'error' : 'info', `${news.length} runs have ended: ${tally.join(', ')}.`, {
    'Show Runs': () => vscode.commands.executeCommand('pawl.runs.focus'),
  });
}
