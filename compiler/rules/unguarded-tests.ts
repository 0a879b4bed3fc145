// A gate that passes accepts the checks as they then are. So one that runs no test lets a weakened test through.
import type { Declaration, Draft } from '../emit/draft';
import { doneBy } from '../kinds';
import type { Evidence, Stage } from '../plan';
import { quote } from '../reporting/wording';
import { withNested } from '../stage-walk';
import { validKey } from '../yaml/tree';

const TASK = '(?:(?:npm|pnpm|yarn|bun)(?: run)?(?: -s)?|make)';
const TOOL = '(?:npx |uv run |python3? -m )?';

/** Only a command that is plainly one or the other counts. */
const RUNS_NO_TEST = new RegExp(
  `^(?:${TASK} (?:build|lint|typecheck)|${TOOL}(?:tsc|eslint|biome|prettier|ruff|mypy|flake8)|cargo (?:build|check|clippy|fmt)|go (?:build|vet))(?: [^;&|\\n]*)?$`,
);
const RUNS_TESTS = new RegExp(
  `^(?:${TASK} test|${TOOL}(?:pytest|jest|vitest|mocha)|node --test|(?:cargo|go) test)(?: |$)`,
);

export function unguardedTests({ stages, report }: Draft): void {
  if (report.failed) return;
  const suspects = stages.filter(({ stage }) => acceptsUntested(stage));
  if (suspects.length === 0) return;
  // For each stage, a later one whose gate runs tests.
  const tester = new Map<Declaration, string>();
  for (const { declaration, stage } of stages) {
    if (!withNested(stage).some(({ gate }) => gate.some(({ evidence }) => runsTests(evidence)))) continue;
    const earlier = declaration.needs.map(({ on }) => on);
    for (const each of earlier) {
      if (tester.has(each)) continue;
      tester.set(each, stage.id);
      for (const { on } of each.needs) earlier.push(on);
    }
  }
  for (const { declaration, node } of suspects) {
    const [later, at] = [tester.get(declaration), validKey(node, 'gate')];
    if (later === undefined || !at) continue;
    const message =
      `This gate runs no test, and its pass accepts whatever the agent did to the tests. ` +
      `So the guard of ${quote(later)} will not see that. Run the tests here too, or "protect" them.`;
    report.add('unguarded-tests', at, message);
  }
}

function acceptsUntested(stage: Stage): boolean {
  const { guard, protect, workspace, gate } = stage;
  if (doneBy(stage) !== 'agent' || workspace === 'read' || protect.length > 0) return false;
  const commands = gate.filter(({ evidence }) => 'command' in evidence);
  return (
    guard.mode !== 'off' &&
    guard.mode !== 'warn' &&
    commands.length > 0 &&
    commands.every(({ evidence }) => RUNS_NO_TEST.test(scriptOf(evidence)))
  );
}

function runsTests(evidence: Evidence): boolean {
  return evidence.kind === 'tests' || RUNS_TESTS.test(scriptOf(evidence));
}

function scriptOf(evidence: Evidence): string {
  return evidence.kind === 'run' && 'script' in evidence.command ? evidence.command.script.trim() : '';
}
