// Shows the verdicts of each pipeline's latest run as test results, whoever started it.
import * as vscode from 'vscode';
import type { RunView } from '../../server/protocol';
import { escapeLabel } from '../text';
import { isFailure, type Result, report } from './report';
import type { Gate } from './tree';

export class RunResults {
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
