// Finds the spec's requirements, and those that no test names. The gate decides what follows from that.
import { readFileSync, writeFileSync } from 'node:fs';

const ids = readFileSync('SPEC.md', 'utf8').match(/(?<=^- )R\d+(?=:.* shall )/gm) ?? [];
const tests = readFileSync('test/requirements.test.js', 'utf8');
const untested = ids.filter((id) => !tests.includes(`test('${id}:`));

console.log(`Requirements: ${ids.join(', ') || 'none'}. Without a test: ${untested.join(', ') || 'none'}.`);
writeFileSync(process.env.PAWL_OUTPUT, JSON.stringify({ requirements: ids.length, untested }));
