import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';

const examples = join(__dirname, '..', '..', 'examples');

/** Every pipeline of the examples. */
export const EXAMPLES = readdirSync(examples)
  .filter((name) => name !== 'README.md')
  .flatMap((folder) =>
    readdirSync(join(examples, folder))
      .filter((name) => name.endsWith('pipeline.yaml'))
      .map((name) => join(examples, folder, name))
      .map((file) => ({ file, text: readFileSync(file, 'utf8') })),
  );
