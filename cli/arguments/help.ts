// The style of `--help`. Each command's own text is in cli/command-table/.
import type { HelpConfiguration } from 'commander';

export const GETTING_STARTED = `
Examples:
  pawl init                write a first pipeline
  pawl run -i name=value   run it, with an input
  pawl status              see where the run stands
  pawl resume              carry on after a failure, a pause or a kill
  pawl run --help          read a command's arguments, flags and examples`;

export function sentence(text: string): string {
  return text.charAt(0).toUpperCase() + text.slice(1).replace(/\.?$/, '.');
}

export const HELP_STYLE: HelpConfiguration = {
  showGlobalOptions: true,
  // With its arguments beside it, half of the commands would need two lines.
  subcommandTerm: (command) => command.name(),
  commandDescription: (command) => sentence(command.description()),
  styleTitle: (title) => title.replace('Global Options', 'Global options'),
};
