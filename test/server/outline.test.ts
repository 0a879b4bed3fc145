import assert from 'node:assert/strict';
import { outlineOf } from '../../server/outline';
import { analyse } from '../../server/pipeline';

const outline = (files) => [
  ...outlineOf(
    analyse('file:///p/pipeline.yaml', '/p/pipeline.yaml', (path) => files[path.slice(3)]),
  ).stages.values(),
];

describe('server: the outline', () => {
  it('has nested stages by path, also those of a file that is used', () => {
    const stages = outline({
      'pipeline.yaml': 'stages:\n  - { id: g, stages: [{ id: x }] }\n  - { id: b, uses: lib.yaml }',
      'lib.yaml': 'stages: [{ id: y, run: make }]',
    });
    assert.deepEqual(
      stages.map(({ path, location }) => `${path} ${location.uri}:${location.range.start.line}`),
      [
        'g file:///p/pipeline.yaml:1',
        'g/x file:///p/pipeline.yaml:1',
        'b file:///p/pipeline.yaml:2',
        'b/y file:///p/lib.yaml:0',
      ],
    );
  });

  it('is made out of a file that has errors', () => {
    const [first] = outline({
      'pipeline.yaml': 'stages:\n  - id: a\n    gate:\n      - run: make\n      - ref: 1\n  - id: "open\n',
    });
    assert.deepEqual(
      first.criteria.map(({ label, location }) => [label, location.range.start.line]),
      [
        ['run: make', 3],
        ['ref 1', 4],
      ],
    );
  });
});
