// Turns Commander's parse errors into refusals that suggest what was meant.
import type { CommanderError } from 'commander';
import { closestMatch, nearest } from '../../compiler/reporting/suggest';
import type { PawlError } from '../../runtime/errors';
import { COMMANDS } from '../command-table/table';
import { refusal } from '../failure';
import { sentence } from './help';

const LIST_COMMANDS = { args: ['--help'], purpose: 'list the commands' };

/** Synonyms win over spelling: `stop` is one letter from `step`, but means `cancel`. */
function meantBy(word: string): string[] {
  if (word === 'version') return ['--version'];
  const same = COMMANDS.find(({ synonyms }) => synonyms?.includes(word));
  const names = [...COMMANDS.map(({ name }) => name), 'help'];
  const best = same?.name ?? closestMatch(word, names);
  return best ? [best] : nearest(word, names);
}

function unknownCommand(word: string): PawlError {
  const problem = `Unknown command '${word}'.`;
  if (/\.ya?ml$/i.test(word))
    return refusal('usage', problem, [{ args: ['run', word], purpose: 'run that pipeline' }]);
  const meant = meantBy(word).join(' or ');
  return refusal('usage', meant ? `${problem} Did you mean ${meant}?` : problem, [LIST_COMMANDS]);
}

/** `named` holds the command, if one was recognised. `words` are the arguments without the global options. */
export function usageError({ code, message }: CommanderError, named: string[], words: string[]): PawlError {
  if (code === 'commander.unknownCommand' || code === 'commander.help') {
    const word = words[words[0] === 'help' ? 1 : 0];
    return word === undefined ? refusal('usage', 'Name a command.', [LIST_COMMANDS]) : unknownCommand(word);
  }
  const [problem = '', suggestion] = message.replace(/^error: /, '').split(/\n\((?=Did you mean)/);
  return refusal(
    'usage',
    suggestion ? `${sentence(problem)} ${suggestion.slice(0, -1)}` : sentence(problem),
    [{ args: [...named, '--help'], purpose: 'see the usage' }],
  );
}
