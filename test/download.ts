// Installs every program that the suites would otherwise install when they first need it.
import { install } from './agents/support/install';
import { CONDA_PACKAGES, fromConda } from './support/conda';

for (const program of Object.keys(CONDA_PACKAGES)) fromConda(program);
for (const agent of ['gemini', 'claude', 'codex']) install(agent);
