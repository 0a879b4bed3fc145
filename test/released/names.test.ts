import assert from 'node:assert/strict';
import { namesListed, namesNow } from './names';

const outside = (names, others) => names.filter((name) => !others.includes(name));

describe('the public names', () => {
  let now = [];
  before(async () => {
    now = await namesNow();
  });

  it('are all still there', () => {
    assert.deepEqual(outside(namesListed(), now), []);
  });

  it('are all listed, which `npm run released` sees to', () => {
    assert.deepEqual(outside(now, namesListed()), []);
  });
});
