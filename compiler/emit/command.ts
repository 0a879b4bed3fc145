import type { Slot } from '../expressions/split';
import type { Command } from '../plan';
import { quote } from '../reporting/wording';
import { dialectOf } from '../shell/commands';
import { moveToEnv, namer } from '../shell/to-env';
import { locate } from '../yaml/locate';
import { child, type Node, type Scalar, scalars } from '../yaml/tree';
import { type Site, withGroups } from './draft';
import { emitTemplate, withoutSlots } from './text';

/** The most expressions of one script that get a fix, since each fix scans the whole script. */
const MOST_FIXES = 20;

export function emitCommand(node: Node, site: Site): Command {
  if (node.kind !== 'scalar') return { argv: scalars(node).map((word) => emitTemplate(word, site)) };
  let refuse: ((slot: Slot) => void) | undefined;
  const script = withoutSlots(node, (slot) => {
    refuse ??= refuser(node, site);
    refuse(slot);
  });
  return { script };
}

function refuser(node: Scalar, site: Site): (slot: Slot) => void {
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
  return (slot) => {
    const at = locate(report.source, node, slot);
    if (!slot.body) {
      const message =
        'A script cannot hold "${{". Pass values through "env", or write "$${{" for the characters themselves.';
      report.add('expression-in-script', at, message);
      return;
    }
    const written = node.text.slice(slot.start, slot.end);
    const naming = nameFor(written);
    const advice = naming.isSet ? 'Write' : `Set ${naming.name} to it under "env", and write`;
    report.add(
      'expression-in-script',
      at,
      `${quote(written)} would become shell text, where a value could run as a command. ${advice} "$${naming.name}" here.`,
      holder && movable && fixes++ < MOST_FIXES
        ? moveToEnv(report.source, node, slot, naming, holder)
        : undefined,
    );
  };
}
