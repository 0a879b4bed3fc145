import { halfClosedAt, inBraces } from '../expressions/lookalikes';
import type { Slot } from '../expressions/split';
import type { Command } from '../plan';
import { quote } from '../reporting/wording';
import { locate } from '../yaml/locate';
import { type Node, type Scalar, scalars } from '../yaml/tree';
import type { Site } from './draft';
import { envMover, type Mover } from './move-to-env';
import { emitTemplate, noteText, withoutSlots } from './text';

export function emitCommand(node: Node, site: Site): Command {
  if (node.kind !== 'scalar') return { argv: scalars(node).map((word) => emitTemplate(word, site)) };
  noteText(node, site, true);
  let move: Mover | undefined;
  const script = withoutSlots(node, (slot) => {
    move ??= envMover(node, site);
    refuse(node, slot, move, site);
  });
  return { script };
}

function refuse(node: Scalar, slot: Slot, move: Mover, { report }: Site): void {
  const half = halfClosedAt(node.text, slot.start);
  const at = locate(report.source, node, half ?? slot);
  if (!slot.body && !half) {
    const message =
      'A script cannot hold "${{". Pass values through "env", or write "$${{" for the characters themselves.';
    report.add('expression-in-script', at, message);
    return;
  }
  const written = half ? inBraces(half.body) : node.text.slice(slot.start, slot.end);
  const { advice, fix } = move(half ?? slot, written, 'it');
  const message = `${quote(written)} would become shell text, where a value could run as a command. ${advice}`;
  report.add('expression-in-script', at, message, fix);
}
