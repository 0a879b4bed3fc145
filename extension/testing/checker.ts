// Checks gates on the files as they are, and reports to a test run.
import { once } from 'node:events';
import { dirname } from 'node:path';
import { text } from 'node:stream/consumers';

import * as vscode from 'vscode';
import { hasInstances, isByMachine } from '../../compiler/kinds';
import { forEditor } from '../../runtime/errors/editor-wording';
import { TaskQueue } from '../../runtime/system/queue';
import type { Caution, CriterionSummary } from '../../server/protocol';
import { type Cli, parseReply } from '../cli';
import type { Context } from '../context';
import { noteOn, type Result, refuse, report, skip, tally } from './report';
import type { Gate, TestTree } from './tree';

export type Outcome =
  | { kind: 'checked'; results: Result[] }
  | { kind: 'refused'; reason: string }
  | { kind: 'nothing' | 'cancelled' };

export class GateChecker implements vscode.Disposable {
  /** Checks share the workspace's files, so they take turns. */
  private readonly queue = new TaskQueue();
  private readonly active = new Set<vscode.CancellationTokenSource>();

  constructor(
    private readonly context: Context,
    private readonly controller: vscode.TestController,
    private readonly tree: TestTree,
  ) {}

  async check(
    gates: Gate[],
    request: vscode.TestRunRequest,
    token?: vscode.CancellationToken,
    inputs: string[] = [],
  ): Promise<Outcome[]> {
    const run = this.controller.createTestRun(request, 'Check of the files as they are', false);
    const stop = new vscode.CancellationTokenSource();
    const links = [run.token, token].map((each) => each?.onCancellationRequested(() => stop.cancel()));
    this.active.add(stop);
    for (const item of gates.flatMap(({ criteria }) => criteria)) run.enqueued(item);
    const turn = this.queue.run(async () => {
      const outcomes: Outcome[] = [];
      for (const gate of gates) outcomes.push(await this.checkGate(run, gate, inputs, stop.token));
      return outcomes;
    });

    try {
      return await turn;
    } finally {
      this.active.delete(stop);
      for (const link of links) link?.dispose();
      run.end();
    }
  }

  dispose(): void {
    for (const stop of this.active) stop.cancel();
  }

  private async checkGate(
    run: vscode.TestRun,
    gate: Gate,
    inputs: string[],
    token: vscode.CancellationToken,
  ): Promise<Outcome> {
    if (token.isCancellationRequested) return { kind: 'cancelled' };
    const byMachine = gate.criteria.filter((item, index) => {
      const evidence = gate.view.criteria[index]?.evidence;
      const isLeft = evidence && !isByMachine(evidence);
      if (isLeft) skip(run, item, evidence);
      else run.started(item);
      if (!isLeft) this.tree.marked.add(item);
      this.tree.note(item, '');
      return !isLeft;
    });
    if (byMachine.length === 0) return { kind: 'nothing' };

    try {
      const results = await this.gather(gate, inputs, token);
      if (token.isCancellationRequested) return { kind: 'cancelled' };
      const { uri, view, criteria } = gate;
      const indexes = await this.context.server.ask('pawl/match', {
        uri,
        stage: view.stage,
        criteria: results,
      });
      const folder = dirname(vscode.Uri.parse(uri).fsPath);
      for (const item of byMachine) {
        const own = results.filter((_, index) => criteria[indexes[index] ?? -1] === item);
        this.tree.note(item, noteOn(own));
        await report(run, item, own, folder);
      }
      this.tree.note(gate.item, `Checked: ${tally(results)}`);
      return { kind: 'checked', results };
    } catch (error) {
      if (token.isCancellationRequested) return { kind: 'cancelled' };
      const reason = error instanceof Error ? error.message : String(error);
      this.tree.note(gate.item, 'Could not be checked');
      for (const item of byMachine) refuse(run, item, reason);
      return { kind: 'refused', reason };
    }
  }

  private async gather(gate: Gate, inputs: string[], token: vscode.CancellationToken): Promise<Result[]> {
    const { server, cli } = this.context;
    const file = vscode.Uri.parse(gate.uri);
    const pipeline = await server.ask('pawl/pipeline', { uri: gate.uri });
    if (!pipeline.valid)
      throw new Error(`${vscode.workspace.asRelativePath(file)} has to be mended first. ${pipeline.first}`);
    const results: Result[] = [];
    for (const path of await this.instances(gate)) {
      if (token.isCancellationRequested) break;
      const { stage, criteria, cautions } = await pawlCheck(cli, file.fsPath, path, inputs, token);
      results.push(
        ...criteria.map((criterion) => ({
          ...criterion,
          stage,
          cautions: cautions.filter((each) => each.criterion === criterion.id),
          message: criterion.message && forEditor(criterion.message),
        })),
      );
    }
    return results;
  }

  /** The paths to check: each `for-each` instance of the latest run, and only the last round of a `repeat`. */
  private async instances({ uri, view }: Gate): Promise<string[]> {
    const dir = this.context.pipelines.get(uri)?.here;
    if (!dir || !view.statuses.some(({ id }) => id.includes('['))) return [view.stage];
    const stages = (await this.context.server.ask('pawl/run', { uri, dir }))?.stages ?? [];
    const kinds = new Map(stages.map(({ id, kind }) => [id, kind]));
    const lastInside = new Map(stages.map(({ id, parent }) => [parent, id]));
    const earlier = new Set<string | null>();
    for (const { id, parent } of stages) {
      if (earlier.has(parent) || (kinds.get(parent ?? '') === 'repeat' && lastInside.get(parent) !== id))
        earlier.add(id);
    }
    const isLoop = (id: string): boolean => hasInstances(kinds.get(id) ?? 'gate');
    const paths = view.statuses.map(({ id }) => id).filter((id) => !isLoop(id) && !earlier.has(id));
    return paths.length > 0 ? paths : [view.stage];
  }
}

// Runs `pawl check`. Unlike a run it has nothing to resume, so it ends with the window.

interface Checked {
  stage: string;
  criteria: CriterionSummary[];
  cautions: Caution[];
}

/** Throws the reason why the gate could not be checked. */
async function pawlCheck(
  cli: Cli,
  file: string,
  stage: string,
  inputs: string[],
  token: vscode.CancellationToken,
): Promise<Checked> {
  const child = cli.stream(dirname(file), ['check', '--json', ...inputs, '--', stage, file]);
  child.stderr.resume();
  const cancelling = token.onCancellationRequested(() => child.kill());
  try {
    const [stdout, [code]] = await Promise.all([text(child.stdout), once(child, 'exit')]);
    const reply = parseReply<Checked>(stdout);
    if (!reply)
      throw new Error(
        `The check ${code === null ? 'was killed' : `ended with exit code ${code}`} before it gave a verdict.`,
      );
    if ('error' in reply) throw new Error(forEditor(reply.error.message));
    return reply;
  } finally {
    cancelling.dispose();
  }
}
