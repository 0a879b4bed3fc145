import { dirname, resolve } from 'node:path';
import { resolveFields } from '../../compiler/fields';
import type { Fields, Values } from '../../compiler/plan';
import { startRun } from '../../runtime/start';
import { storeOfPipeline } from '../../runtime/store/locate';
import { readAssignments } from '../assignments';
import type { Context } from '../context';
import { drive } from '../drive';
import { EXIT } from '../exit';
import { refusal, reportFailure } from '../failure';
import { loadPipeline, type Pipeline } from '../pipelines';
import type { Place } from '../shell';

/** Asks for the missing inputs if nothing else is wrong. Null if the user backs out. */
async function gatherInputs(
  context: Context,
  fields: Fields,
  text: Record<string, string>,
): Promise<Values | null> {
  const inputs = resolveFields(fields, { text }, 'input');
  if (inputs.ok) return inputs.value;
  const { messages, missing } = inputs;
  if (!context.interactive || missing.length < messages.length) {
    const flags = missing.map((name) => `-i ${name}=VALUE`).join(' ');
    throw refusal(
      'invalid-input',
      [...messages, ...(flags ? [`Add ${flags} to the command.`] : [])].join('\n'),
    );
  }
  const { askFields } = await import('../prompts/fields');
  const answers = await askFields(
    Object.fromEntries(Object.entries(fields).filter(([name]) => missing.includes(name))),
  );
  context.out.print([[]]);
  return answers && gatherInputs(context, fields, { ...text, ...answers });
}

/** The pipeline may be in another repository than the one that a suggested command would look in. */
function placeOf({ file, plan }: Pipeline): Place {
  return {
    dir: storeOfPipeline(file, plan.root).dir,
    pipeline: resolve(file),
    workspace: resolve(dirname(file), plan.root),
  };
}

export default async function run(
  context: Context,
  [path]: string[],
  flags: { input?: string[]; until?: string },
): Promise<number> {
  const text = readAssignments(flags.input);
  const pipeline = loadPipeline(context, path, 'run');
  if (typeof pipeline === 'number') return pipeline;
  const { plan } = pipeline;
  const inputs = await gatherInputs(context, plan.inputs, text);
  if (inputs === null) {
    context.out.print([['No run was started.']]);
    return EXIT.cancelled;
  }
  return drive(context, (watch) => startRun({ ...pipeline, inputs, until: flags.until, ...watch })).catch(
    (error: unknown) => reportFailure(context, error, { place: placeOf(pipeline) }),
  );
}
