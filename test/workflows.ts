// Checks the project's own GitHub workflows with actionlint.
import { spawnSync } from 'node:child_process';
import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { fromConda } from './support/conda';

const cwd = join(__dirname, '..', '.github', 'workflows');
const actionlint = join(fromConda('actionlint', '1.7.12'), 'bin', 'actionlint');
const { status, error } = spawnSync(actionlint, readdirSync(cwd), { cwd, stdio: 'inherit' });
if (error) throw error;
process.exitCode = status ?? 1;
