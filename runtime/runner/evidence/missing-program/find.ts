// Which program a failed command did not find, as the shell or the tool that looked for it says.
import { type Exit, exitedWith } from '../../processes/exit';

/** Python's `-m`, which is as likely to name the project's own package as a tool. */
export const MODULE = 'python -m ';

const NOT_STARTED = /(?:there is no (?:program|file)|" needs) "([^"]+)"/;

/** These count only beside exit code 127, since a test may print them too. */
const SHELLS = [
  /command not found: (\S+)$/,
  /([^\s:]+): (?:command )?not found$/,
  /([^\s:]+): bad interpreter/,
  /([^\s:]+): cannot execute: required file not found$/,
  /[\s:]['‘]?([^\s:'‘’]+)['’]?: No such file or directory$/,
  /exec: "([^"]+)": executable file not found/,
];
/** How make, pnpm and others pass on that code, when they exit with their own. */
const RELAYED = /\bError 127$|\bexit (?:code|status) 127\b|^ *ELIFECYCLE /m;

const TOOLS = [
  /^npm (?:error|ERR!) npx canceled due to missing packages .*\["(@?[^"@]+)/,
  /Command "([^"]+)" not found/,
  /^error: no such (?:sub)?command: `([^`]+)`/,
  /^error: Failed to spawn: `([^`]+)`/,
  /^'([^']+)' is not recognized as an internal or external command/,
];
const PYTHON = /^\S*python[\d.]*(?:\.exe)?: No module named ([\w.]+)$/;
/** Node's own script, which nothing required, and Jest's reporter. */
const LOADERS = [
  /^Error: Cannot find module '([^']+)'$[\s\S]*^ *requireStack: \[\]$/m,
  /Could not resolve a module for a custom reporter\.\s+Module name: ([@\w]\S*)/,
];

const LAST_LINES = 8;
const LONGEST_LINE = 500;

export function findMissing(exit: Exit, tail: string): string | undefined {
  if (exit.kind === 'not-started') return NOT_STARTED.exec(exit.message)?.[1];
  if (exit.kind !== 'exited' || exit.code === 0) return undefined;
  const lines = tail.split(/\r?\n/).filter((line) => line.trim() && line.length < LONGEST_LINE);
  const last = lines.slice(-LAST_LINES);
  const byShell = exitedWith(exit, 127) ? lines : RELAYED.test(last.join('\n')) ? last : [];
  const module = lastNamed([PYTHON], last);
  return (
    lastNamed(SHELLS, byShell) ??
    lastNamed(TOOLS, last) ??
    (module && MODULE + module) ??
    lastNamed(LOADERS, [tail])
  );
}

function lastNamed(patterns: RegExp[], lines: string[]): string | undefined {
  return lines
    .flatMap((line) => patterns.flatMap((pattern) => pattern.exec(line)?.[1] ?? []).slice(0, 1))
    .at(-1);
}
