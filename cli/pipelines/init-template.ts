// The pipeline that `pawl init` writes: a gate of the project's own checks, or else a small example.
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { decodeText } from '../../compiler/files/decode';

const SENTENCES = {
  build: 'The project shall build without errors.',
  typecheck: 'The project shall have no type errors.',
  lint: 'The code shall have no lint findings.',
  test: 'The project shall pass its tests.',
};

type Commands = Partial<Record<keyof typeof SENTENCES, string>>;

const PACKAGE_MANAGERS = {
  'pnpm-lock.yaml': 'pnpm',
  'yarn.lock': 'yarn',
  'bun.lock': 'bun',
  'bun.lockb': 'bun',
};

function commandsFor(has: (name: string) => boolean, program: string): Commands {
  return Object.fromEntries(
    Object.keys(SENTENCES)
      .filter(has)
      .map((name) => [name, `${program} ${name}`]),
  );
}

function scriptsOf(manifest: string): Record<string, unknown> {
  try {
    return JSON.parse(manifest).scripts ?? {};
  } catch {
    return {};
  }
}

function nodeCommands(manifest: string, folder: string): Commands {
  const scripts = scriptsOf(manifest);
  const manager = Object.entries(PACKAGE_MANAGERS).find(([lockfile]) => existsSync(join(folder, lockfile)));
  // `npm init` writes a test script that only fails.
  const has = (name: string): boolean =>
    name in scripts && !String(scripts[name]).includes('no test specified');
  return commandsFor(has, `${manager?.[1] ?? 'npm'} run`);
}

/** Each kind of project, by the file that marks it. The first kind that gives any command is used. */
const PROJECTS: Record<string, (text: string, folder: string) => Commands> = {
  'package.json': nodeCommands,
  'Cargo.toml': () => ({ build: 'cargo build', test: 'cargo test' }),
  'go.mod': () => ({ build: 'go build ./...', lint: 'go vet ./...', test: 'go test ./...' }),
  'pyproject.toml': (text, folder) =>
    text.includes('pytest')
      ? { test: existsSync(join(folder, 'uv.lock')) ? 'uv run pytest' : 'python3 -m pytest' }
      : {},
  Makefile: (text) => commandsFor((name) => new RegExp(`^${name} *:(?!=)`, 'm').test(text), 'make'),
};

function projectCommands(folder: string): Commands {
  const found = Object.entries(PROJECTS)
    .filter(([file]) => existsSync(join(folder, file)))
    .map(([file, commands]) => commands(decodeText(readFileSync(join(folder, file))).text, folder));
  return found.find((commands) => Object.keys(commands).length > 0) ?? {};
}

/** The criterion that the project's tests pass, if it has a command for them. */
export function testCriterion(folder: string): { require: string; run: string } | null {
  const { test } = projectCommands(folder);
  return test ? { require: SENTENCES.test, run: test } : null;
}

const HEADER = `# Stages run in order. Each passes only when its work succeeds and every criterion of its gate holds.
# \`pawl validate\` checks this file, \`pawl run\` runs it, and \`pawl resume\` continues a run that stopped.
`;

const EXAMPLE = `inputs:
  name: { description: Who to greet, default: world }

stages:
  - id: greet
    env:
      NAME: \${{ inputs.name }}
    run: echo "greeting=Hello, $NAME" >> "$PAWL_OUTPUT"
    outputs:
      greeting: string
    gate:
      - require: The greeting shall name the person.
        expect: outputs.greeting.contains(inputs.name)

outputs:
  greeting: { value: stages.greet.outputs.greeting }
`;

const WORK = `stages:
  - id: change
    # Put the work here. On a retry, the file $PAWL_FEEDBACK says which criteria failed, and why.
    run: echo "Nothing to change yet"
    # retry: 3
    gate:
`;

export function initTemplate(folder: string): string {
  const commands = projectCommands(folder);
  const gate = Object.entries(SENTENCES).flatMap(([name, sentence]) => {
    const command = commands[name as keyof Commands];
    return command ? [`      - require: ${sentence}\n        run: ${command}\n`] : [];
  });
  return `${HEADER}\n${gate.length > 0 ? WORK + gate.join('') : EXAMPLE}`;
}
