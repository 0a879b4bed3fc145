// Runs the commonest commands once, and ships the bytecode that V8 made for them.
import { spawnSync } from 'node:child_process';
import { existsSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';

/** A little of all that most pipelines have. Only its first stage runs. */
const SAMPLE = `# A sample.
name: sample
inputs:
  target: { enum: [none, staging], default: none }
env:
  CI: "true"
checkpoint: { files: none }
stages:
  - id: first-one
    run: [${JSON.stringify(process.execPath)}, --version]
  - id: build
    if: inputs.target != 'none' && stages.first-one.status == 'passed'
    env:
      TARGET: \${{ inputs.target }}
    run: |
      npm run build -- --target "$TARGET" | tee build.log
      echo "size=$(wc -c < build.log)" >> "$PAWL_OUTPUT"
    outputs:
      size: { type: number, default: 0 }
    timeout: 10m
    gate:
      - id: tested
        require: When the build ends, the package shall pass its tests.
        run: npm test
      - id: small
        require: The log shall stay under 1000 bytes.
        expect: outputs.size < 1000
`;

export function writeBytecode(dist) {
  const cwd = mkdtempSync(join(tmpdir(), 'pawl-bytecode-'));
  try {
    writeFileSync(join(cwd, 'pipeline.yaml'), SAMPLE);
    // The build may be a stage of some run, or be in a git hook.
    const inherited = Object.entries(process.env).filter(
      ([name]) => !/^(GIT_|PAWL_|NODE_OPTIONS)/.test(name),
    );
    const env = { ...Object.fromEntries(inherited), XDG_CACHE_HOME: cwd, XDG_STATE_HOME: cwd };
    for (const command of ['validate', 'run', 'status']) {
      const { status, stdout, stderr } = spawnSync(process.execPath, [join(dist, 'cli.js'), command], {
        cwd,
        env,
      });
      if (status !== 0) {
        console.warn(`Pawl will start more slowly, since "pawl ${command}" failed here:\n${stdout}${stderr}`);
        return;
      }
    }
    const folder = join(cwd, 'pawl', 'bytecode');
    // A Node that cannot keep bytecode has made no folder.
    for (const name of existsSync(folder) ? readdirSync(folder) : [])
      writeFileSync(join(dist, 'commands.bytecode'), readFileSync(join(folder, name)));
  } finally {
    rmSync(cwd, { recursive: true, force: true });
  }
}
