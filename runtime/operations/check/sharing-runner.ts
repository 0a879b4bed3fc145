// A runner that runs one command on one tree once, however many gates have it.

import type { ActOf, CheckedCriterion } from '../../core/actions';
import { keyOf } from '../../core/decide/command-checks';
import { LocalRunner } from '../../runner/local-runner';
import type { ActStart, Checked, Done } from '../../runner/runner';

export class SharingRunner extends LocalRunner {
  /** By command, the criteria that will ask for it. Each has `viewOf` it for an id. */
  private readonly expected = new Map<string, Map<string, CheckedCriterion>>();
  private readonly timeouts = new Map<string, number>();
  private readonly results = new Map<string, Checked>();

  /** A command is read for all of these when it first runs, and has the longest of their timeouts. */
  expect(acts: ActOf<'check'>[]): void {
    for (const act of acts) {
      const criteria = this.expected.get(commandOf(act)) ?? new Map();
      for (const each of act.criteria) criteria.set(viewOf(each), { ...each, id: viewOf(each) });
      this.expected.set(commandOf(act), criteria);
      const timeoutMs = act.job.timeoutMs ?? Number.POSITIVE_INFINITY;
      this.timeouts.set(commandOf(act), Math.max(timeoutMs, this.timeouts.get(commandOf(act)) ?? 0));
    }
  }

  /** For when files have changed that no tree holds, such as those beside the workspace. */
  forget(): void {
    this.results.clear();
  }

  override async check(act: ActOf<'check'>, start: ActStart): Promise<Done<Checked> | undefined> {
    const key = `${commandOf(act)} ${start.tree}`;
    const known = this.results.get(key);
    const served = known && servedBy(known, act);
    if (served) return { result: served, tree: start.tree };

    this.expect([act]);
    const all = [...(this.expected.get(commandOf(act))?.values() ?? [])];
    const longest = this.timeouts.get(commandOf(act)) ?? Number.POSITIVE_INFINITY;
    const job = { ...act.job, timeoutMs: Number.isFinite(longest) ? longest : null };
    // The log is named after the first criterion, which keeps its own id.
    const done = await super.check({ ...act, job, criteria: [...act.criteria.slice(0, 1), ...all] }, start);
    if (done) this.results.set(key, done.result);
    const result = done && servedBy(done.result, act);
    return result && { result, tree: done.tree };
  }
}

function commandOf({ job, report, evidence, retry }: ActOf<'check'>): string {
  return JSON.stringify([keyOf(job, report), evidence, retry, job.container && job.secrets]);
}

/** What a criterion takes from a command's result. */
function viewOf({ match, baseline }: CheckedCriterion): string {
  return JSON.stringify([match, baseline?.failed]);
}

function servedBy(checked: Checked, { criteria }: ActOf<'check'>): Checked | undefined {
  const byView = new Map(checked.findings);
  const findings = criteria.flatMap((each): Checked['findings'] => {
    const finding = byView.get(viewOf(each));
    return finding ? [[each.id, finding]] : [];
  });
  if (findings.length < criteria.length) return undefined;
  const unmatched = criteria.filter((each) => checked.unmatched?.includes(viewOf(each))).map(({ id }) => id);
  return { ...checked, findings, unmatched };
}
