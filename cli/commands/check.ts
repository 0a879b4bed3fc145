import type { Fields, Values } from '../../compiler/plan';
import { count } from '../../compiler/reporting/wording';
import { resolveFields } from '../../compiler/values/fields';
import { checkGate, type GateCheck } from '../../runtime/operations/check';
import type { RunEvent } from '../../runtime/progress';
import { readAssignments } from '../arguments/flags';
import type { Context } from '../context';
import { cancelOnSignals, EXIT } from '../exit';
import { refusal } from '../failure';
import { loadPipeline } from '../pipelines/load';
import { dim, type Line } from '../terminal/line';
import { cautionLines } from '../views/cautions';
import { criterionLines, failedCriteria, oneLine } from '../views/stage';

/** Checks only the inputs given with `-i`. None is required, since a gate seldom reads them all. */
function givenInputs(fields: Fields, text: Record<string, string>): Values {
  const known = Object.keys(text).every((name) => Object.hasOwn(fields, name));
  const given = known
    ? Object.fromEntries(Object.entries(fields).filter(([name]) => Object.hasOwn(text, name)))
    : fields;
  const inputs = resolveFields(given, { text }, 'input');
  if (!inputs.ok) throw refusal('invalid-input', inputs.messages.join('\n'));
  return inputs.value;
}

function summaryLine({ run, criteria }: GateCheck, failures: number): Line {
  const [passed, pending] = ['passed', 'pending'].map(
    (kind) => criteria.filter(({ verdict }) => verdict === kind).length,
  );
  const advisory = criteria.length - failures - (passed ?? 0) - (pending ?? 0);
  const parts = [
    `${passed} passed`,
    failures > 0 && `${failures} failed`,
    advisory > 0 && `${count(advisory, 'advisory check')} failed`,
    pending && `${pending} left for a run`,
  ];
  return [
    `${parts.filter(Boolean).join(', ')}.`,
    dim(run ? ` Inputs and outputs are those of run ${run}.` : ''),
  ];
}

export async function check(
  context: Context,
  [stage = '', path]: string[],
  flags: { input?: string[] },
): Promise<number> {
  const pipeline = loadPipeline(context, path, 'plan');
  if (typeof pipeline === 'number') return pipeline;
  const inputs = givenInputs(pipeline.plan.inputs, readAssignments(flags.input));
  const signal = cancelOnSignals();
  const observer = (event: RunEvent): void => {
    if (event.type === 'check-started' && context.err.terminal)
      context.err.print([[dim(`checking: ${oneLine(event.criterion.text)}`)]]);
  };
  const result = await checkGate({ ...pipeline, stage, inputs, observer, signal });
  const { criteria } = result;
  const failures = failedCriteria(result).length;
  // A gate of which no criterion could be checked does not pass.
  const ok = failures === 0 && !signal.aborted && criteria.some(({ verdict }) => verdict !== 'pending');
  if (context.json) context.out.json({ ok, ...result });
  else
    context.out.print([
      ...criteria.flatMap(criterionLines),
      ...cautionLines(result.cautions),
      [],
      summaryLine(result, failures),
    ]);
  return signal.aborted ? EXIT.cancelled : ok ? EXIT.ok : EXIT.failed;
}
