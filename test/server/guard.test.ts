import assert from 'node:assert/strict';
import { hover } from '../../server/navigation/hover';
import { PLAIN } from '../../server/navigation/markup';
import { rename } from '../../server/navigation/rename';
import { offers, offersAmong } from './completing';
import { MAIN, project } from './navigating';

const AGENTS = 'agents:\n  coder: { use: claude }\n  critic: { use: codex }\n';
const STAGE = `${AGENTS}stages:\n  - id: a\n    run: make\n`;
const GATE = '    gate: [{ require: The project shall pass., run: make test }]\n';

describe('server: the guard', () => {
  it('is completed, with its words, keys and judges', () => {
    offers(`${STAGE}    guard: $0`, ['ask', 'fail', 'warn', 'off']);
    offers('defaults:\n  guard: $0', ['ask', 'fail', 'warn', 'off']);
    offers(`${STAGE}    guard:\n      $0`, ['mode', 'judge', 'paths']);
    offers(`${STAGE}    guard: { mode: fail, $0 }`, ['paths']);
    offers(`${STAGE}    guard: { mode: $0 }`, ['ask', 'judge', 'fail', 'warn', 'off']);
    offers(`${STAGE}    guard: { judge: $0 }`, ['coder', 'critic']);
    offers(`${STAGE}    gate:\n      - run: make\n        recheck: $0`, ['true', 'false', 'clean']);
    offers(`${STAGE}    gate:\n      - tests: { run: make, baseline: $0 }`, ['true', 'false']);
    offersAmong('version: $0', ['1', '2'], []);
  });

  it('has a hover for its keys and words', () => {
    const said = (guard) =>
      project({ [MAIN]: `${STAGE}${GATE}    ${guard}\n` }).ask(hover, PLAIN, () => undefined)?.contents.value;
    assert.match(said('gu$0ard: fail'), /^guard\n\nWhat to do when the gate passes/);
    assert.match(said('guard: fa$0il'), /^fail\n\n.*fails the attempt/);
    assert.match(said('guard: { mode: of$0f }'), /^off\n\n.*stage's job/);
    assert.match(said('guard: { judge: cri$0tic }'), /^agent critic/);
    assert.equal(said('env: { guard: of$0f }'), undefined);
  });

  it('has its judges renamed with their agent', () => {
    const text = `defaults: { guard: { judge: critic } }\n${STAGE}${GATE}    guard: { judge: critic }\n`;
    const before = project({ [MAIN]: text });
    const position = before.documents[MAIN].positionAt(text.indexOf('critic'));
    const result = rename(before.workspace, before.uriOf(MAIN), position, 'referee');
    assert.ok(result.ok, result.message);
    assert.equal(Object.values(result.value.changes).flat().length, 3);
  });
});
