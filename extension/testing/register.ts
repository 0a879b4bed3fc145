// Registers gates as tests, and the command Check Gate.
import { basename } from 'node:path';
import * as vscode from 'vscode';
import { TaskQueue } from '../../runtime/system/queue';
import type { RunView, StageTarget } from '../../server/protocol';
import type { Context } from '../context';
import { saveEdits } from '../files';
import { choose, notify, withProgress } from '../prompts';
import { isTrusted, register } from '../register-command';
import { escapeLabel } from '../text';
import { GateChecker, type Outcome } from './checker';
import { headline, isFailure, type Result, report } from './report';
import { type Gate, TestTree } from './tree';

export function registerTests(context: Context): vscode.Disposable[] {
  const { server, pipelines } = context;
  const controller = vscode.tests.createTestController('pawl', 'Pawl');
  const tree = new TestTree(controller);
  const results = new RunResults(controller);
  const checker = new GateChecker(context, controller);

  const stale = new Set<string>();
  const updates = new TaskQueue();
  function update(uris: string[]): Promise<void> {
    for (const uri of uris) stale.add(uri);
    return updates.run(drain);
  }

  async function drain(): Promise<void> {
    for (const uri of stale) {
      stale.delete(uri);
      const pipeline = pipelines.get(uri);
      const stages = await server.ask('pawl/stages', { uri });
      // Half-typed YAML may have no stages to make out, and the tree should not flicker.
      if (stages.length === 0 && pipeline?.valid === false) continue;
      tree.update(uri, pipeline?.name ?? basename(vscode.Uri.parse(uri).fsPath), stages);
      await results.show(
        uri,
        tree.gatesOf(uri),
        pipeline?.runs.find(({ run }) => run.dir === pipeline.here),
      );
    }
  }

  const profile = controller.createRunProfile(
    'Check',
    vscode.TestRunProfileKind.Run,
    async (request, token) => {
      if (!isTrusted() || !(await saveEdits())) return;
      await update(tree.uris);
      await checker.check(tree.select(request), request, token);
    },
    true,
  );

  async function check(target?: StageTarget): Promise<void> {
    const uri = target?.uri ?? (await pipelines.pick('Check Gate'));
    if (!uri || !(await saveEdits())) return;
    await update([uri]);
    const gates = tree.gatesOf(uri).filter(({ view }) => !target || view.stage === target.stage);
    if (gates.length === 0)
      return notify('info', `${target?.stage ?? 'This pipeline'} has no gate to check.`);
    const gate = gates.length === 1 ? gates[0] : await pickGate(gates);
    if (!gate) return;
    const { stage } = gate.view;
    const request = new vscode.TestRunRequest(gate.criteria, undefined, profile, false, true);
    const [outcome] = await withProgress(`Pawl: checking ${stage}`, checker.check([gate], request));
    if (outcome) notifyCheckOutcome(stage, outcome);
  }

  return [
    checker,
    controller,
    register('pawl.check', check),
    // A file that is not a listed pipeline gets no change events of its own, so any change updates its tests.
    pipelines.onDidChange((uris) => update([...uris, ...tree.uris.filter((uri) => !pipelines.get(uri))])),
  ];
}

function pickGate(gates: Gate[]): Promise<Gate | undefined> {
  const choices = gates.map((gate) => {
    const { stage, criteria } = gate.view;
    const description = criteria.length === 1 ? criteria[0]?.label : `${criteria.length} criteria`;
    return { value: gate, label: stage, description };
  });
  return choose('Check Gate', 'Choose a stage', choices);
}

function notifyCheckOutcome(stage: string, outcome: Outcome): void {
  if (outcome.kind === 'nothing')
    notify('info', `The gate of ${stage} is for a judge or a person, so only a run can check it.`);
  if (outcome.kind === 'refused')
    notify('error', `The gate of ${stage} could not be checked. ${outcome.reason}`);
  if (outcome.kind !== 'checked') return;

  const { results } = outcome;
  const failed = results.filter((result) => isFailure(result) && !result.advisory);
  const passed = results.filter(({ verdict }) => verdict === 'passed');
  const left = results.filter(({ verdict }) => verdict === 'pending');
  const counts = Object.entries({
    passed: passed.length,
    failed: failed.length,
    'advisory failed': results.length - passed.length - failed.length - left.length,
    'left for a run': left.length,
  });
  const tally = counts.flatMap(([what, count]) => (count > 0 ? `${count} ${what}` : [])).join(', ');
  const isUnchecked = left.length === results.length;
  const why = failed[0] ? headline(failed[0]) : isUnchecked && left.find(({ message }) => message)?.message;
  notify(
    failed[0] ? 'error' : isUnchecked ? 'warning' : 'info',
    `Gate of ${stage}: ${tally}.${why ? ` ${why}` : ''}`,
    {
      'Show Results': () => vscode.commands.executeCommand('testing.showMostRecentOutput'),
    },
  );
}

// Shows the verdicts of each pipeline's latest run as test results, whoever started it.

class RunResults {
  private readonly shown = new Map<string, { moment: string; verdicts: string }>();
  /** The criteria that show a verdict of a run. */
  private readonly marked = new WeakSet<vscode.TestItem>();

  constructor(private readonly controller: vscode.TestController) {}

  /**
   * Each change is a new test run, since within one VS Code never lets a pass replace a failure. An edit does not
   * show the verdicts again: they would bury the results of a later Check Gate.
   */
  async show(uri: string, gates: Gate[], latest: RunView | undefined): Promise<void> {
    const all = gates.flatMap(({ view, criteria }) =>
      criteria.map((item, index) => ({ item, results: view.criteria[index]?.results ?? [] })),
    );
    const decided = all.filter(({ results }) => isDecided(results));
    const before = this.shown.get(uri);
    const moment = `${latest?.run.dir} ${latest?.updated}`;
    const isResting = latest?.run.status !== 'running';
    const attempts = gates.flatMap(({ view }) => view.statuses.map(({ attempts }) => attempts));
    const verdicts = JSON.stringify([
      latest?.run.dir,
      isResting,
      attempts,
      decided.map(({ results }) => results),
    ]);
    // The stages are fetched after the run, so while it is running they may be newer than `moment`.
    const hasMoved = before?.moment !== moment || !isResting;
    if (!hasMoved) return;
    this.shown.set(uri, { moment, verdicts });
    if (before?.verdicts === verdicts) return;

    const open = all.filter(({ results }) => !isDecided(results)).map(({ item }) => item);
    if (before && open.length > 0) this.controller.invalidateTestResults(open);
    // VS Code only dims an invalidated result, so those that a rewind undid are marked as skipped.
    const undone = isResting ? open.filter((item) => this.marked.delete(item)) : [];
    if (!latest || decided.length + undone.length === 0) return;
    const { name, id, workspace } = latest.run;
    const items = [...decided.map(({ item }) => item), ...undone];
    const request = new vscode.TestRunRequest(items, undefined, undefined, false, true);
    const run = this.controller.createTestRun(request, escapeLabel(`${name}, run ${id}`), false);
    try {
      for (const item of undone) run.skipped(item);
      for (const { item } of decided) this.marked.add(item);
      for (const { item, results } of decided) await report(run, item, results, workspace);
    } finally {
      run.end();
    }
  }
}

function isDecided(results: Result[]): boolean {
  return (
    results.some(isFailure) || (results.length > 0 && results.every(({ verdict }) => verdict === 'passed'))
  );
}
