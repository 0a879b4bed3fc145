// What a notification says of a run.
import { count, fitText, listSome } from '../../compiler/reporting/wording';
import { complaintIn } from '../../runtime/errors/check-output';
import type { CriterionSummary, RunSummary, RunTarget, StageSummary, Standing } from '../../server/protocol';

/** VS Code cuts a notification at 1,000 characters, which would cut off the run's id. */
const MOST = 900;
const MOST_IN_PART = 240;

/** Ends a message with its run's id, unless it has that already, and with its place if that is not this folder. */
export function aboutRun({ id, place }: Pick<RunTarget['run'], 'id' | 'place'>, message: string): string {
  const text = fitText(message, MOST);
  const names = text.split(/\b(?:run|fork) /i).some((rest, index) => index > 0 && startsWithId(rest, id));
  const where =
    place && (text.includes(`pawl/${id}`) && place.kind === 'worktree' ? place.short : place.text);
  const mark = [!names && `run ${id}`, where].filter(Boolean).join(', ');
  return mark ? `${text} (${mark})` : text;
}

function startsWithId(text: string, id: string): boolean {
  return text.startsWith(id) && !/^[._-]?\w/.test(text.slice(id.length));
}

export function failureText({ name, reason, stages }: RunSummary): string {
  const opening = ({ id }: StageSummary): string => `Stage ${id} failed: `;
  const stopped = stages.findLast((stage) => stage.status === 'failed' && reason?.startsWith(opening(stage)));
  const stage = stopped ?? stages.find((each) => unmet(each).some(({ rechecked }) => rechecked));
  if (!stage || !reason) return `${name} failed${reason ? `: ${reason}` : '.'}`;

  // A group fails with the stage inside it that has the verdicts.
  const inside = stages.filter(({ id }) => id.startsWith(`${stage.id}/`) || id.startsWith(`${stage.id}[`));
  const judged = [stage, ...inside.filter(({ status }) => status === 'failed')].find(
    (each) => unmet(each)[0],
  );
  const [first, ...others] = judged ? unmet(judged) : [];
  const why = stopped ? reason.slice(opening(stopped).length) : reason;
  if (!judged || !first) return `${name} failed at ${stage.id}: ${why}`;
  return [
    `${name} failed at ${judged.id}: ${verdictText(first)}`,
    others.length > 0 && `${others.length} more of its criteria did not pass.`,
    // A reason that only lists the criteria says nothing more.
    !/^Criteri(on|a) .*?(failed\.|rejected by .*\.|could not be checked: .*)$/s.test(why) && why,
  ]
    .filter(Boolean)
    .join(' ');
}

function unmet({ criteria }: StageSummary): CriterionSummary[] {
  return criteria.filter(({ verdict, advisory }) => !advisory && ['failed', 'error'].includes(verdict));
}

function verdictText({ id, text, verdict, message, output, tests, by }: CriterionSummary): string {
  const fit = (part: string): string => fitText(part.trim(), MOST_IN_PART);
  const complaint = complaintIn(output, tests.length > 0);
  const fate = verdict === 'error' ? 'could not be checked' : by ? `was rejected by ${by}` : 'is not met';
  return [
    `${text ? `"${fit(text)}"` : `Criterion ${id}`} ${fate}.`,
    message && fit(message),
    // An exit code does not say why.
    complaint &&
      message?.startsWith('The check exited') &&
      `Its output ${complaint.isLast ? 'ends' : 'has'}: ${fit(complaint.text)}`,
  ]
    .filter(Boolean)
    .join(' ');
}

export function passText({ name, stages, cautions, branch, place }: Standing['summary']): string {
  const failed = stages.filter(({ status }) => status === 'failed');
  const around = new Set(failed.map(({ parent }) => parent));
  const innermost = failed.map(({ id }) => id).filter((id) => !around.has(id));
  const [first] = cautions;
  return [
    `${name} passed`,
    first && ` with ${count(cautions.length, 'caution')}`,
    innermost.length > 0 && `, though ${listSome(innermost)} failed`,
    '.',
    first && ` At ${first.stage}: ${fitText(first.message, 2 * MOST_IN_PART)}`,
    // A plain folder has no branch, and that of a run on another machine is not in this clone.
    branch && (!place || place.merge) && ` Its work is on the branch ${branch}.`,
  ]
    .filter(Boolean)
    .join('');
}

export function stopText({ name, status, reason }: RunSummary): string {
  return `${name} is ${status}.${reason ? ` ${reason}` : ''}`;
}
