// The tools that an agent is offered. None decides, and none takes a flag that chooses between files or plans.
import type { CallToolResult, McpServer, ToolAnnotations } from '@modelcontextprotocol/server';
import * as z from 'zod';
import type { Context } from '../context';
import { runCommand } from './command';
import type { Start } from './excerpt';
import { resumeRun, runStatus, startRun } from './run-tools';
import { type NamedRun, runFolderToRead } from './runs';

const READS: ToolAnnotations = { readOnlyHint: true, openWorldHint: false };
/** A pipeline's commands may do anything. */
const RUNS_COMMANDS: ToolAnnotations = { readOnlyHint: false, destructiveHint: true, openWorldHint: true };

/** Well under the longest argument that Linux gives to a program. */
const LONGEST_TEXT = 30_000;
const LONGEST_WAIT_SECONDS = 3600;

const ARGUMENT = z
  .string()
  .max(LONGEST_TEXT)
  .refine((value) => !value.includes('\0'), 'Text cannot hold a NUL character');

function text(description: string): z.ZodOptional<z.ZodString> {
  return ARGUMENT.min(1).optional().describe(description);
}

function flag(description: string): z.ZodOptional<z.ZodBoolean> {
  return z.boolean().optional().describe(description);
}

const folder = text('Work as if started in this folder, as -C does');
const file = text("The pipeline's file. Default: the one in the folder");
const run = text("The run's id. Default: the latest");
const until = text('Pause once this stage has finished');
const offset = z.int().min(0).optional().describe('The character to start at, for output that was cut');
const input = z
  .array(ARGUMENT)
  .optional()
  .describe("The pipeline's inputs, each as NAME=VALUE. Lists and objects are JSON");

export function registerTools(server: McpServer, context: Context): void {
  function tool<Shape extends z.ZodRawShape>(
    name: string,
    annotations: ToolAnnotations,
    description: string,
    shape: Shape,
    call: (
      args: z.output<z.ZodObject<Shape, z.core.$strict>>,
      signal: AbortSignal,
    ) => Promise<CallToolResult>,
  ): void {
    // Strict, so that an argument such as `restore` is refused and not ignored.
    const inputSchema: z.ZodType<Parameters<typeof call>[0]> = z.strictObject(shape);
    server.registerTool(name, { description, annotations, inputSchema }, (args, { mcpReq }) =>
      call(args, mcpReq.signal),
    );
  }

  tool(
    'docs',
    READS,
    'Read a page of Pawl\'s manual, or list the pages. Read "language" and "gates" before you write a pipeline.',
    { page: text('Such as "language"'), offset },
    ({ page, offset }, signal) => runCommand({ name: 'docs', operands: [page], start: offset ?? 0 }, signal),
  );
  tool(
    'validate',
    READS,
    'Report every mistake in pipelines, with its line and fix, and run nothing. Call it after each edit of a pipeline.',
    { path: text('A pipeline, or a folder to search. Default: all'), folder, offset },
    ({ path, folder, offset }, signal) =>
      runCommand({ name: 'validate', folder, operands: [path], start: offset ?? 0 }, signal),
  );
  tool(
    'check',
    RUNS_COMMANDS,
    'Run the machine checks of gates on the files as they are, without any stage\'s work. Call it with base "HEAD" before you say that your edits are done.',
    {
      stage: text("Only this stage's gate. Default: every gate"),
      base: text('A commit. Also fails changes since it to protected files, or that weaken the checks'),
      clean: flag('Check in a fresh worktree, without ignored files'),
      ...{ file, input, folder, offset },
    },
    ({ stage, file, folder, offset, ...flags }, signal) =>
      runCommand(
        {
          name: 'check',
          folder,
          flags: { ...flags, all: stage === undefined },
          operands: [stage, file],
          start: offset ?? 'end',
        },
        signal,
      ),
  );
  tool(
    'run',
    RUNS_COMMANDS,
    'Start a run of a pipeline in the background, and return its id. Then call status with wait. Unless it has a worktree, edit no files while it runs.',
    {
      id: text('Name the run. If one has this id, it is resumed'),
      worktree: z.literal(true).optional().describe("Work on a branch of its own, not in the user's files"),
      ...{ file, input, until, folder },
    },
    (args, signal) => startRun(context, args, signal),
  );
  tool(
    'resume',
    RUNS_COMMANDS,
    'Continue a run that failed, paused or was interrupted, in the background. Stages that passed are not done again, and a failed gate is checked again on your edits.',
    { run, until, folder },
    resumeRun,
  );
  tool(
    'status',
    READS,
    "Show a run's stages and verdicts, and why it failed or waits. Give wait instead of calling again and again.",
    {
      run,
      wait: z
        .number()
        .min(0)
        .max(LONGEST_WAIT_SECONDS)
        .optional()
        .describe('Seconds to wait for the run to end or need a person. Many clients allow at most 50'),
      ...{ folder, offset },
    },
    runStatus,
  );
  tool(
    'logs',
    READS,
    "Read the output of a run's work and checks, or its end if it is long. Name the stage that failed.",
    { run, stage: text("Only this stage's"), folder, offset },
    reader('logs', 'end'),
  );
  tool(
    'diff',
    READS,
    'Show the changes that a run made to files.',
    { run, stage: text("Only this stage's"), folder, offset },
    reader('diff', 0),
  );
  tool(
    'report',
    READS,
    'Show each requirement of a run with its evidence and verdict, in Markdown.',
    {
      run,
      format: z.enum(['markdown', 'pr']).optional().describe('"pr" writes a description for a pull request'),
      ...{ folder, offset },
    },
    reader('report', 0),
  );
}

type ReaderArguments = NamedRun & { offset?: number; stage?: string; format?: string };

/** A tool that prints something of a run. Long output is shown from `start`, unless the call has an offset. */
function reader(
  name: string,
  start: Start,
): (args: ReaderArguments, signal: AbortSignal) => Promise<CallToolResult> {
  return async ({ run, folder, offset, ...flags }, signal) => {
    runFolderToRead({ run, folder });
    return runCommand({ name, folder, flags, operands: [run], start: offset ?? start }, signal);
  };
}
