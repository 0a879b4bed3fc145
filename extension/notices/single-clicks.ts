// Registers commands for which a double click counts once.
import type * as vscode from 'vscode';
import type { PipelineTarget, RunTarget } from '../../server/protocol';
import type { Context } from '../context';
import { answersGiven } from '../prompts';
import { register } from '../register-command';
import { Repeats } from './repeats';

type Register = <Target>(id: string, command: (target?: Target) => unknown) => vscode.Disposable;

export function singleClicks({ pipelines }: Context): Register {
  const repeats = new Repeats({
    now: () => performance.now(),
    answers: answersGiven,
    runs: () =>
      pipelines.all
        .flatMap(({ runs }) => runs)
        .map(({ run, waiting }) => [run.dir, run.status, ...waiting.map(({ id }) => id)])
        .join('\n'),
  });
  return (id, command) =>
    register<never>(id, (target) => repeats.once(keyOf(id, target), () => command(target)));
}

/** It leaves out the request, since the next one may have come under the mouse between the two clicks. */
function keyOf(id: string, target?: Partial<RunTarget & PipelineTarget & { until: string }>): string {
  const { uri, run, stage, checkpoint, until } = target ?? {};
  return JSON.stringify([id, uri, run?.dir, stage, checkpoint, until]);
}
