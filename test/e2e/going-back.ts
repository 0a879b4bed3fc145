// What the tests of history, rewinds and forks share.
import { execFileSync } from 'node:child_process';

/** `pick` gives another output each time it runs, and `use` writes it to a file. */
export const PICKING = `
name: picking
inputs:
  word: { type: string, default: one }
stages:
  - id: pick
    run: trace pick; echo picked >> notes; echo "count=$(grep -c pick "$OUT/trace")" >> "$PAWL_OUTPUT"
    outputs:
      count: number
  - id: use
    env:
      TEXT: \${{ inputs.word }} \${{ stages.pick.outputs.count }}
    run: trace use; echo "$TEXT" > used; echo used >> notes
`;

export const EFFECTS = `
name: effects
stages:
  - id: charge
    effect: idempotent
    run: trace "$PAWL_IDEMPOTENCY_KEY"
  - id: mail
    effect: once
    run: trace mail
`;

/** Puts a git on the project's PATH that runs `action` first, where the arguments match a shell pattern. */
export function interceptGit(p, pattern, action) {
  const git = execFileSync('sh', ['-c', 'command -v git'], { encoding: 'utf8' }).trim();
  const script = `#!/bin/sh\ngit='${git}'\ncase "$*" in ${pattern}) ${action};; esac\nexec "$git" "$@"\n`;
  p.out.write({ 'bin/git': script }).executable('bin/git');
}

/** Kills a command while git is at `hold NAME`. */
export async function killInGit(p, name, ...args) {
  const { child, done } = p.start(...args);
  await p.held(name);
  child.kill('SIGKILL');
  await done;
  p.release(name);
}
