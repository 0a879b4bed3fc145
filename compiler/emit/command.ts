import type { Command } from '../plan';
import { quote } from '../wording';
import { locate } from '../yaml/locate';
import { type Node, scalars } from '../yaml/tree';
import type { Site } from './context';
import { emitTemplate, withoutSlots } from './text';

export function emitCommand(node: Node, site: Site): Command {
  if (node.kind !== 'scalar') return { argv: scalars(node).map((word) => emitTemplate(word, site)) };
  const script = withoutSlots(node, (slot) => {
    const written = node.text.slice(slot.start, slot.end);
    const name = variableFor(written);
    const message = slot.body
      ? `${quote(written)} would become shell text, where a value could run as a command. Set ${name} to it under "env", and write "$${name}" here.`
      : 'A script cannot hold "${{". Pass values through "env", or write "$${{" for the characters themselves.';
    site.report.add('expression-in-script', locate(site.report.source, node, slot), message);
  });
  return { script };
}

function variableFor(written: string): string {
  const last = /^\$\{\{\s*(?:[\w-]+\.)*([A-Za-z][\w-]*)\s*\}\}$/.exec(written)?.[1];
  const name = last?.replaceAll('-', '_').toUpperCase() ?? 'VALUE';
  return ['PATH', 'HOME', 'USER', 'SHELL', 'ENV', 'LANG', 'PWD'].includes(name) ? `THE_${name}` : name;
}
