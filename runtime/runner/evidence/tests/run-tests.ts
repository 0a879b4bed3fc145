// Evidence that tests exist and pass, as a JUnit XML report shows.

import { join, resolve } from 'node:path';
import type { Result } from '../../../../compiler/diagnostic';
import type { ActOf } from '../../../core/actions';
import { RAW_FILES } from '../../../store/unmasked';
import { removeFolder } from '../../../system/remove-folder';
import type { Commands } from '../../commands';
import { runJob } from '../../job';
import { exitedWith, explainExit } from '../../processes/exit';
import type { Checked } from '../../runner';
import { findReports } from './find-reports';
import { readReport } from './junit';
import type { Test } from './test-case';
import { listTests, selected, verdictOn } from './verdict';

export async function checkTests(
  commands: Commands,
  { job, criteria, report }: ActOf<'check'>,
  signal: AbortSignal,
): Promise<Checked | undefined> {
  const { secrets } = commands;
  const own = join(commands.attemptFolder(job), RAW_FILES.report);
  const folder = resolve(commands.directory, secrets.unseal(job.cwd));
  const pattern = secrets.unseal(report);
  const find = (): Map<string, string> => findReports(folder, pattern ?? own);
  const discard = (): void => removeFolder(own);

  discard();
  const before = find();
  try {
    const role = { criterion: criteria[0]?.id ?? null, variables: { PAWL_REPORT: own } };
    const { exit, tail } = await runJob(commands, job, role, signal);
    if (exit.kind === 'cancelled') return undefined;
    const ended = explainExit('The command', exit, job.timeoutMs);
    // One that was cut short may have reported only the tests that came before a hang.
    const tests: Result<Test[]> =
      exit.kind === 'exited'
        ? readFresh(find(), before, pattern, ended, !exitedWith(exit, 0))
        : { ok: false, message: ended };
    if (!tests.ok) {
      const finding = { verdict: 'failed', message: secrets.mask(tests.message), output: tail } as const;
      return { findings: criteria.map(({ id }) => [id, { ...finding }]), didNotRun: true };
    }
    const context = {
      folder,
      directory: commands.directory,
      tail,
      mask: (text: string) => secrets.mask(text),
    };
    return {
      findings: criteria.map(({ id, match }) => [id, verdictOn(tests.value, secrets.unseal(match), context)]),
      didNotRun: false,
      tests: listTests(tests.value, context),
      unmatched: criteria
        .filter(({ match }) => selected(tests.value, secrets.unseal(match)).length === 0)
        .map(({ id }) => id),
    };
  } finally {
    // It is not masked, so it is not kept.
    discard();
  }
}

/** The tests of the reports that have been written since `before`. */
function readFresh(
  now: Map<string, string>,
  before: Map<string, string>,
  pattern: string | null,
  ended: string,
  commandFailed: boolean,
): Result<Test[]> {
  const fresh = [...now].filter(([path, stamp]) => before.get(path) !== stamp).map(([path]) => path);
  if (fresh.length === 0) {
    const fault =
      pattern === null
        ? 'It wrote no report to $PAWL_REPORT. Have it write JUnit XML there, or say where it does with "report".'
        : now.size > 0
          ? `It did not write ${JSON.stringify(pattern)}: what is there is stale.`
          : `It wrote no report to ${JSON.stringify(pattern)}.`;
    return { ok: false, message: `${ended} ${fault}` };
  }
  let tests: Test[] = [];
  for (const path of fresh) {
    const read = readReport(path, commandFailed);
    if (!read.ok)
      return {
        ok: false,
        message: `The report ${pattern === null ? 'in $PAWL_REPORT' : path} ${read.message}`,
      };
    tests = tests.concat(read.value);
  }
  return { ok: true, value: tests };
}
