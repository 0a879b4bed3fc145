// The remote's own row in the Runs view, and Refresh.
import * as vscode from 'vscode';
import { count } from '../../compiler/reporting/wording';
import type { Context } from '../context';
import { notify, withProgress } from '../prompts';
import { register } from '../register-command';
import { formatTime } from '../text';
import { iconOf, Row } from '../tree/row';
import type { ListedRun, Listing, Remotes } from './remotes';
import { SETTING } from './setting';

const REFRESH = 'pawl.refreshRemote';

export function registerRemote({ pipelines, remotes }: Context): vscode.Disposable[] {
  async function refresh(): Promise<void> {
    await pipelines.list();
    await withProgress('Pawl: fetching runs', remotes.refresh());
    if (remotes.listings.length === 0)
      notify('info', 'No pipeline here has a remote that is named for its runs.', {
        'Open Setting': () => vscode.commands.executeCommand('workbench.action.openSettings', SETTING),
      });
    for (const { problem } of remotes.listings) if (problem) notify('warning', problem);
  }
  return [remotes, register(REFRESH, refresh)];
}

/** A remote's runs are listed under their pipelines, so its row holds only those that cannot be. */
export function remoteRows(remotes: Remotes): Row[] {
  return remotes.listings.map((listing) => {
    const { folder, name, runs, problem, isOld } = listing;
    const id = `remote\n${folder}`;
    const strays = runs.filter((run) => run.status === 'damaged' || remotes.strays.includes(run.dir));
    return new Row({
      id,
      kind: 'other',
      label: 'Remote',
      description: `${standing(listing)} · ${name}`,
      notes: [problem ?? null, `${count(runs.length, 'run')} there went on outside this clone.`],
      icon: problem || isOld ? iconOf('qualified') : new vscode.ThemeIcon('cloud'),
      targets: { [REFRESH]: undefined },
      children: strays.length > 0 ? () => strays.map((run) => strayRow(id, run)) : undefined,
    });
  });
}

function standing({ fetched, fetching, problem, isOld }: Listing): string {
  if (!fetched) return fetching ? 'fetching…' : 'cannot be read';
  const time = `as of ${formatTime(fetched)}`;
  if (fetching) return `fetching… · ${time}`;
  return problem ? `old, cannot be read now · ${time}` : isOld ? `old · ${time}` : time;
}

function strayRow(parent: string, run: ListedRun): Row {
  const row = { id: `${parent}\n${run.id}`, kind: 'other' } as const;
  if (run.status === 'damaged')
    return new Row({
      ...row,
      label: 'Unreadable',
      description: run.id,
      notes: [run.reason],
      icon: iconOf('error'),
    });
  return new Row({
    ...row,
    label: run.name,
    description: `${run.status} · its pipeline is not here · ${run.id}`,
    notes: [`Check out a branch that has ${vscode.workspace.asRelativePath(run.pipeline)}.`],
    icon: iconOf(run.status),
  });
}
