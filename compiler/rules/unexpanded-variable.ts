import type { Draft } from '../emit/draft';
import { split } from '../expressions/split';
import { quote } from '../reporting/wording';
import { meantToExpand } from '../values/variables';
import { locate } from '../yaml/locate';
import { child, entries, scalars } from '../yaml/tree';

/** No shell reads a value under `env`, so `PATH: bin:$PATH` leaves no program to be found. */
export function unexpandedVariable({ node, stages, programs, report }: Draft): void {
  const holders = [node, ...stages.map((stage) => stage.node), ...programs];
  const variables = holders.flatMap((holder) => entries(child(holder, 'env')));
  const secrets = holders.flatMap((holder) => scalars(child(holder, 'secrets')));
  const names = new Set([...variables.map(({ key }) => key), ...secrets].map(({ text }) => text));
  for (const { key, value } of variables) {
    if (value.kind !== 'scalar') continue;
    const found = meantToExpand(key.text, withExpressionsBlanked(value.text), (name) => names.has(name));
    if (!found || isExpandedLater(key.text, report.source.text)) continue;
    const written = value.text.slice(found.start, found.end);
    const example = /["`\\]|\$\{\{/.test(value.text) ? '…' : value.text.trim();
    const fix =
      found.name === key.text && written === value.text.trim()
        ? 'Remove it: commands get the variables of the environment anyway, and in a container those under "secrets".'
        : `Set it in the script instead, or before you start Pawl: export ${key.text}="${example}"`;
    const message = `${quote(written)} is not expanded under "env", so ${key.text} would hold those very characters. ${fix}`;
    report.add('unexpanded-variable', locate(report.source, value, found), message);
  }
}

function withExpressionsBlanked(text: string): string {
  return split(text).reduce<string>(
    (blanked, part) =>
      typeof part === 'string'
        ? blanked
        : blanked.slice(0, part.start) + '.'.repeat(part.end - part.start) + blanked.slice(part.end),
    text,
  );
}

function isExpandedLater(name: string, pipeline: string): boolean {
  const use = new RegExp(`\\$\\{?${name.replace(/\W/g, '\\$&')}\\b`);
  return pipeline
    .split('\n')
    .some((line) => /\b(?:eval|envsubst|\w*sh -c|ssh)\b/.test(line) && use.test(line));
}
