// Why a git remote could not be used, or a run that is shared through one was not taken up.
import { bullets, busy, refused, seeStatus, type Topic, type Wording } from './wording';

export interface Said {
  remote: string;
  /** Git's own words. */
  said: string;
}

export interface Conflict {
  run: string;
  stage: string;
  remote: string;
  /** Each says what was decided, and by whom. */
  recorded: string;
  sent: string;
}

export const remotes = {
  'unknown-remote': ({ remote, known }: { remote: string; known: string[] }) =>
    refused(
      `There is no git remote ${JSON.stringify(remote)} here. Give ${known.length > 0 ? `${known.join(', ')}, ` : ''}a URL or the path of a repository.`,
    ),

  'remote-unreachable': ({ remote, said }: Said): Wording => ({
    kind: 'store',
    message: `The remote ${remote} is out of reach: ${said}`,
  }),

  'remote-hangs': ({ remote, seconds }: { remote: string; seconds: number }): Wording => ({
    kind: 'store',
    message: `The remote ${remote} has not answered for ${seconds} s. Check the network, and that "git ls-remote" works there without a question.`,
  }),

  'remote-needs-password': ({ remote, said }: Said) =>
    refused(
      `The remote ${remote} wants a password or a key, and Pawl asks for none: ${said} Set up a credential helper or an SSH agent, so that "git push" works there without a question.`,
    ),

  'remote-refused': ({ remote, said }: Said) =>
    refused(`The remote ${remote} refused: ${said} Pawl needs to read and write refs/pawl/ there.`),

  'remote-damaged': ({ remote, said }: Said) =>
    refused(`What the remote ${remote} sent is damaged, so none of it was used: ${said}`),

  'swap-lost': ({ run, remote, cause }: { run: string; remote: string; cause: string }) =>
    busy(`Run ${run} stops here, and starts no further effect: ${cause}.`, [
      { ...seeStatus(run), args: ['status', run, '--remote', remote] },
    ]),

  'conflicting-decisions': ({ run, stage, remote, recorded, sent }: Conflict) =>
    busy(
      `Run ${run} starts no further effect, since stage ${stage} was decided in two ways:${bullets([`The run has: ${recorded}`, `Left in ${remote}: ${sent}`])}`,
      [
        { args: ['rewind', run, '--before', stage, '--take-over'], purpose: 'do the stage and decide again' },
        { args: ['resume', run, '--take-over'], purpose: 'go on with the decision that the run has' },
      ],
    ),

  'running-elsewhere': ({ run, machine, time }: { run: string; machine: string; time: number }) =>
    busy(
      `Run ${run} was last seen running on ${machine}, at ${new Date(time).toISOString()}. If that process is gone, resume or remove the run with --take-over.`,
      [seeStatus(run), { args: ['resume', run, '--take-over'], purpose: 'go on here from its last push' }],
    ),

  'moved-on': ({ run, remote }: { run: string; remote: string }) =>
    refused(
      `Run ${run} has moved on in ${remote} since this clone had it, so the decision was not recorded.`,
      [{ args: ['status', run, '--remote', remote], purpose: 'see what it waits for now' }],
    ),

  'not-in-remote': ({ run, remote }: { run: string; remote: string }) =>
    refused(
      `Run ${run} was shared, but ${remote} does not have it. It was removed there, or is in another remote, where it may have gone on.`,
      [{ args: ['resume', run, '--take-over'], purpose: 'push this copy there, if no other goes on' }],
    ),

  'other-shared-run': ({ run, remote }: { run: string; remote: string }) =>
    refused(`The run "${run}" here is not the one of that id in ${remote}, or went on apart from it.`, [
      { args: ['gc', '--remove', run], purpose: 'give up the one that is here' },
    ]),

  'worktree-in-the-way': ({ run, why }: { run: string; why: string }) =>
    refused(`Run ${run} went on elsewhere, and a worktree of its copy here is in the way. ${why}`),

  'damaged-shared-run': ({ run, remote, cause }: { run: string; remote: string; cause: string }) =>
    refused(`Run ${run} in ${remote} is damaged, so none of it was used: ${cause}.`, [
      { args: ['gc', '--remove', run, '--remote', remote], purpose: 'give it up, there and here' },
    ]),
} satisfies Topic;
