// Registers gates as tests, and the command Check Gate.
import { basename } from 'node:path';
import * as vscode from 'vscode';
import { isByMachine } from '../../compiler/kinds';
import { TaskQueue } from '../../runtime/system/queue';
import type { StageTarget } from '../../server/protocol';
import type { Context } from '../context';
import { askFields } from '../fields';
import { saveEdits } from '../files';
import { choose, notify, withProgress } from '../prompts';
import { isTrusted, register } from '../register-command';
import { GateChecker, type Outcome } from './checker';
import { headline, isFailure, tally } from './report';
import { RunResults } from './run-results';
import { type Gate, TestTree } from './tree';

export function registerTests(context: Context): vscode.Disposable[] {
  const { server, pipelines } = context;
  const controller = vscode.tests.createTestController('pawl', 'Pawl');
  const tree = new TestTree(controller);
  const results = new RunResults(controller, tree);
  const checker = new GateChecker(context, controller, tree);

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
    const checkable = gates.filter(({ view }) =>
      view.criteria.some(({ evidence }) => evidence && isByMachine(evidence)),
    );
    const gate = checkable.length > 1 ? await pickGate(checkable) : (checkable[0] ?? gates[0]);
    if (!gate) return;
    const { stage } = gate.view;
    const request = new vscode.TestRunRequest(gate.criteria, undefined, profile, false, true);
    const checkWith = async (inputs: string[]): Promise<Outcome | undefined> =>
      (await withProgress(`Pawl: checking ${stage}`, checker.check([gate], request, undefined, inputs)))[0];
    let outcome = await checkWith([]);
    const inputs = outcome && (await askLackingInputs(uri, stage, outcome));
    if (inputs) outcome = await checkWith(inputs);
    if (outcome) notifyCheckOutcome(stage, outcome);
  }

  /** A check takes its inputs from the latest run, and a new pipeline has none. */
  async function askLackingInputs(
    uri: string,
    stage: string,
    outcome: Outcome,
  ): Promise<string[] | undefined> {
    const pipeline = await server.ask('pawl/pipeline', { uri });
    if (outcome.kind !== 'checked' || !pipeline.valid || pipelines.get(uri)?.runs[0]) return undefined;
    const isLacking = outcome.results.some(
      ({ verdict, message }) => verdict === 'pending' && message?.includes('inputs.'),
    );
    const required = Object.entries(pipeline.inputs).filter(([, field]) => field.default === undefined);
    if (!isLacking || required.length === 0) return undefined;
    return askFields(context, `Inputs to check ${stage} with`, Object.fromEntries(required));
  }

  return [
    checker,
    controller,
    register('pawl.check', check),
    // Any file may bear on a verdict, which VS Code then shows as outdated.
    vscode.workspace.onDidSaveTextDocument(
      ({ uri }) => vscode.workspace.getWorkspaceFolder(uri) && controller.invalidateTestResults(),
    ),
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
  const left = results.filter(({ verdict }) => verdict === 'pending');
  const isUnchecked = left.length === results.length;
  const why = failed[0] ? headline(failed[0]) : isUnchecked && left.find(({ message }) => message)?.message;
  notify(
    failed[0] ? 'error' : isUnchecked ? 'warning' : 'info',
    `Gate of ${stage}: ${tally(results)}.${why ? ` ${why}` : ''}`,
    {
      'Show Results': () => vscode.commands.executeCommand('testing.showMostRecentOutput'),
    },
  );
}
