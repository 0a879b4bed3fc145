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
import { each, iconOf, type More, Pages, Row } from './row';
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
    },
  });

  function refresh(): void {
    const { length } = waitingIn(pipelines);
    view.badge = { value: length, tooltip: `${count(length, 'request')} waiting` };
    changes.fire(undefined);
  }
  return [
    view,
    changes,
    pipelines.onDidChange(refresh),
    remotes.onDidChange(refresh),
    vscode.workspace.onDidGrantWorkspaceTrust(refresh),
    register<More>('pawl.runs.more', (more) => {
      if (more) pages.extend(more);
      refresh();
    }),
  ];
}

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
  return new Row({
    id: uri,
    kind: 'pipeline',
    label: name,
    description: [!valid && 'has errors', path !== name && path].filter(Boolean).join(' · '),
    icon: new vscode.ThemeIcon('layers', valid ? undefined : new vscode.ThemeColor('list.errorForeground')),
    targets: each([...(valid ? TO_RUN : []), 'pawl.cleanUp'], { uri }),
    click: ['pawl.reveal', { uri, range: { start: TOP, end: TOP } }],
    children: () => runRows(source, pipeline),
    open: alone || runs.length > 0,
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
  const { run, label, reason, outdated, actions, waiting, cautions, qualified } = view;
  const { dir } = run;
  const id = `${uri}\n${dir}\n${run.started}`;
  const [standing = '', ...progress] = label.split(' · ');
  const commands = actions.filter(({ target }) => !target.stage).map(({ command }) => command);
  return new Row({
    id,
    kind: 'run',
    label: standing,
    // A narrow view cuts the end, so a place that is not this folder is also given first.
    description: [run.place?.short, formatTime(run.started), placeText(run), run.id]
      .filter(Boolean)
      .join(' · '),
    notes: [...progress, reason, ...cautions, outdated && 'The pipeline has changed since it started.'],
    icon: iconOf(qualified ? 'qualified' : run.status),
    targets: { ...each(commands, { run }), 'pawl.showGraph': { uri, dir } },
    async children() {
      const whole = await server.ask('pawl/run', { uri, dir });
      return whole ? new RunRows(id, whole, pages).rows() : [];
    },
    open: latest || waiting.length > 0,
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
