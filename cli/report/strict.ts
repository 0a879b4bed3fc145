// Why a run falls short of `pawl report --strict`.
import { listSome } from '../../compiler/reporting/wording';
import { failedStages } from '../../runtime/reading/cautions';
import type { Report, Requirement } from '../../runtime/reading/report/shape';
import { cautionText } from '../../runtime/summary';
import { bySeverity } from './condense';
import { oneLine, STANDING_WORDS } from './wording';

/** Empty if the run passed, and so did every requirement, on the final files and with no caution. */
export function shortfalls(report: Report): string[] {
  const { status, requirements, files, cautions } = report;
  const failed = failedStages(report);
  return [
    status !== 'passed' && `The run's status is ${status}.`,
    status === 'passed' && failed.length > 0 && `The run went on after the failure of ${listSome(failed)}.`,
    requirements.length === 0 && 'The pipeline has no criteria, so the run proves no requirement.',
    files.source === 'none' &&
      'The run has no file checkpoints, so nothing shows that it passed on the final files.',
    ...cautions.map(cautionText),
    ...requirements
      .filter(({ standing }) => standing !== 'passed')
      .sort(bySeverity)
      .map(requirementText),
  ].filter((line) => line !== false);
}

function requirementText({ ref, text, standing, checks }: Requirement): string {
  const paths = standing === 'stale' ? (checks.find(({ changed }) => changed)?.changed?.paths ?? []) : [];
  const since = paths.length > 0 ? `, from before a change to ${listSome(paths)}` : '';
  const changed = checks.some(({ absence }) => absence === 'changed')
    ? '. The plan changed after its stage passed'
    : '';
  return `${ref ? `${ref.id} ` : ''}"${oneLine(text, 200)}": ${STANDING_WORDS[standing]}${since}${changed}.`;
}
