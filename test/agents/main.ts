// Runs the tests of the agent that a flag names.
import { join } from 'node:path';
import { testOffline } from './support/offline';

const FLAGS = ['--claude', '--codex', '--gemini', '--opencode'];

const args = process.argv.slice(2);
const agent = args.find((arg) => FLAGS.includes(arg))?.slice(2) ?? 'gemini';
process.exitCode = testOffline(agent, [
  ...['--config', join(__dirname, 'mocharc.json')],
  ...args.filter((arg) => !FLAGS.includes(arg)),
]);
