// Evidence that tests exist and pass, as a JUnit XML report shows.

import { mkdirSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import type { Result } from '../../../../compiler/diagnostic';
import type { ActOf } from '../../../core/actions';
import { RAW_FILES } from '../../../store/unmasked';
import { removeFolder } from '../../../system/remove-folder';
import type { Commands } from '../../commands';
import { runJob } from '../../job';
import { exitedWith, explainExit } from '../../processes/exit';
import type { Checked } from '../../runner';
import { findMissing } from '../missing-program/find';
import { findReports } from './find-reports';
import { hiddenFailure } from './hidden-failures';
import { jestVariables } from './jest-reporter';
import { readReport } from './junit';
import type { Invoked } from './node-reporter';
import type { Results } from './test-case';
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
  const helper = `${own}.cjs`;
  const discard = (): void => {
    for (const path of [own, helper]) removeFolder(path);
  };

  discard();
  const before = find();
  try {
    mkdirSync(dirname(own), { recursive: true });
    const variables = { ...jestVariables(pattern === null ? helper : null), PAWL_REPORT: own };
    const role = { criterion: criteria[0]?.id ?? null, variables };
    const { exit, tail } = await runJob(commands, job, role, signal);
    if (exit.kind === 'cancelled') return undefined;
    const ended = explainExit('The command', exit, job.timeoutMs);
    const invoked = { failed: !exitedWith(exit, 0), folder, text: JSON.stringify(job.command) + tail };
    // One that was cut short may have reported only the tests that came before a hang.
    const read: Result<Results> =
      exit.kind === 'exited'
        ? readFresh(find(), before, pattern, ended, invoked)
        : { ok: false, message: ended };
    if (!read.ok) {
      const finding = { verdict: 'failed', message: secrets.mask(read.message), output: tail } as const;
      return {
        findings: criteria.map(({ id }) => [id, { ...finding }]),
        didNotRun: true,
        missing: findMissing(exit, tail),
      };
    }
    const { tests } = read.value;
    const fault = invoked.failed ? hiddenFailure(read.value, ended, tail) : read.value.fault;
    const context = {
      folder,
      directory: commands.directory,
      tail,
      mask: (text: string) => secrets.mask(text),
    };
    return {
      findings: criteria.map(({ id, match, baseline }) => [
        id,
        verdictOn({ tests, fault }, { match: secrets.unseal(match), baseline }, context),
      ]),
      didNotRun: false,
      tests: listTests(tests, context),
      unmatched: criteria
        .filter(({ match }) => selected(tests, secrets.unseal(match)).length === 0)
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
  invoked: Invoked,
): Result<Results> {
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
  const all: Results = { tests: [] };
  for (const path of fresh) {
    const read = readReport(path, invoked);
    if (!read.ok)
      return {
        ok: false,
        message: `The report ${pattern === null ? 'in $PAWL_REPORT' : path} ${read.message}`,
      };
    all.tests = all.tests.concat(read.value.tests);
    all.fault ??= read.value.fault;
  }
  return { ok: true, value: all };
}
