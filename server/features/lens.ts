import type { Command } from 'vscode-languageserver';
import type { Targets } from '../protocol';

/** A lens does not wrap, and a long one would push the actions beside it out of sight. */
const WIDTH = 72;

export function button<Id extends keyof Targets>(title: string, command: Id, target: Targets[Id]): Command {
  return { title, command, arguments: [target] };
}

/** A lens with no command is shown as text. */
export function label(text: string, tooltip = text): Command {
  const characters = [...text.replace(/\s+/g, ' ').trim()];
  const title = characters.length > WIDTH ? [...characters.slice(0, WIDTH - 1), '…'] : characters;
  return { title: title.join(''), tooltip, command: '' };
}
