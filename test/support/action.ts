// The GitHub Action's step, as the runner would start it with these inputs.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { parse } from 'yaml';

const root = join(__dirname, '..', '..');

/** The arguments and the environment for bash. */
export function actionStep(given) {
  const { inputs, runs } = parse(readFileSync(join(root, 'action.yml'), 'utf8'));
  const [{ env, run }] = runs.steps;
  const variables = Object.entries(env).map(([variable, expression]) => {
    const [, name] = /^\$\{\{ inputs\.(\S+) \}\}$/.exec(expression);
    return [variable, String(given[name] ?? inputs[name].default)];
  });
  // The tests may themselves be running in a job, whose files are not theirs to write.
  const { GITHUB_OUTPUT, GITHUB_STEP_SUMMARY, ...others } = process.env;
  return {
    args: ['--noprofile', '--norc', '-eo', 'pipefail', '-c', run],
    env: { ...others, GITHUB_ACTION_PATH: root, ...Object.fromEntries(variables) },
  };
}
