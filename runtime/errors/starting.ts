// Why a run cannot start.
import { bullets, busy, refused, seeStatus, type Topic } from './wording';

export const starting = {
  'invalid-pipeline': ({ file, errors }: { file: string; errors: string[] }) =>
    refused(`${file} is not a valid pipeline:${bullets(errors)}`),

  'no-workspace': ({ path }: { path: string }) =>
    refused(`The workspace ${path} is not a folder. Create it, or correct "root" in the pipeline.`),

  'needs-checkpoints': ({ stage, key }: { stage?: string; key: string }) =>
    refused(
      `${stage ? `Stage ${stage}` : 'The pipeline'} uses "${key}", which needs file checkpoints, and the workspace is not in a git repository. ` +
        'Run "git init" there, or set "checkpoint: { files: snapshot }".',
    ),

  'needs-repository': () =>
    refused(
      '"checkpoint.files: commit" needs a git repository, and the workspace is not in one. Run "git init" there.',
    ),

  'worktree-without-files': () =>
    refused(
      '--worktree needs file checkpoints, which give the worktree its files. Run in a git repository, without "checkpoint.files: none".',
    ),

  'worktree-without-commit': ({
    inRepository,
    askedBy,
  }: {
    inRepository: boolean;
    askedBy: 'key' | 'load';
  }) =>
    refused(
      `${askedBy === 'key' ? '"worktree: true"' : '--worktree'} needs a commit to branch from, and this ` +
        (inRepository
          ? 'branch has none yet. Commit your files'
          : 'is not a git repository. Run "git init" and commit your files') +
        `, or ${askedBy === 'key' ? 'add --no-worktree' : 'leave out --worktree'} to work in this folder.`,
    ),

  'protect-nested': ({ stage, glob, repository }: { stage: string; glob: string; repository: string }) =>
    refused(
      `Stage ${stage} protects "${glob}", which is inside the nested repository ${repository}. ` +
        'Checkpoints leave that out, so Pawl could not see a change there. Check it with a criterion instead.',
    ),

  'protect-excluded': ({ stage, glob }: { stage: string; glob: string }) =>
    refused(
      `Stage ${stage} protects "${glob}", which "checkpoint.exclude" leaves out, so Pawl could not see a change there. Remove one of the two.`,
    ),

  'include-left-out': ({ glob, path }: { glob: string; path: string }) =>
    refused(
      `"checkpoint.include" has "${glob}", but no checkpoint can hold ${path}: it is a nested repository, ` +
        'another user\'s folder, or named under "isolation" or "env-file". Remove the glob.',
    ),

  'invalid-values': ({ messages }: { messages: string[] }) => refused(messages.join('\n')),

  'missing-secrets': ({ names, files }: { names: string[]; files: string[] }) =>
    refused(
      `The pipeline needs these secrets, which are not set in ${['the environment', ...files].join(' or ')}:${bullets(names)}`,
    ),

  'bad-env-file': ({ flaws }: { flaws: string[] }) =>
    refused(`The pipeline's "env-file" cannot be used:${bullets(flaws)}`),

  'start-hook-failed': ({ cause }: { cause: string }) => refused(`No stage was started. ${cause}`),

  'invalid-id': ({ id }: { id: string }) =>
    refused(
      `"${id}" cannot be a run's id, which also names a folder and a git branch. ` +
        'Use up to 64 letters and digits, with single ".", "_" or "-" between them, ' +
        'and no name that Windows keeps for a device, such as "aux".',
    ),

  'id-taken': ({ run }: { run: string }) =>
    refused(`There is already a run "${run}". Choose another id.`, [seeStatus(run)]),

  'other-pipeline': ({ run, file }: { run: string; file: string }) =>
    refused(`Run ${run} is a run of ${file}. Choose another id for this pipeline.`, [seeStatus(run)]),

  'no-worktree': ({ run }: { run: string }) =>
    refused(`Run ${run} was started without --worktree, and works in your own files.`, [
      { args: ['resume', run], purpose: 'go on with it there' },
    ]),

  'has-worktree': ({ run }: { run: string }) =>
    refused(`Run ${run} was started in a worktree, and stays there.`, [
      { args: ['resume', run], purpose: 'go on with it there' },
    ]),

  'other-inputs': ({ run, names }: { run: string; names: string[] }) =>
    refused(
      `Run ${run} was started with another value for ${names.join(', ')}, and a run keeps its inputs.`,
      [{ args: ['resume', run], purpose: 'go on with the inputs that it has' }],
    ),
} satisfies Topic;

export const containers = {
  'no-engine': ({ stage, causes }: { stage: string; causes: string[] }) =>
    refused(
      `Stage ${stage} runs in a container, and no engine works:${bullets(causes)}\n` +
        'Install or start Docker or Podman, or remove "container" from the stage.',
    ),

  'unknown-engine': ({ name }: { name: string }) =>
    refused(`PAWL_CONTAINER_ENGINE is ${JSON.stringify(name)}. Set it to docker or podman, or unset it.`),

  'container-left': (left: Record<'engine' | 'name' | 'cause' | 'note', string>) =>
    busy(
      `The container ${left.name} may still be at work, and ${left.engine} could not remove it: ${left.cause}.\n` +
        `Get ${left.engine} working, and try again. If you know that the container is gone, delete ${left.note}.`,
    ),
} satisfies Topic;
