import type { Draft } from '../emit/draft';
import type { Fix, Report } from '../reporting/report';
import { quote } from '../reporting/wording';
import { commandsOf } from '../shell/commands';
import { lineEnd, startsACommand } from '../shell/line-ends';
import { lineEndingOf, quoted } from '../yaml/edit';
import { child, type List, type Scalar, scalars } from '../yaml/tree';

/** A word that means the same to a shell and to YAML. */
const WORD = /^-{0,2}[\w./](?:[\w./=@:-]*[\w./=@-])?$/;

/** `run: [npm test]` and `run: [ -f x ]` are lists to YAML, whose first item names no program. */
export function badProgram(draft: Draft): void {
  const { report } = draft;
  const lists = new Set(draft.programs.map((program) => child(program, 'command')));
  for (const command of [...lists, ...commandsOf(draft).map(({ node }) => node)]) {
    const program = command?.kind === 'list' ? command.items[0] : undefined;
    if (
      command?.kind !== 'list' ||
      program?.kind !== 'scalar' ||
      program.text.includes('${{') ||
      !/^(?:$|-|[^/\\\s]*\s)/.test(program.text)
    )
      continue;
    // A quoted path may have a space in its first folder.
    if (program.style !== 'plain' && /^[^-].*[/\\]/.test(program.text)) continue;
    const fix = lists.has(command)
      ? 'Give each argument its own item.'
      : 'Give each argument its own item, or write the command as text for a shell, in quotes if it starts with "[".';
    report.add(
      'bad-program',
      program,
      `A list is one program and its arguments, and ${quote(program.text)} is not a program's name. ${fix}`,
      lists.has(command)
        ? asWords(command, program, report)
        : (asLines(command, report) ?? asWords(command, program, report) ?? asScript(command, report)),
    );
  }
}

/** `- ./build.sh` over `- ./test.sh` is one program and its argument, so the second never runs. */
export function listedCommands(draft: Draft): void {
  const { report } = draft;
  for (const { node } of commandsOf(draft)) {
    if (node.kind !== 'list' || report.source.text[node.start] === '[' || report.has('bad-program', node))
      continue;
    const [first, second, ...rest] = scalars(node);
    if (!first || !second || ![first, second, ...rest].every(({ text }) => startsACommand(text))) continue;
    // Other programs, such as "/bin/bash" and "concurrently", take a script or a command as their argument.
    const isScripts = first.text.endsWith('.sh') && /\.sh$| /.test(second.text);
    if (!isScripts && !second.text.startsWith(`${first.text} `)) continue;
    if (lineEnd(first.text, second.text, false) !== 'separate') continue;
    report.add(
      'joined-lines',
      second,
      `A list is one program and its arguments, so ${quote(second.text)} is passed to ${quote(first.text)}, and never runs. Write the commands as a script that starts with "|".`,
      asLines(node, report),
    );
  }
}

/** Whether a later item is a command too, as in the `script` lists of other tools. */
function holdsCommands({ items }: List): boolean {
  return items.slice(1).some((item) => item.kind === 'scalar' && startsACommand(item.text));
}

function asLines(list: List, { source }: Report): Fix | undefined {
  const lines = scalars(list).map(({ text }) => text);
  const written = source.slice(list);
  const isSimple =
    lines.length === written.split(/\r\n?|\n/).length && !/[#&*]\S|\s#/.test(written.replaceAll('&&', ''));
  const before = source.text.slice(0, list.start).trimEnd();
  if (
    !holdsCommands(list) ||
    !written.startsWith('-') ||
    !isSimple ||
    !/^[ -]*\w+:$/.test(before.slice(source.lineAt(before.length).start))
  )
    return undefined;
  const column = source.slice(source.lineAt(before.length)).search(/\w/) + 2;
  const text = lines.map((line) => lineEndingOf(source) + ' '.repeat(column) + line).join('');
  return {
    title: 'Write the commands as a script',
    edits: [{ start: before.length, end: list.end, text: ` |${text}` }],
  };
}

function asWords(list: List, { text, start, end }: Scalar, { source }: Report): Fix | undefined {
  const words = text.trim().split(/\s+/);
  if (
    holdsCommands(list) ||
    text.startsWith('-') ||
    start < list.start ||
    !words.every((word) => WORD.test(word))
  )
    return undefined;
  const indent = ' '.repeat(list.start - source.lineAt(list.start).start);
  const between = source.text[list.start] === '[' ? ', ' : `${lineEndingOf(source)}${indent}- `;
  return { title: 'Give each argument its own item', edits: [{ start, end, text: words.join(between) }] };
}

/** Quotes a shell test such as `[ -f x ]`, which YAML has read as a list. */
function asScript({ items, start, end }: List, { source }: Report): Fix | undefined {
  const written = source.slice({ start, end });
  if (items.length > 1 || !/^\[ -.* \]$/.test(written)) return undefined;
  return { title: 'Put it in quotes', edits: [{ start, end, text: quoted(written) }] };
}
