import assert from 'node:assert/strict';
import fc from 'fast-check';
import { layOut } from '../../../runtime/reading/graph';

const measure = () => ({ width: 100, height: 40 });
const stage = (id, more = {}) => ({ id, parent: null, kind: 'run', status: 'passed', needs: [], ...more });
const across = (stages) => layOut(stages, { direction: 'across', measure });
const holds = (a, b) =>
  a.x <= b.x && a.y <= b.y && a.x + a.width >= b.x + b.width && a.y + a.height >= b.y + b.height;
const apart = (a, b) =>
  a.x + a.width <= b.x || b.x + b.width <= a.x || a.y + a.height <= b.y || b.y + b.height <= a.y;

describe("a graph's layout", () => {
  it('puts each stage in its frame, after its needs and clear of its neighbours', () => {
    const picks = fc.array(
      fc.tuple(
        fc.nat(),
        fc.array(fc.nat(), { maxLength: 3 }),
        fc.constantFrom('run', 'run', 'group', 'for-each'),
      ),
      { minLength: 1, maxLength: 25 },
    );
    fc.assert(
      fc.property(picks, fc.constantFrom('across', 'down'), (drawn, direction) => {
        const stages = [];
        for (const [place, wanted, kind] of drawn) {
          const frames = [null, ...stages.filter((each) => each.kind !== 'run')];
          const frame = frames[place % frames.length];
          const parent = frame?.id ?? null;
          const earlier = frame?.kind === 'for-each' ? [] : stages.filter((each) => each.parent === parent);
          const needs = [...new Set(wanted.flatMap((n) => earlier[n % earlier.length]?.id ?? []))];
          stages.push(stage(`s${stages.length}`, { parent, kind, needs }));
        }
        const layout = layOut(stages, { direction, measure });
        const boxes = new Map(layout.nodes.flatMap((node) => (node.stage ? [[node.stage.id, node]] : [])));
        for (const box of boxes.values()) {
          assert.ok(holds(boxes.get(box.stage.parent) ?? { ...layout, x: 0, y: 0 }, box));
          for (const other of boxes.values())
            assert.ok(other === box || other.stage.parent !== box.stage.parent || apart(box, other));
          for (const need of box.stage.needs.map((id) => boxes.get(id)))
            assert.ok(direction === 'across' ? need.x + need.width < box.x : need.y + need.height < box.y);
        }
      }),
      { seed: 1, numRuns: 60 },
    );
  });

  it('draws no line that others imply, whatever the stages are called', () => {
    const { edges } = across([
      stage('constructor'),
      stage('b', { needs: ['constructor'] }),
      stage('c', { needs: ['constructor', 'b'] }),
    ]);
    assert.deepEqual(
      edges.map(({ from, to }) => `${from} ${to}`),
      ['constructor b', 'b c'],
    );
  });

  it('keeps what failed among 1,000 instances or a chain of 10,000, and accounts for the rest', () => {
    const status = (n) => (n === 777 ? 'failed' : 'passed');
    const instances = Array.from({ length: 1000 }, (_, n) =>
      stage(`s${n}`, { parent: 'each', status: status(n) }),
    );
    const chain = Array.from({ length: 10_000 }, (_, n) =>
      stage(`s${n}`, { needs: [`s${n - 1}`], status: status(n) }),
    );
    for (const stages of [[stage('each', { kind: 'for-each' }), ...instances], chain]) {
      const { nodes } = across(stages);
      assert.ok(nodes.length <= 60 && nodes.some((node) => node.stage?.id === 's777'));
      assert.equal(nodes.flatMap((node) => node.stages ?? node.stage).length, stages.length);
    }
  });
});
