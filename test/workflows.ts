// Checks the project's own GitHub workflows with actionlint.
import { spawnSync } from 'node:child_process';
import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { fromConda } from './support/conda';

const cwd = join(__dirname, '..', '.github', 'workflows');
const actionlint = join(fromConda('actionlint'), 'bin', 'actionlint');
const { status, error } = spawnSync(actionlint, readdirSync(cwd), { cwd, stdio: 'inherit' });
if (error) throw error;
process.exitCode = status ?? 1;
