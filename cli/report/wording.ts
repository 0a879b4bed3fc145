// The words that every format shares. They are plain text, for each format to escape.
import { deciderOf } from '../../compiler/kinds';
import { count, fitText, listSome } from '../../compiler/reporting/wording';
import { changedStages, passedWith } from '../../runtime/reading/cautions';
import { type Check, type Report, STANDINGS } from '../../runtime/reading/report/shape';
import { durationText, usageText } from '../../runtime/reading/units';
import type { Caution, ChangedChecks, Request, Usage } from '../../runtime/summary';
import { escapeControls, linesOf, visible } from '../terminal/safe-text';
import { cautionsOn, failuresOf, type Shown, shownAs } from './condense';

export const STANDING_WORDS: Record<Shown, string> = {
  error: 'could not be checked',
  failed: 'failed',
  'advisory-failed': 'failed, advisory',
  waiting: 'waiting',
  'no-evidence': 'no evidence',
  partial: 'partly checked',
  stale: 'passed on older files',
  qualified: 'passed with a caution',
  passed: 'passed',
};

export const UNNAMED = 'No gate names it.';

const ABSENCES: Record<NonNullable<Check['absence']>, string> = {
  skipped: 'Its stage was skipped.',
  'not-reached': 'The run has not reached it.',
  'no-instances': 'Its stage had no instances.',
  changed: 'It is new or has changed since its stage passed, and has not been checked.',
};

const REQUESTS: Record<Request['kind'], string> = {
  approval: 'an approval',
  checks: 'a decision on changed checks',
  question: 'an answer',
  permission: 'a permission',
  'in-doubt': 'a ruling on its effect',
};

/** The diff of each waiting change to the checks, by its request's id. */
export type Patches = Map<string, string>;

export function changedChecks({ changes }: ChangedChecks): string {
  const named = changes.map(({ path, kind }) => `${path} (${kind})`);
  return named.length > 0 ? `Changed checks: ${listSome(named)}.` : '';
}

export function failsWithout({ criterion, message }: ChangedChecks['failures'][number]): string {
  return `Without that change, criterion ${criterion} fails: ${message}`;
}

export function cautionRemark({ kind, message }: Caution): string {
  return `Caution (${kind}): ${message}`;
}

export function outcome(report: Report): string {
  const { name, status } = report;
  const verb = { passed: '', failed: '', cancelled: 'was ', interrupted: 'was ' }[status as string] ?? 'is ';
  return `${name} ${verb}${status}${passedWith(report)}`;
}

export function facts({ id, started, workingMs, usage }: Report): string[] {
  return [
    `Run ${id}`,
    `started ${started.slice(0, 16).replace('T', ' ')} UTC`,
    `ran for ${durationText(workingMs)}`,
    ...(spent(usage) ? [`${usage.cost === undefined ? 'used' : 'cost'} ${spent(usage)}`] : []),
  ];
}

/** Such as "0.12 USD, 3,400 tokens". It has no dollar sign, since GitHub takes a pair of those for maths. */
export function spent(usage: Usage): string {
  return usageText(usage).replace(/^\$([\d.]+)/, '$1 USD');
}

export function waitsFor({ kind }: Request): string {
  return `waits for ${REQUESTS[kind]}`;
}

/** How many requirements have each standing, from worst to best. */
export function countByStanding(report: Report): [Shown, number][] {
  const cautions = cautionsOn(report);
  const all = report.requirements.map(({ standing, checks }) => shownAs(standing, checks, cautions));
  return STANDINGS.flatMap((standing): Shown[] =>
    standing === 'passed' ? ['qualified', standing] : [standing],
  )
    .map((shown): [Shown, number] => [shown, all.filter((each) => each === shown).length])
    .filter(([, amount]) => amount > 0);
}

/** Sentences that qualify a run's passes, such as "passed on a model's judgement alone". */
export function caveats(report: Report): string[] {
  const { requirements, status } = report;
  const passes = requirements.filter(({ standing }) => standing === 'passed' || standing === 'stale');
  const only = (test: (check: Check) => boolean): number =>
    passes.filter(({ checks }) => checks.every(test)).length;
  const judged = only(({ evidence }) => deciderOf(evidence) === 'agent');
  const failed =
    status === 'passed'
      ? new Set(
          failuresOf(report)
            .filter(({ stage }) => stage.status === 'failed')
            .map(({ stage }) => stage),
        ).size
      : 0;
  return [
    requirements.length === 0 && 'This pipeline has no criteria, so the run proves no requirement.',
    failed > 0 && `The run went on past ${count(failed, 'failed stage')}.`,
    judged > 0 && `${count(judged, 'requirement')} passed on a model's judgement alone.`,
  ].filter((line) => line !== false);
}

/** Empty unless the run went on under another plan than it began with. */
export function planChange(report: Report): string {
  const changes = report.planChanges.flatMap((each) => each.changes);
  if (changes.length === 0) return '';
  const named = changes.map(
    ({ stage, change }) => `${stage ?? 'the pipeline'} (${[change].flat().join(', ')})`,
  );
  const changed = changedStages(report);
  const kept =
    changed.length > 0 ? ` Passed before the change, and not run again: ${listSome(changed)}.` : '';
  return `The plan changed during the run: ${listSome([...new Set(named)])}.${kept}`;
}

export function baseline({ files: { source, tree, reason } }: Report): string {
  if (source === 'none')
    return 'This run has no file checkpoints, so nothing shows which files were judged, or whether they have changed since.';
  const place = source === 'worktree' ? "the run's own worktree" : 'the workspace';
  return source !== 'checkpoint'
    ? `Verdicts are compared with ${place} as it was when this report was made (tree ${shortTree(tree)}).`
    : `${reason} Verdicts are compared with the run's last checkpoint (tree ${shortTree(tree)}).`;
}

export function shortTree(tree: string | null): string {
  return tree?.slice(0, 8) ?? '';
}

const SOURCES: Record<NonNullable<Check['via']>, string> = {
  terminal: 'in a terminal',
  editor: 'in the editor',
  script: 'with no terminal',
  library: 'through the library',
};

/** A check's tags: its kind of evidence, and how far that can be trusted. */
export function labels({ evidence, verdict, by, via, advisory, failedFirst, rechecked }: Check): string[] {
  const person =
    by === null ? 'needs a person' : `${verdict === 'passed' ? 'approved' : 'rejected'} by ${by}`;
  const model = verdict === 'passed' || verdict === 'failed' ? 'model-judged' : evidence;
  return [
    { expression: evidence, command: evidence, agent: model, person }[deciderOf(evidence)],
    ...(via ? [SOURCES[via]] : []),
    ...(advisory ? ['advisory'] : []),
    ...(failedFirst ? ['failed before the work'] : []),
    ...(rechecked ? [rechecked.clean ? 'checked again in a fresh worktree' : 'checked again'] : []),
  ];
}

/** The sentences shown under a verdict: its message, its tests, and files changed since. */
export function remarks(check: Check): string[] {
  const { evidence, verdict, message, by, tests, absence, worktree } = check;
  const lead =
    by !== null ? 'Comment: ' : deciderOf(evidence) === 'agent' && verdict !== 'error' ? 'Reasons: ' : '';
  return [
    absence && ABSENCES[absence],
    message && `${lead}${message}`,
    tests.length > 0 && `Tests: ${tests.slice(0, 5).join('; ')}${tests.length > 5 ? '; and more' : ''}`,
    worktree === 'unmerged' && 'Judged in a worktree that has not been merged.',
    change(check),
  ].filter((remark): remark is string => Boolean(remark));
}

function change({ changed, worktree }: Check): string | null {
  if (!changed) return null;
  const { count: amount, paths } = changed;
  const rest = amount === null || amount === paths.length ? '' : ` and ${amount - paths.length} more`;
  if (amount === null) return 'The files differ now.';
  return `${worktree ? 'Different from its worktree' : 'Changed since'}: ${paths.join(', ')}${rest}`;
}

/** Text on one line, with nothing hidden in it, and no longer than `most` characters. */
export function oneLine(text: string, most = Number.POSITIVE_INFINITY): string {
  return fitText(escapeControls(text.replace(/\s+/g, ' ').trim()), most);
}

/** A program's output as a screen would have shown it. */
export function screenLines(output: string): string[] {
  return linesOf(output).map((line) => escapeControls(visible(line)));
}

/** What befell the stages' agents: a person's messages, a fallback, and a limit that is being waited out. */
export function agentNotes({ stages }: Report): { stage: string; note: string }[] {
  return stages.flatMap(({ id: stage, messages, fallback, limit }) =>
    [
      ...messages.map(({ by, message, attempt, note }) =>
        note
          ? `For attempt ${attempt}, ${by} gave a note: ${message}`
          : `In attempt ${attempt}, ${by} told the agent: ${message}`,
      ),
      ...(fallback === null ? [] : [`The agent ${fallback} took over at a limit.`]),
      ...(limit ? [`It is waiting out a limit until ${limit.until}. ${limit.message}`] : []),
    ].map((note) => ({ stage, note })),
  );
}
