// The keys that a stage can inherit from `defaults`.

import { fits, nameOf, STRING } from '../expressions/types';
import type { Retry, Template } from '../plan';
import type { Report } from '../reporting/report';
import { parseDuration } from '../values/duration';
import { parseNumber } from '../values/scalars';
import { child, type Node, type Scalar, scalar, scalars } from '../yaml/tree';
import type { Site } from './draft';
import { emitLiteral, hasExpression, noteText, typedTemplate } from './text';

/** Undefined where the key is not written. */
export interface Settings {
  retry: Partial<Retry>;
  timeoutMs: number | undefined;
  shell: string[] | undefined;
  protect: string[] | undefined;
  protectTemplates: Record<string, Template>;
}

const SHELLS = new Map([
  ['bash', ['bash', '-eo', 'pipefail']],
  ['sh', ['sh', '-e']],
]);

export function emitSettings(node: Node | undefined, site: Site): Settings {
  const { report } = site;
  const [shell, protect] = [child(node, 'shell'), child(node, 'protect')];
  for (const glob of scalars(protect)) noteText(glob, site);
  return {
    retry: emitRetry(child(node, 'retry'), report),
    timeoutMs: emitTimeout(node, report),
    shell: shell && emitShell(shell, report),
    protect:
      protect &&
      scalars(protect).map((glob) =>
        hasExpression(glob) ? glob.text : emitLiteral(glob, 'protect', report),
      ),
    protectTemplates: Object.fromEntries(
      scalars(protect)
        .filter(hasExpression)
        .map((glob) => [glob.text, emitGlob(glob, site)]),
    ),
  };
}

function emitGlob(node: Scalar, site: Site): Template {
  const { template, type } = typedTemplate(node, site);
  if (!fits(type, STRING) && !['int', 'double'].includes(type.kind)) {
    const message = `An expression in "protect" gives a path, but this is ${nameOf(type)}. Write one glob for each path.`;
    site.report.add('expression-type', node, message);
  }
  return template;
}

export function emitTimeout(holder: Node | undefined, report: Report): number | undefined {
  const node = scalar(holder, 'timeout');
  const ms = emitDuration(node, report);
  if (node && ms === 0)
    report.add(
      'bad-value',
      node,
      'A timeout of zero would end every command at once. For no limit, remove it.',
    );
  return ms;
}

export function emitDuration(node: Scalar | undefined, report: Report): number | undefined {
  if (!node) return undefined;
  const result = parseDuration(node.text);
  if (result.ok) return result.value;
  report.add('bad-value', node, result.message);
  return undefined;
}

export function emitRetry(node: Node | undefined, report: Report): Partial<Retry> {
  const attempts = parseNumber((node?.kind === 'scalar' ? node : scalar(node, 'attempts'))?.text ?? '');
  const backoff = parseNumber(scalar(node, 'backoff')?.text ?? '');
  const delayMs = emitDuration(scalar(node, 'delay'), report);
  const files = scalar(node, 'files')?.text;
  return {
    ...(attempts !== undefined && { attempts }),
    ...(delayMs !== undefined && { delayMs }),
    ...(backoff !== undefined && { backoff }),
    ...((files === 'keep' || files === 'restore') && { files }),
  };
}

export function defaultShell(defaults: Node | undefined, report: Report): string[] | undefined {
  const shell = child(defaults, 'shell');
  return shell && emitShell(shell, report);
}

function emitShell(node: Node, report: Report): string[] {
  const written = scalars(node).map((word) => emitLiteral(word, 'shell', report));
  const [line = ''] = written;
  const named = node.kind === 'scalar' ? SHELLS.get(line.trim()) : undefined;
  if (named) return named;
  const words = node.kind === 'scalar' ? splitWords(line) : written;
  if (words.length > 1 && words.at(-1) === '{0}') words.pop();
  if (words.some((word) => word.includes('{0}'))) {
    report.add(
      'bad-value',
      node,
      'The script\'s file is always the last argument, so "{0}" can only stand alone after the rest.',
    );
  }
  if (words[0] === '') report.add('bad-value', node, '"shell" names no program. Write one, such as bash.');
  return words;
}

function splitWords(line: string): string[] {
  return Array.from(line.matchAll(/(?:"[^"]*"|'[^']*'|\S)+/g), ([word]) =>
    word.replace(/"([^"]*)"|'([^']*)'/g, '$1$2'),
  );
}
