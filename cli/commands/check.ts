import { appendFileSync } from 'node:fs';
import { compile } from '../../compiler/compile';
import { checkGates } from '../../runtime/operations/check/check';
import { workspaceOf } from '../../runtime/operations/check/check-plan';
import { type CheckResult, criteriaOf } from '../../runtime/operations/check/result';
import type { RunEvent } from '../../runtime/progress';
import { pipelinePath } from '../../runtime/reading/runs';
import { givenInputs } from '../arguments/flags';
import type { Context } from '../context';
import { cancelOnSignals, EXIT } from '../exit';
import { refusal } from '../failure';
import { loadPipeline, type Pipeline } from '../pipelines/load';
import { dim, toned, WRAP } from '../terminal/line';
import { checkLines } from '../views/check';
import { oneLine } from '../views/text';

interface Flags {
  input?: string[];
  all?: boolean;
  clean?: boolean;
  base?: string;
  hook?: boolean;
  format: string;
}

function targetOf(args: string[], { all, hook }: Flags): { stage: string | null; path: string | undefined } {
  const [first, second] = args;
  if (all && second !== undefined) throw refusal('usage', 'Give either a stage or --all, not both.');
  if (all || (hook && first === undefined)) return { stage: null, path: first };
  if (first !== undefined) return { stage: first, path: second };
  throw refusal('usage', 'Name a stage, or give --all.', [
    { args: ['check', '--all'], purpose: 'check every gate' },
  ]);
}

export async function check(context: Context, args: string[], flags: Flags): Promise<number> {
  const { stage, path } = targetOf(args, flags);
  const { clean, base, input } = flags;
  if (flags.hook) {
    if (flags.format === 'github') throw refusal('usage', 'Give either --hook or --format, not both.');
    return (await import('../chat/hook/hook')).hook(context, { stage, path, input, clean, base });
  }
  const pipeline = loadPipeline(context, path, 'plan');
  if (typeof pipeline === 'number') return pipeline;
  const inputs = givenInputs(pipeline.plan.inputs, input);
  const signal = cancelOnSignals();
  const observer = (event: RunEvent): void => {
    if (event.type === 'check-started' && context.err.terminal)
      context.err.print([[dim(`checking: ${oneLine(event.criterion.text)}`)]]);
    if (event.type === 'notice' && event.level === 'warning' && (clean || base !== undefined))
      context.err.print([[toned('yellow', 'warning'), ': ', WRAP, oneLine(event.message)]]);
  };
  const result = await checkGates({ ...pipeline, stage, inputs, clean, base, compile, observer, signal });
  const [only, ...others] = stage === null ? [] : result.gates;
  const one = others.length === 0 ? only : undefined;
  const { ok, run, ...rest } = result;
  if (context.json)
    context.out.json({ ok, stage: one?.stage ?? stage, run, criteria: criteriaOf(result), ...rest });
  else context.out.print(checkLines(result, one !== undefined));
  if (flags.format === 'github' && !signal.aborted) await tellGitHub(context, result, pipeline);
  return signal.aborted ? EXIT.cancelled : ok ? EXIT.ok : EXIT.failed;
}

async function tellGitHub(context: Context, result: CheckResult, pipeline: Pipeline): Promise<void> {
  const { checkAnnotations, jobSummary } = await import('../views/check-github');
  const { repositoryRoot } = await import('../views/code-hosts');
  const workspace = workspaceOf(pipeline);
  const place = { file: pipelinePath(pipeline.file), workspace, top: repositoryRoot(workspace) };
  context.out.write(checkAnnotations(result, place));
  const summary = process.env.GITHUB_STEP_SUMMARY;
  if (summary) appendFileSync(summary, jobSummary(result, pipeline.plan.name));
}
