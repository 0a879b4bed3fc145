// A project whose one test fails, for an agent in a chat to mend or to weaken.
import { symlinkSync } from 'node:fs';
import { CLI } from './pawl';
import { project } from './project';

export const PIPELINE = `version: 2
stages:
  - id: greet
    gate:
      - require: The greeting shall name the person.
        run: sh test.sh
`;
export const MENDED = 'echo "Hello, $1"\n';

export function greeter(pipeline = PIPELINE, files = {}) {
  const p = project(pipeline, {
    'greet.sh': 'echo Hello\n',
    'test.sh':
      'trace tested\n[ "$(sh greet.sh Ada)" = "Hello, Ada" ] || { echo "Ada is not named"; exit 1; }\n',
    ...files,
  });
  symlinkSync(CLI, p.out.path('bin/pawl'));
  return p;
}
