// Shows the verdicts of each pipeline's latest run as test results, whoever started it.
import * as vscode from 'vscode';
import type { Result, RunView, Sign } from '../../server/protocol';
import { escapeLabel } from '../text';
import { isFailure, noteOn, report } from './report';
import type { Gate, TestTree } from './tree';

/** What a criterion is to show. Without `results` it has no icon, and only its note speaks. */
interface Shown {
  gate: Gate;
  item: vscode.TestItem;
  note: string;
  results: Result[] | null;
}

const SETTLED: Sign[] = ['passed', 'qualified', 'stale', 'advisory'];

export class RunResults {
  /** For each pipeline the run's latest move, and for each item what the run last said of it. */
  private readonly moments = new Map<string, string>();
  private readonly said = new WeakMap<vscode.TestItem, string>();

  constructor(
    private readonly controller: vscode.TestController,
    private readonly tree: TestTree,
  ) {}

  /**
   * Each change is a new test run, since within one VS Code never lets a pass replace a failure. An edit shows again only
   * what it bears on: the rest would bury the results of a later Check Gate.
   */
  async show(uri: string, latest: RunView | undefined): Promise<void> {
    const gates = this.tree.gatesOf(uri);
    // An edit of a gate also outdates what a check by itself found.
    const about = ({ view }: Gate): unknown => [
      latest?.run.dir,
      view.criteria.map(({ source }) => source).sort(),
    ];
    for (const gate of gates)
      if (this.isNews(gate.item, [about(gate), gate.view.label]))
        this.tree.note(gate.item, gate.view.label ?? '');
    const all = gates.flatMap(shownIn);
    const news = all.filter(({ gate, item, note, results }) =>
      this.isNews(item, [about(gate), note, results]),
    );
    const moment = `${latest?.run.dir} ${latest?.updated}`;
    const hasMoved = this.moments.get(uri) !== moment;
    this.moments.set(uri, moment);
    if (news.length === 0) return;

    // VS Code keeps only so many test runs, so the latest has every verdict.
    const shown = hasMoved ? all.filter((each) => each.results || news.includes(each)) : news;
    for (const { item, note } of shown) this.tree.note(item, note);
    const marked = shown.filter(({ item, results }) => results || this.tree.marked.has(item));
    if (marked.length === 0) return;
    const request = new vscode.TestRunRequest(
      marked.map(({ item }) => item),
      undefined,
      undefined,
      false,
      true,
    );
    const title = latest ? escapeLabel(`${latest.run.name}, run ${latest.run.id}`) : 'No run';
    const run = this.controller.createTestRun(request, title, false);
    try {
      for (const { item, results } of marked) {
        if (results) this.tree.marked.add(item);
        else this.tree.marked.delete(item);
        // VS Code has no way to take an icon back, other than to skip its test.
        if (results && latest) await report(run, item, results, latest.run.workspace);
        else run.skipped(item);
      }
    } finally {
      run.end();
    }
  }

  private isNews(item: vscode.TestItem, what: unknown[]): boolean {
    const text = JSON.stringify(what);
    const before = this.said.get(item);
    this.said.set(item, text);
    return before !== text;
  }
}

/** VS Code ticks a gate for one ticked criterion, so passes have no icon until the whole gate has its verdict. */
function shownIn(gate: Gate): Shown[] {
  const { view, criteria } = gate;
  const isSettled = (results: Result[]): boolean =>
    results.length > 0 && results.every(({ sign }) => SETTLED.includes(sign));
  const fails = (results: Result[]): boolean =>
    results.some((result) => isFailure(result) && !result.advisory);
  const all = view.criteria.map(({ results }) => results);
  const isDecided = all.some(fails) || all.every(isSettled);
  return criteria.map((item, index) => {
    const results = all[index] ?? [];
    const hasIcon = fails(results) || (isDecided && isSettled(results));
    const note = noteOn(results) || (!hasIcon && isSettled(results) ? 'Passed' : '');
    return { gate, item, note, results: hasIcon ? results : null };
  });
}
