// Turns the table of commands into a parser, and runs the command that the arguments name.
import { Command, CommanderError, Option } from 'commander';
import { version } from '../package.json';
import type { CommandSpec, OptionSpec } from './commands/spec';
import { COMMANDS } from './commands/table';
import { type Context, currentFolder } from './context';
import { EXIT } from './exit';
import { refusal } from './failure';

const GETTING_STARTED = `
Examples:
  pawl init                write a first pipeline
  pawl run -i name=value   run it
  pawl resume              carry on after a failure, a wait or a kill`;

function createOption({ flags, help, choices, repeatable, required }: OptionSpec): Option {
  const option = new Option(flags, help).makeOptionMandatory(required ?? false);
  if (choices) option.choices(choices).default(choices[0]);
  if (repeatable) option.argParser((value, earlier: string[] = []) => [...earlier, value]);
  return option;
}

function addCommand(program: Command, spec: CommandSpec): Command {
  const command = program.command(spec.name).helpGroup(`${spec.group}:`).description(spec.help);
  for (const { name, help } of [spec.argument ?? []].flat()) command.argument(name, help);
  if (spec.second) command.argument(spec.second.name, spec.second.help);
  for (const option of spec.options) command.addOption(createOption(option));
  return command.addHelpText('after', ['\nExamples:', ...spec.examples].join('\n  '));
}

function enter(folders: string[]): void {
  for (const folder of folders) {
    try {
      process.chdir(folder);
    } catch (error) {
      const denied = (error as NodeJS.ErrnoException).code === 'EACCES';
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

/** A mistake in the arguments must be reported as JSON too, and then there are no parsed options to ask. */
function mentionsJson(argv: string[]): boolean {
  return argv.some(
    (word, i) =>
      word === '--json' || word === '--format=json' || (word === 'json' && argv[i - 1] === '--format'),
  );
}

function usageMessage({ message }: CommanderError): string {
  const [problem = '', suggestion] = message.replace(/^error: /, '').split(/\n\((?=Did you mean)/);
  const sentence = problem.charAt(0).toUpperCase() + problem.slice(1).replace(/\.?$/, '.');
  return suggestion ? `${sentence} ${suggestion.slice(0, -1)}` : sentence;
}

export async function runProgram(context: Context, argv: string[]): Promise<number> {
  let exit: number = EXIT.ok;
  let named: string[] = [];
  const program = new Command('pawl')
    .description('Run pipelines whose stages pass only on evidence, and resume them after any interruption.')
    .addOption(
      createOption({ flags: '-C <dir>', help: 'work as if started in this folder', repeatable: true }),
    )
    .version(version, '-V, --version', 'show the version')
    .helpOption('-h, --help', 'show help')
    .helpCommand(false)
    .configureHelp({ showGlobalOptions: true })
    .configureOutput({ outputError: () => {} })
    .addHelpText('after', GETTING_STARTED)
    .exitOverride()
    .hook('preSubcommand', (_program, command) => {
      named = [command.name()];
    });

  for (const spec of COMMANDS) {
    addCommand(program, spec).action(async function (this: Command): Promise<void> {
      const options = this.opts();
      context.json = options.json === true || options.format === 'json';
      context.prompts = options.prompt !== false;
      enter(program.opts().C ?? []);
      exit = await (await spec.load()).default(context, this.args, options);
    });
  }
  program.commandsGroup('Help:').helpCommand('help [command]', 'show help for a command');

  context.json = mentionsJson(argv);
  try {
    await program.parseAsync(argv.length === 0 ? ['--help'] : argv, { from: 'user' });
    return exit;
  } catch (error) {
    if (!(error instanceof CommanderError)) throw error;
    if (error.exitCode === 0) return EXIT.ok;
    if (error.code === 'commander.help') throw refusal('usage', 'Name one of the commands above.');
    throw refusal('usage', usageMessage(error), [{ args: [...named, '--help'], purpose: 'see the usage' }]);
  }
}
