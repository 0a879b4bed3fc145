// What `pawl check` found, in a terminal.
import { count } from '../../compiler/reporting/wording';
import {
  type CheckResult,
  criteriaOf,
  type GateCheck,
  type Refusal,
} from '../../runtime/operations/check/result';
import { cautionText } from '../../runtime/summary';
import { bold, dim, indent, type Line, paragraphs, toned, WRAP } from '../terminal/line';
import { mark } from './marks';
import { titled } from './run';
import { checkOutputLines, criterionLines, failedCriteria } from './stage';
import { oneLine } from './text';

/** `bare` leaves out the heading, for the one gate that was named. */
export function checkLines(result: CheckResult, bare: boolean): Line[] {
  const { gates, refusals, cautions, run, base } = result;
  const notes = [
    run && ` Inputs and outputs are those of run ${run}.`,
    base && ` The base is ${base.slice(0, 12)}.`,
  ];
  const cautionLines = cautions.map(
    (each): Line => [toned('yellow', '!'), ' ', WRAP, oneLine(cautionText(each))],
  );
  return paragraphs(
    gates.flatMap((gate) => {
      const lines = gate.criteria.flatMap(criterionLines);
      return bare ? [...lines, ...cautionLines] : [[bold(gateName(gate))], ...indent(lines)];
    }),
    refusals.length > 0
      ? titled(
          'Refused',
          refusals.flatMap((each) => refusalLines(each, result)),
        )
      : [],
    cautions.length > 0 && !bare ? titled('Cautions', cautionLines) : [],
    [[checkSummary(result, bare), dim(notes.filter(Boolean).join(''))]],
  );
}

export function gateName({ stage, ofBase }: GateCheck): string {
  return ofBase ? `${stage}, as the base's pipeline has it` : stage;
}

export function refusalText({ stage, message }: Refusal): string {
  return stage === null ? message : `${stage}: ${message}`;
}

export function refusalLines(refusal: Refusal, { gates }: CheckResult): Line[] {
  const criteria = gates.filter(({ stage }) => stage === refusal.stage).flatMap((gate) => gate.criteria);
  const failures = refusal.failures.flatMap(({ criterion, message, output }): Line[] => [
    [WRAP, `Criterion ${criterion}: ${oneLine(message)}`],
    ...checkOutputLines(
      output,
      criteria.some(({ id, evidence }) => id === criterion && evidence === 'tests'),
    ),
  ]);
  return [[mark('failed'), ' ', WRAP, oneLine(refusalText(refusal))], ...indent(failures)];
}

export function checkSummary(result: CheckResult, bare = false): string {
  const { ok, refusals, cautions } = result;
  const criteria = criteriaOf(result);
  const having = (kind: string): number => criteria.filter(({ verdict }) => verdict === kind).length;
  const [passed, pending, failed] = [
    having('passed'),
    having('pending'),
    failedCriteria({ criteria }).length,
  ];
  const advisory = criteria.length - failed - passed - pending;
  const parts = [
    `${passed} passed`,
    failed > 0 && `${failed} failed`,
    advisory > 0 && `${count(advisory, 'advisory check')} failed`,
    pending > 0 && `${pending} left for a run`,
    refusals.length > 0 && `${count(refusals.length, 'change')} refused`,
    cautions.length > 0 && !bare && count(cautions.length, 'caution'),
  ];
  const checkedNothing = !ok && !bare && failed + refusals.length === 0;
  const end = checkedNothing ? ' That is no pass, as no required criterion could be checked.' : '';
  return `${parts.filter(Boolean).join(', ')}.${end}`;
}
