import type { Draft } from '../draft';
import type { Report } from '../report';
import { quote } from '../wording';
import { child, entries } from '../yaml/tree';

/** `run: [npm test]` and `run: [ -f x ]` are lists to YAML, whose first item names no program. */
export function badProgram({ node: pipeline, stages, programs }: Draft, report: Report): void {
  const lists = new Set(programs.map((program) => child(program, 'command')));
  const commands = [
    ...lists,
    ...entries(child(pipeline, 'hooks')).map(({ value }) => value),
    child(child(pipeline, 'isolation'), 'setup'),
    ...stages.map(({ node }) => child(node, 'probe')),
    ...stages
      .flatMap((stage) => [stage, ...stage.criteria])
      .map(({ node }) => child(child(node, 'tests') ?? node, 'run')),
  ];
  for (const command of commands) {
    const program = command?.kind === 'list' ? command.items[0] : undefined;
    if (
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
    );
  }
}
