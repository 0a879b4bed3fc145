import assert from 'node:assert/strict';
import { compareChecks } from '../../../runtime/checks/compare';
import { compared } from './support';

const [A, B] = ['test/a.js', 'test/b.js'];

const CASES = {
  'says nothing of a change to the code': [
    { start: { [A]: '1', 'a.js': '1' }, own: { 'a.js': '2' } },
    { changes: [], putBack: {}, forJudge: {}, withoutNewTests: [], startingCode: null },
  ],
  'puts back changed and deleted tests, keeps new ones, and drops new configuration': [
    {
      start: { [A]: '1', [B]: '1', 'a.js': '1' },
      own: { [A]: '2', [B]: null, 'test/c.js': '2', '.mocharc.yml': '2', 'a.js': '2' },
    },
    {
      changes: ['added .mocharc.yml', `modified ${A}`, `deleted ${B}`],
      putBack: { '.mocharc.yml': null, [A]: '1', [B]: '1' },
      withoutNewTests: [{ '.mocharc.yml': null, [A]: '1', [B]: '1', 'test/c.js': null }],
      startingCode: { 'a.js': '1' },
    },
  ],
  'undoes earlier stages too': [
    { start: { [A]: '1' }, earlier: { [A]: '2' }, own: { [A]: '3' } },
    { putBack: { [A]: '1' }, withoutNewTests: [] },
  ],
  'says nothing when the work took an earlier change back': [
    { start: { [A]: '1' }, earlier: { [A]: '2' }, own: { [A]: '1' } },
    { changes: [], putBack: {} },
  ],
  "lets a person's later edit stand": [
    { start: { [A]: '1', [B]: '1' }, own: { [A]: '2', [B]: '2' }, after: { [A]: '3' } },
    { putBack: { [B]: '1' } },
  ],
  "goes back only to a person's edit between stages": [
    { start: { [A]: '1' }, earlier: { [A]: '2' }, between: { [A]: '3' }, own: { [A]: '4' } },
    { putBack: { [A]: '3' } },
  ],
  "holds a stage to an earlier stage's new tests": [
    { earlier: { [A]: '1', [B]: '1' }, own: { [A]: '2', [B]: null, 'test/c.js': '2' } },
    {
      changes: [`modified ${A}`, `deleted ${B}`],
      putBack: { [A]: '1', [B]: '1' },
      withoutNewTests: [
        { [A]: null, 'test/c.js': null },
        { [A]: '1', [B]: '1', 'test/c.js': null },
      ],
    },
  ],
  "starts from the earlier stages' code": [
    { start: { 'a.js': '1' }, earlier: { 'a.js': '2' }, own: { 'a.js': '3', 'b.js': '3', [A]: '3' } },
    { startingCode: { 'a.js': '2', 'b.js': null } },
  ],
  'has no starting code when only an earlier stage wrote a test': [
    { earlier: { [A]: '1' }, own: { 'a.js': '2' } },
    { startingCode: null },
  ],
  'puts instructions back for a judge only': [
    { start: { 'AGENTS.md': '1' }, own: { 'AGENTS.md': '2', 'a/.claude/settings.json': '2' } },
    {
      changes: ['modified AGENTS.md', 'added a/.claude/settings.json'],
      putBack: {},
      forJudge: { 'AGENTS.md': '1', 'a/.claude/settings.json': null },
    },
  ],
  'adds and takes out paths': [
    {
      start: { [A]: '1', [B]: '1', 'want/a': '1' },
      own: { [A]: '2', [B]: '2', 'want/a': '2', 'want/b': '2' },
      paths: ['want', `!${A}`],
    },
    { putBack: { [B]: '1', 'want/a': '1' } },
  ],
  'leaves alone what it is told to': [
    { start: { [A]: '1', 'p.yaml': '1' }, own: { [A]: '2', [B]: '2', 'p.yaml': '2' }, alone: [A, 'p.yaml'] },
    { changes: [], startingCode: {} },
  ],
  'puts a test back where the work made a folder': [
    { start: { [A]: '1' }, own: { [A]: null, [`${A}/x`]: '2' } },
    { putBack: { [A]: '1', [`${A}/x`]: null } },
  ],
};

describe('comparing checks', () => {
  for (const [name, [scene, expected]] of Object.entries(CASES)) {
    it(name, async () => {
      const result = await compared(scene);
      assert.deepEqual(Object.fromEntries(Object.keys(expected).map((key) => [key, result[key]])), expected);
    });
  }

  it('fails when the store has lost a tree', async () => {
    const { files, request } = await compared({ own: { [A]: '1' } });
    const own = [{ from: '1'.repeat(40), to: request.tree }];
    await assert.rejects(
      compareChecks(files, { ...request, own }, () => false),
      /lost a checkpoint/,
    );
  });
});
