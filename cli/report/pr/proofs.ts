// Each requirement with its proof. A check that many stages or instances share is said once.
import { groupBy } from '../../../compiler/group-by';
import { deciderOf } from '../../../compiler/kinds';
import { count } from '../../../compiler/reporting/wording';
import type { Check, Report, Requirement, Standing } from '../../../runtime/reading/report/shape';
import { MOST_TESTS, writtenPath } from '../../../runtime/summary';
import { bySeverity, type CautionsOn, cautionsOn, shownAs } from '../condense';
import { code, fitting, prose, row, SIGNS, tableHead, text } from '../markdown-text';
import { countByStanding, STANDING_WORDS, UNNAMED } from '../wording';
import { codeList, folded, itemsOf, places } from './parts';

const ROOM = 14_000;
const FEW_REQUIREMENTS = 15;
const MOST_PROOFS = 4;
const FEW_STAGES = 5;
const FEW_TESTS = 3;

const RESULTS: Record<Standing, string> = {
  ...STANDING_WORDS,
  waiting: 'is still to be decided',
  'no-evidence': 'did not run',
};

export function howChecked(report: Report): string[] {
  const { requirements } = report;
  if (requirements.length === 0) return ['The pipeline has no criteria, so nothing was checked.'];
  const cautions = cautionsOn(report);
  const rows = new Map(requirements.map((each) => [each, requirementRow(each, cautions)]));
  const worstFirst = requirements.toSorted(bySeverity);
  const kept = new Set(
    worstFirst.slice(
      0,
      fitting(
        worstFirst.map((each) => rows.get(each) ?? ''),
        ROOM,
      ),
    ),
  );
  const table = (some: Requirement[]): string =>
    some.length === 0
      ? ''
      : [tableHead('', 'Requirement', 'Proof'), ...some.map((each) => rows.get(each))].join('\n');
  const shown = requirements.filter((each) => kept.has(each));
  const rest = requirements.length - kept.size;
  const more = rest > 0 ? `… and ${count(rest, 'more requirement')}, none with a worse verdict.` : '';
  if (requirements.length <= FEW_REQUIREMENTS) return [table(shown), more];

  const counts = countByStanding(report).map(([standing, amount]) => `${amount} ${STANDING_WORDS[standing]}`);
  const plain = shown.filter(({ standing, checks }) => shownAs(standing, checks, cautions) === 'passed');
  return [
    `${count(requirements.length, 'requirement')}: ${counts.join(', ')}.`,
    table(shown.filter((each) => !plain.includes(each))),
    plain.length > 0 ? folded('Those that passed', table(plain)) : '',
    more,
  ];
}

function requirementRow({ ref, text: words, standing, checks }: Requirement, cautions: CautionsOn): string {
  const proofs = [...groupBy(checks.toSorted(bySeverity), method)].map(([what, alike]) =>
    proof(what, alike, standing),
  );
  const more = proofs.length > MOST_PROOFS ? [`And ${proofs.length - MOST_PROOFS} more.`] : [];
  return row([
    SIGNS[shownAs(standing, checks, cautions)],
    `${ref ? `**${text(ref.id, 40)}** ` : ''}${prose(words, 400)}`,
    [...proofs.slice(0, MOST_PROOFS), ...more].join(' ') || UNNAMED,
  ]);
}

function method({ evidence, source, by }: Check): string {
  const decider = deciderOf(evidence);
  if (decider === 'agent') return "A model's review";
  if (decider === 'person') return by === null ? "A person's review" : `${text(by, 80)}'s review`;
  return code(source ?? '', 120);
}

function proof(what: string, checks: Check[], overall: Standing): string {
  const passes = checks.filter(({ standing }) => standing === 'passed' || standing === 'stale');
  const others = groupBy(
    checks.filter((check) => !passes.includes(check)),
    ({ standing }) => standing,
  );
  const areInstances = new Set(checks.map(({ stage }) => writtenPath(stage))).size === 1;
  const where = (some: Check[], named: boolean): string => {
    const stages = [...new Set(some.map(({ stage }) => stage))];
    const all = new Set(checks.map(({ stage }) => stage)).size;
    if (all === 1) return '';
    if (named && stages.length <= FEW_STAGES)
      return areInstances ? ` for ${codeList(stages.map(itemsOf), FEW_STAGES)}` : ` in ${places(stages)}`;
    if (!areInstances) return ` in ${count(stages.length, 'stage')}`;
    return stages.length === all ? ` for all ${all}` : ` for ${stages.length} of ${all}`;
  };
  const results = [
    ...(passes.length > 0 ? [`passed${where(passes, false)}`] : []),
    ...[...others].map(([standing, alike]) => RESULTS[standing] + where(alike, true)),
  ];
  // Where the whole has passed, each older pass was repeated on the final files.
  const isOld = overall !== 'passed' && passes.some(({ standing }) => standing === 'stale');
  const notes = [
    passes.length > 0 && passes.every(({ failedFirst }) => failedFirst) && 'It failed before the work.',
    passes.some(({ rechecked }) => rechecked?.clean) && 'It passed again in a fresh checkout.',
    isOld && 'Other changes came after it.',
    checks.length === 1 && passes[0] && details(passes[0]),
  ];
  return [`${what} ${results.join(', and ')}.`, ...notes.filter(Boolean)].join(' ');
}

function details({ evidence, tests, message }: Check): string {
  if (tests.length > FEW_TESTS)
    return tests.length < MOST_TESTS ? `It ran ${count(tests.length, 'test')}.` : '';
  if (tests.length > 0) return `It ran ${tests.map((name) => `“${text(name, 100)}”`).join(', ')}.`;
  return message && ['agent', 'person'].includes(deciderOf(evidence)) ? `“${prose(message, 240)}”` : '';
}
