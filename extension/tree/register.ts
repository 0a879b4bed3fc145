// The Runs view. It asks the server only for the rows that are open.
import * as vscode from 'vscode';
import { count } from '../../compiler/reporting/wording';
import type { DamagedRun, PipelineView, RunView } from '../../server/protocol';
import type { Context } from '../context';
import { register } from '../register-command';
import { remoteRows } from '../remote/register';
import { waitingIn } from '../requests';
import type { Server } from '../server';
import { formatTime, placeText } from '../text';
import { each, iconOf, type More, Pages, Row, reopened } from './row';
import { RunRows } from './run-rows';

export function registerTree({ server, pipelines, remotes }: Context): vscode.Disposable[] {
  const pages = new Pages();
  const changes = new vscode.EventEmitter<undefined>();
  const roots = (): Row[] => {
    // With no rows, VS Code shows the view's welcome text, which asks for trust.
    const all = vscode.workspace.isTrusted ? pipelines.all : [];
    return [
      ...remoteRows(remotes),
      ...all.map((pipeline) => pipelineRow({ server, pages }, pipeline, all.length === 1)),
    ];
  };
  const view = vscode.window.createTreeView<Row>('pawl.runs', {
    showCollapseAll: true,
    treeDataProvider: {
      onDidChangeTreeData: changes.event,
      getTreeItem: (row) => row,
      getChildren: (row) => (row ? row.children?.() : roots()),
      getParent: (row) => row.parent,
    },
  });

  /** Goes to the first thing that has failed or waits. */
  async function revealUrgent(): Promise<void> {
    let found: Row | undefined;
    for (let row = roots().find(isUrgent); row; row = (await row.children?.())?.find(isUrgent)) found = row;
    if (found && view.visible) await view.reveal(found, { select: false });
  }
  // A refresh may take the row away meanwhile, which VS Code reports as an error.
  const opened = (): void => void (view.visible && revealUrgent().catch(() => {}));
  let hasRows = false;

  function refresh(): void {
    const { length } = waitingIn(pipelines);
    view.badge = length > 0 ? { value: length, tooltip: `${count(length, 'request')} waiting` } : undefined;
    changes.fire(undefined);
    if (!hasRows) opened();
    hasRows = pipelines.all.some(({ runs }) => runs.length > 0);
  }
  return [
    view,
    changes,
    view.onDidChangeVisibility(opened),
    pipelines.onDidChange(refresh),
    remotes.onDidChange(refresh),
    vscode.workspace.onDidGrantWorkspaceTrust(refresh),
    register<More>('pawl.runs.more', (more) => {
      if (more) pages.extend(more);
      refresh();
    }),
  ];
}

const isUrgent = ({ urgent }: Row): boolean => urgent;

const needsPerson = ({ run, waiting }: RunView): boolean =>
  waiting.length > 0 || run.status === 'failed' || run.status === 'interrupted';

// The rows of pipelines and their runs.

const FIRST_RUNS = 10;
const TO_RUN = ['pawl.run', 'pawl.runTo', 'pawl.runInWorktree', 'pawl.showGraph', 'pawl.doctor'];
const TOP = { line: 0, character: 0 };

interface Source {
  server: Server;
  pages: Pages;
}

function pipelineRow(source: Source, pipeline: PipelineView, alone: boolean): Row {
  const { uri, name, valid, runs } = pipeline;
  const path = vscode.workspace.asRelativePath(vscode.Uri.parse(uri));
  const shown = runs.find(({ waiting }) => waiting.length > 0) ?? runs[0];
  const icon =
    valid && shown
      ? iconOf(shown.sign)
      : new vscode.ThemeIcon('layers', valid ? undefined : new vscode.ThemeColor('list.errorForeground'));
  return new Row({
    ...reopened(uri, alone || runs.length > 0),
    urgent: runs.some(needsPerson),
    kind: 'pipeline',
    label: name,
    description: [
      !valid && 'has errors',
      shown?.label.split(' · ')[0],
      shown?.run.place?.short,
      path !== name && path,
    ]
      .filter(Boolean)
      .join(' · '),
    icon,
    targets: each([...(valid ? TO_RUN : []), 'pawl.cleanUp'], { uri }),
    click: ['pawl.reveal', { uri, range: { start: TOP, end: TOP } }],
    children: () => runRows(source, pipeline),
  });
}

async function runRows(source: Source, { uri, runs: current }: PipelineView): Promise<Row[]> {
  const { server, pages } = source;
  const { runs, total } = await server.ask('pawl/runs', { uri, limit: pages.limit(uri, FIRST_RUNS) });
  if (total === 0) {
    const icon = new vscode.ThemeIcon('play');
    const description = 'it has no runs yet';
    return [
      new Row({
        id: `${uri}\nnone`,
        kind: 'other',
        label: 'Run Pipeline',
        description,
        icon,
        click: ['pawl.run', { uri }],
      }),
    ];
  }
  // A run that is running or waiting is shown however old it is.
  const listed = new Set(runs.map((run) => ('damage' in run ? run.dir : run.run.dir)));
  const shown = [...runs, ...current.filter(({ run }) => !listed.has(run.dir))];
  return [
    ...shown.map((run, age) =>
      'damage' in run ? damagedRow(uri, run) : runRow(source, uri, run, age === 0),
    ),
    ...pages.more(uri, shown.length, total),
  ];
}

function runRow({ server, pages }: Source, uri: string, view: RunView, latest: boolean): Row {
  const { run, label, reason, outdated, actions, waiting, cautions, sign, spent } = view;
  const { dir } = run;
  const id = `${uri}\n${dir}\n${run.started}`;
  const [standing = '', ...progress] = label.split(' · ');
  const commands = actions.filter(({ target }) => !target.stage).map(({ command }) => command);
  return new Row({
    id,
    kind: 'run',
    label: standing,
    // A narrow view cuts the end, so a place that is not this folder is also given first.
    description: [run.place?.short, formatTime(run.started), spent, placeText(run), run.id]
      .filter(Boolean)
      .join(' · '),
    notes: [...progress, reason, ...cautions, outdated && 'The pipeline has changed since it started.'],
    icon: iconOf(sign),
    targets: { ...each(commands, { run }), 'pawl.showGraph': { uri, dir } },
    async children() {
      const whole = await server.ask('pawl/run', { uri, dir });
      return whole ? new RunRows(id, whole, pages).rows() : [];
    },
    open: latest || waiting.length > 0,
    urgent: (latest || waiting.length > 0) && needsPerson(view),
  });
}

function damagedRow(uri: string, { id, dir, damage, newer }: DamagedRun): Row {
  return new Row({
    id: `${uri}\n${dir}`,
    kind: 'run',
    label: newer ? 'Made by a newer Pawl' : 'Damaged',
    description: id,
    notes: [damage],
    icon: iconOf('error'),
    targets: each(newer ? ['pawl.remove'] : ['pawl.repair', 'pawl.remove'], { uri, id }),
  });
}
