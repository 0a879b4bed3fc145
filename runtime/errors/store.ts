// Damage, and writes that failed.
import { busy, refused, type Topic, type Wording } from './wording';

export const store = {
  'newer-format': (found: Newer) => newer(found),

  'damaged-journal': (at: {
    run: string;
    file: string;
    line: number;
    offset: number;
    cause: string;
  }): Wording => ({
    kind: 'store',
    message: `Run ${at.run} is damaged at line ${at.line} (byte ${at.offset}) of ${at.file}: ${at.cause}.`,
    next:
      at.line > 1
        ? [{ args: ['repair', at.run], purpose: 'go back to the last sound record, keeping a copy' }]
        : [],
  }),

  'beyond-repair': ({ run, damage }: { run: string; damage: string }) =>
    refused(`${damage} That is its first record, so there is no sound one to go back to.`, [
      { args: ['gc', '--remove', run], purpose: 'give the run up' },
    ]),

  'newer-plan': (found: Newer) => newer(found),

  'needed-by-fork': ({ run, fork }: { run: string; fork: string }) =>
    refused(`Run ${run} records effects that its fork ${fork} must not repeat. Remove that fork first.`),

  'being-forked': ({ run }: { run: string }) =>
    busy(`A fork of run ${run} is being made. Try again once that has ended.`),

  'store-busy': ({ store }: { store: string }) =>
    busy(`"pawl gc" is still at work in ${store}. Wait until it ends.`),

  'disk-full': ({ path }: { path: string }): Wording => ({
    kind: 'store',
    message: `The disk that holds ${path} is full. Nothing that was recorded is lost: make room, and try again.`,
  }),

  'store-failed': ({ cause }: { cause: string }): Wording => ({ kind: 'store', message: cause }),
} satisfies Topic;

export interface Newer {
  run: string;
  /** What it has that is unknown here. */
  what: string;
}

function newer({ run, what }: Newer): Wording {
  return refused(
    `Run ${run} was made by a newer Pawl: it has ${what}, which this one does not know. Upgrade Pawl to open it.`,
  );
}
