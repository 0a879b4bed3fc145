import assert from 'node:assert/strict';
import { usePool } from '../support/pool';
import { project } from '../support/project';
import { sharedPodman } from './podman';

describe('a container on a worker', () => {
  const pool = usePool();

  it("runs the work and its gate with the worker's engine, where the owner has none", async () => {
    const podman = sharedPodman();
    const p = pool.connect(
      project(`
stages:
  - id: build
    runs-on: images
    container: plain
    outputs: { image: string }
    run: cat /etc/image > made; echo note > "$PAWL_ARTIFACTS/note"; echo "image=$(cat made)" > "$PAWL_OUTPUT"
    gate:
      - require: The check shall run in the image.
        run: cmp made /etc/image && test -s "$PAWL_ARTIFACTS/note"
`),
    );
    p.env.PAWL_CONTAINER_ENGINE = 'none-here';
    await pool.startWorker(p, 'images', { env: podman.env });
    const { stages } = await p.json(0, 'run');
    assert.deepEqual(
      [stages[0].outputs, p.read('made'), podman.containers],
      [{ image: 'plain' }, 'plain', []],
    );
  });
});
