// Damage, and writes that failed.
import { refused, type Topic, type Wording } from './wording';

export const store = {
  'newer-format': ({ run, format, known }: { run: string; format: number; known: number }) =>
    refused(
      `Run ${run} is stored in format ${format}, and this Pawl reads up to ${known}. Upgrade Pawl to open it.`,
    ),

  'damaged-journal': (at: {
    run: string;
    file: string;
    line: number;
    offset: number;
    cause: string;
  }): Wording => ({
    kind: 'store',
    message: `Run ${at.run} is damaged at line ${at.line} (byte ${at.offset}) of ${at.file}: ${at.cause}.`,
  }),

  'disk-full': ({ path }: { path: string }): Wording => ({
    kind: 'store',
    message: `The disk that holds ${path} is full. Nothing that was recorded is lost: make room, and try again.`,
  }),

  'store-failed': ({ cause }: { cause: string }): Wording => ({ kind: 'store', message: cause }),
} satisfies Topic;
