// Turns the table of commands into a parser, and runs the command that the arguments name.

import { Command, CommanderError, Option } from 'commander';
import { version } from '../../package.json';
import { errorCode } from '../../runtime/system/files';
import { type CommandSpec, FOLDER, type OptionSpec, REMOTE } from '../command-table/shared-options';
import { COMMANDS, GROUPS } from '../command-table/table';
import { type Context, currentFolder } from '../context';
import { EXIT } from '../exit';
import { refusal } from '../failure';
import { GETTING_STARTED, HELP_STYLE } from './help';
import { readRemoteFlags } from './remote';

function createOption({ flags, help, choices, repeatable, required }: OptionSpec): Option {
  const option = new Option(flags, required ? `${help} (required)` : help).makeOptionMandatory(
    required ?? false,
  );
  if (choices) option.choices(choices).default(choices[0]);
  if (repeatable) option.argParser((value, earlier: string[] = []) => [...earlier, value]);
  return option;
}

function addCommand(program: Command, group: string, spec: CommandSpec): Command {
  const command = program.command(spec.name).helpGroup(`${group}:`).description(spec.help);
  for (const { name, help } of [spec.argument ?? []].flat()) command.argument(name, help);
  for (const option of spec.options) command.addOption(createOption(option));
  return command.addHelpText('after', ['\nExamples:', ...spec.examples].join('\n  '));
}

function enter(folders: string[]): void {
  for (const folder of folders) {
    try {
      process.chdir(folder);
    } catch (error) {
      const denied = errorCode(error) === 'EACCES';
      throw refusal(
        'bad-folder',
        `Cannot work in "${folder}": ${denied ? 'permission denied' : 'no such folder'}.`,
      );
    }
  }
  if (currentFolder() === null) {
    throw refusal('bad-folder', 'The current folder has been deleted. Change to one that exists.');
  }
}

/** Whether JSON was asked for, read from the raw arguments: a usage error leaves no parsed options. */
function mentionsJson(argv: string[]): boolean {
  return argv.some(
    (word, i) =>
      word === '--json' || word === '--format=json' || (word === 'json' && argv[i - 1] === '--format'),
  );
}

/** Commander looks for the program's own flags everywhere, and would take the message "-Very good" for `-V`. */
function withMessagesJoined(argv: string[]): string[] {
  const at = argv.findIndex((word) => ['--', '-m', '--message'].includes(word));
  const text = argv[at + 1];
  if (at < 0 || argv[at] === '--' || !text?.startsWith('-')) return argv;
  return argv.toSpliced(at, 2, `--message=${text}`);
}

export async function runProgram(context: Context, argv: string[]): Promise<number> {
  let exit: number = EXIT.ok;
  let named: string[] = [];
  const program = new Command('pawl')
    .description('Run pipelines whose stages pass only on evidence, and resume them after any interruption.')
    .addOption(createOption(FOLDER))
    .version(version, '-V, --version', 'show the version')
    .helpOption('-h, --help', 'show help')
    .helpCommand(false)
    .configureHelp(HELP_STYLE)
    .configureOutput({ writeErr: () => {} })
    .addHelpText('after', GETTING_STARTED)
    .exitOverride()
    .hook('preSubcommand', (_program, command) => {
      named = [command.name()];
    });

  for (const [group, specs] of Object.entries(GROUPS)) {
    for (const spec of specs) {
      addCommand(program, group, spec).action(async function (this: Command): Promise<void> {
        const options = this.opts();
        context.json = options.json === true || options.format === 'json';
        if (options.json && options.format !== 'json' && this.getOptionValueSource('format') === 'cli')
          throw refusal('usage', 'Give either --format or --json, not both.');
        context.prompts = options.prompt !== false;
        enter(program.opts().C ?? []);
        if (spec.options.includes(REMOTE)) readRemoteFlags(context, options, COMMANDS);
        const command = await spec.load();
        exit = (await command(context, this.args, options, COMMANDS)) ?? EXIT.ok;
      });
    }
  }
  program.commandsGroup('Setting up:').helpCommand('help [command]', 'show help for a command');

  context.json = mentionsJson(argv);
  try {
    await program.parseAsync(argv.length === 0 ? ['--help'] : withMessagesJoined(argv), { from: 'user' });
    return exit;
  } catch (error) {
    if (!(error instanceof CommanderError)) throw error;
    if (error.exitCode === 0) return EXIT.ok;
    // Commander has no page for its own help command.
    if (program.args[0] === 'help' && program.args[1] === 'help') return runProgram(context, []);
    const { usageError } = await import('./usage-error');
    throw usageError(error, named, program.args);
  }
}
