import { slotsIn } from '../expressions/split';
import { blankOut, type Source, type Span } from '../files/source';
import type { Fix } from '../reporting/report';
import { dialectOf } from '../shell/commands';
import { type Quoting, scan } from '../shell/scan';
import { addEntry, type Edit, editText, quoted } from '../yaml/edit';
import { child, entries, entry, type Mapping, type Node, type Scalar, scalars } from '../yaml/tree';
import { type Site, withGroups } from './draft';

/** The most expressions of one script that get a fix, since each fix scans the whole script. */
const MOST_FIXES = 20;

/** Says how a script can get `expression` at a span of its text, by way of `env`. The advice calls it `subject`. */
export type Mover = (
  at: Span,
  expression: string,
  subject?: string,
) => { advice: string; fix: Fix | undefined };

export function envMover(node: Scalar, site: Site): Mover {
  const { report, stage, file } = site;
  const around = [...withGroups(stage).map((each) => each.node), ...(file.shaped ? [file.shaped] : [])];
  const [holder] = around;
  const secrets = around.flatMap((each) => scalars(child(each, 'secrets'))).map(({ text }) => text);
  const taken = new Set([
    ...secrets,
    ...Array.from(node.text.matchAll(/\$\{?(\w+)|\b(\w+)=/g), ([, read, set]) => read ?? set),
  ]);
  const nameFor = namer(around, (name) => taken.has(name));
  const shell = [...around, child(file.shaped, 'defaults')]
    .map((each) => scalars(child(each, 'shell'))[0])
    .find(Boolean);
  // No fix in a group's own checks: they can name its inner stages, which the group's "env" cannot.
  const movable = dialectOf(shell ? shell.text.trim().split(' ') : null) && site.list !== stage?.inside;
  let fixes = 0;
  return (at, expression, subject = expression) => {
    const naming = nameFor(expression);
    const advice = naming.isSet ? 'Write' : `Set ${naming.name} to ${subject} under "env", and write`;
    const offered = holder && movable && fixes++ < MOST_FIXES;
    return {
      advice: `${advice} "$${naming.name}" here.`,
      fix: offered ? moveToEnv(report.source, node, { ...at, expression }, naming, holder) : undefined,
    };
  };
}

/** Setting one of these would change how the shell or other programs behave. */
const RESERVED =
  /^(?:PATH|HOME|USER|SHELL|ENV|LANG|PWD|IFS|TERM|TMPDIR|UID|HOSTNAME|RANDOM|SECONDS|LINES|COLUMNS|GROUPS|REPLY|CI|EDITOR|(?:PAWL|BASH|LD|LC|GIT|NODE)_\w*)$/;

interface Naming {
  name: string;
  /** Whether `env` already sets the variable to this expression. */
  isSet: boolean;
}

/** Names each expression's variable. `around` are the mappings whose `env` the script sees, nearest first. */
function namer(around: Mapping[], taken: (name: string) => boolean): (written: string) => Naming {
  const values = new Map<string, Node>();
  for (const holder of around.toReversed())
    for (const { key, value } of entries(entry(holder, 'env')?.value)) values.set(key.text, value);
  const named = new Map<string, Naming>();
  for (const [name, value] of values)
    if (value.kind === 'scalar') named.set(normal(value.text), { name, isSet: true });
  const given = new Set(values.keys());
  const counts = new Map<string, number>();
  return (written) => {
    const known = named.get(normal(written));
    if (known) return known;
    const stem = stemOf(written);
    let name: string;
    do {
      const count = (counts.get(stem) ?? 0) + 1;
      counts.set(stem, count);
      name = count === 1 ? stem : `${stem}_${count}`;
    } while (given.has(name) || taken(name));
    given.add(name);
    named.set(normal(written), { name, isSet: false });
    return { name, isSet: false };
  };
}

function normal(written: string): string {
  return written.startsWith('${{') && written.endsWith('}}')
    ? `\${{ ${written.slice(3, -2).trim()} }}`
    : written;
}

function stemOf(written: string): string {
  const path = /^\$\{\{ ([\w.-]+) \}\}$/.exec(normal(written))?.[1]?.split('.') ?? [];
  const last = (['run', 'stage'].includes(path[0] ?? '') ? path.join('_') : path.at(-1)) ?? '';
  const name = /^[A-Za-z]/.test(last) ? last.replaceAll('-', '_').toUpperCase() : 'VALUE';
  return RESERVED.test(name) ? `THE_${name}` : name;
}

/** Adds the variable to `holder`. No fix where the shell would not expand it, or `env` comes from an alias. */
function moveToEnv(
  source: Source,
  script: Scalar,
  slot: Span & { expression: string },
  { name, isSet }: Naming,
  holder: Mapping,
): Fix | undefined {
  if (mayBeShared(source, script, holder)) return undefined;
  const use = useOf(name, script.text, slot);
  const setting = isSet ? [] : setVariable(source, holder, `${name}: ${quoted(slot.expression)}`);
  if (!use || !setting) return undefined;
  const edits = [...setting, ...editText(source, script, [use])].sort((a, b) => a.start - b.start);
  return { title: isSet ? `Read it from $${name}` : `Move it to "env" as ${name}`, edits };
}

/** Through an anchor, another stage could run the changed script without the variable. */
function mayBeShared(source: Source, script: Scalar, { start, end }: Mapping): boolean {
  const from = source.lineAt(Math.max(0, source.lineAt(start).start - 1)).start;
  return (
    script.start < start || script.end > end || /[-:,[] +&[\w-]/.test(source.slice({ start: from, end }))
  );
}

function useOf(name: string, script: string, { start, end }: Span): Edit | undefined {
  // Expressions are blanked out, so that their quotes do not confuse the scanner.
  const { regions } = scan(blankOut(blankOut(script, slotsIn(script)), [{ start, end }]));
  const region = regions.find((each) => each.start <= start && end <= each.end);
  const quoting: Quoting = region?.quoting ?? 'none';
  if (script[start - 1] === '\\' && quoting !== 'single') return undefined;
  const bare = /[\w[]/.test(script.charAt(end)) ? `\${${name}}` : `$${name}`;
  if (quoting === 'none') return { start, end, text: `"$${name}"` };
  if (quoting === 'double' || quoting === 'document') return { start, end, text: bare };
  // In arithmetic, bash would run what the variable holds.
  if (quoting !== 'single' || !region) return undefined;
  const [opens, closes] = [region.start === start - 1, region.end === end + 1];
  const text = `${opens ? '' : "'"}"$${name}"${closes ? '' : "'"}`;
  return { start: start - Number(opens), end: end + Number(closes), text };
}

function setVariable(source: Source, holder: Mapping, line: string): Edit[] | undefined {
  const env = entry(holder, 'env');
  let edit: Edit | undefined;
  if (!env) {
    const before = ['run', 'probe', 'gate', 'hooks', 'isolation']
      .map((key) => entry(holder, key)?.key)
      .find(Boolean);
    edit = before && addEntry(source, holder, before, ['env:', `  ${line}`], `env: { ${line} }`);
  } else if (
    env.value.kind === 'mapping' &&
    env.key.start >= holder.start &&
    env.value.start > env.key.start
  ) {
    const { value } = env;
    const first = entries(value)[0]?.key;
    edit = first
      ? addEntry(source, value, first, [line])
      : { start: value.start, end: value.end, text: `{ ${line} }` };
  }
  return edit && [edit];
}
