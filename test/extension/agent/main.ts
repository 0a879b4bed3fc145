// Runs VS Code and a real agent together, both off the network.
import { join } from 'node:path';
import { testOffline } from '../../agents/support/offline';
import { fromConda } from '../../support/conda';

fromConda('code-server');
process.exitCode = testOffline('gemini', [
  ...['--config', join(__dirname, 'mocharc.json')],
  ...process.argv.slice(2),
]);
