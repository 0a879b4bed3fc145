// Imports a spec from texts, and checks that what is written compiles.
import assert from 'node:assert/strict';
import { parse } from 'yaml';
import { compile } from '../../compiler/compile';
import { importSpec } from '../../compiler/import/import';

export const KIRO = [1, 2, 3]
  .map((n) => {
    const criteria = [1, 2, 3].map((m) => `${m}. THE Desk SHALL print slip ${n}${m}\n`).join('');
    return `### Requirement ${n}\n\n#### Acceptance Criteria\n\n${criteria}`;
  })
  .join('\n');

export const story = (n) => `### User Story ${n} - Loans (Priority: P${n})

**Acceptance Scenarios**:

1. **Given** a book, **When** it is lent, **Then** slip ${n} is printed
2. **Given** a loan, **When** it ends, **Then** slip ${n} is filed
`;
export const SPEC_KIT = `${story(1)}\n${story(2)}\n## Requirements\n\n${[1, 2, 3]
  .map((n) => `- **FR-00${n}**: System MUST keep ledger ${n}\n`)
  .join('')}`;

export function attempt(tasks, { requirements = KIRO, all = false, tests = {}, ...own } = {}) {
  const spec = {
    name: 'loans',
    folder: 'spec',
    root: '.',
    tasks: { name: 'spec/tasks.md', text: tasks },
    criteria: [{ name: 'spec/requirements.md', text: requirements }],
    requirements: 'spec/requirements.md',
    reading: ['requirements.md', 'design.md'],
    inGit: true,
    tickable: true,
    tests: { run: 'make test', runner: null, skipsIn: null, clean: { setup: null, copy: [] }, ...tests },
    protectable: true,
    branching: { setup: null, copy: [] },
    ...own,
  };
  return importSpec(spec, { all, agent: 'gemini' });
}

/** Every pipeline that a test imports must compile with nothing to say about its own file. */
export function imported(tasks, options) {
  const result = attempt(tasks, options);
  const read = (file) => (file === 'p.yaml' ? result.text : (options?.requirements ?? KIRO));
  const { plan, diagnostics } = compile('p.yaml', read);
  const found = diagnostics.filter(({ file, code }) => file === 'p.yaml' || code === 'uncovered-requirement');
  assert.deepEqual(found, [], result.text);
  const { stages, inputs } = parse(result.text);
  const refs = stages.map(({ id, gate }) => [id, [gate.find(({ ref }) => ref)?.ref ?? []].flat().join(' ')]);
  const tested = stages.filter(({ gate }) => gate[0].run === 'make test').map(({ id }) => id);
  return { ...result, plan, stages, inputs, tested, refs: Object.fromEntries(refs) };
}

export const task = (head, references) => `- ${head}\n  - _Requirements: ${references}_\n`;
