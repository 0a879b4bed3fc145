// Why a run was not exported or loaded.
import { refused, seeStatus, type Topic } from './wording';

export const bundles = {
  'bad-destination': ({ file, cause }: { file: string; cause: string }) =>
    refused(`Cannot write the bundle to ${file}: ${cause}. Choose another file.`),

  'not-a-bundle': ({ file, cause }: { file: string; cause: string }) =>
    refused(`Cannot load ${file}: ${cause}. Name a file that "pawl export" wrote.`),

  'newer-bundle': ({ file }: { file: string }) =>
    refused(`${file} was written by a newer Pawl, in a format that this one cannot read. Upgrade Pawl.`),

  'damaged-bundle': ({ file, cause }: { file: string; cause: string }) =>
    refused(`The bundle ${file} is damaged, so nothing was loaded: ${cause}. Copy or export it again.`),

  'foreign-bundle': ({ file, folder, shallow }: { file: string; folder: string; shallow: boolean }) =>
    refused(
      `The run in ${file} comes from a repository that shares no commit with ${folder}. ` +
        (shallow
          ? 'If this is a clone of it, fetch more history with "git fetch --unshallow".'
          : 'Load it in a clone of its own repository.'),
    ),

  'workspace-blocked': ({ path }: { path: string }) =>
    refused(`The run needs a folder at ${path}, where there is a file or a link. Move that elsewhere.`),

  'bundle-diverges': ({ run, file }: { run: string; file: string }) =>
    refused(`There is already a run "${run}" here, with records that ${file} lacks.`, [
      seeStatus(run),
      { args: ['gc', '--remove', run], purpose: 'give up the one that is here' },
    ]),
} satisfies Topic;
