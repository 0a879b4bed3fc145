// Why a git remote could not be used, or a run that is shared through one was not taken up.
import { busy, refused, seeStatus, type Topic, type Wording } from './wording';

interface Said {
  remote: string;
  /** Git's own words. */
  said: string;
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
} satisfies Topic;
