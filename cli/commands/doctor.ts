import { resolve } from 'node:path';
import { count } from '../../compiler/reporting/wording';
import { PawlError } from '../../runtime/errors';
import { diagnose } from '../../runtime/operations/doctor/doctor';
import type { Diagnosis } from '../../runtime/operations/doctor/scratch';
import type { Context } from '../context';
import { cancelOnSignals, EXIT } from '../exit';
import { loadPipeline, type Pipeline } from '../pipelines/load';
import { bold, indent, type Line, toned, WRAP } from '../terminal/line';
import { linesOf } from '../terminal/safe-text';
import { mark } from '../views/marks';

function pipelineIfAny(context: Context, path: string | undefined): Pipeline | number | undefined {
  try {
    return loadPipeline(context, path, 'doctor');
  } catch (error) {
    if (path === undefined && error instanceof PawlError && error.code === 'no-pipeline') return undefined;
    throw error;
  }
}

function checkLines({ kind, name, status, message }: Diagnosis): Line[] {
  const [first = '', ...rest] = linesOf(message);
  const sign = status === 'warning' ? toned('yellow', '!') : mark(status);
  return [
    [sign, ' ', bold(kind === 'agent' || kind === 'queue' ? `${kind} ${name}` : name), ': ', WRAP, first],
    ...indent(rest.map((line) => [WRAP, line])),
  ];
}

export async function doctor(context: Context, [path]: string[]): Promise<number> {
  const pipeline = pipelineIfAny(context, path);
  if (typeof pipeline === 'number') return pipeline;
  const signal = cancelOnSignals();
  const checks = await diagnose(pipeline, {
    signal,
    remote: context.remote,
    onCheck: (check) => context.json || context.out.print(checkLines(check)),
  });
  const failures = checks.filter(({ status }) => status === 'failed').length;
  const ok = failures === 0 && !signal.aborted;
  if (context.json) context.out.json({ ok, file: pipeline ? resolve(pipeline.file) : null, checks });
  if (signal.aborted) return EXIT.cancelled;
  if (!context.json) {
    const subject = pipeline ? context.path(pipeline.file) : 'Pawl';
    const verdict = ok ? `Nothing that ${subject} needs is broken.` : `${count(failures, 'check')} failed.`;
    context.out.print([
      [],
      [verdict, pipeline ? '' : ' There is no pipeline here, so no agent was checked.'],
    ]);
  }
  return ok ? EXIT.ok : EXIT.failed;
}
