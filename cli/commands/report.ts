import { fstatSync, lstatSync, type Stats, statSync, writeFileSync } from 'node:fs';
import { messageOf } from '../../runtime/errors';
import { readReport } from '../../runtime/reading/report/read';
import type { Report } from '../../runtime/reading/report/shape';
import { namedSharedRun } from '../arguments/find-run';
import type { Context } from '../context';
import { EXIT } from '../exit';
import { refusal } from '../failure';
import type { Patches } from '../report/wording';
import { bold, dim, indent, type Line, WRAP } from '../terminal/line';
import { safeJson } from '../terminal/safe-text';

const FORMATS = {
  markdown: async (report: Report, patches: Patches) =>
    (await import('../report/markdown')).markdown(report, patches),
  junit: async (report: Report, patches: Patches) => (await import('../report/junit')).junit(report, patches),
  html: async (report: Report, patches: Patches) =>
    (await import('../report/html/page')).page(report, patches),
  pr: async (_report: Report, _patches: Patches, dir: string) =>
    (await import('../report/pr/description')).pullRequest(dir),
};

const MOST_REASONS = 20;

interface Options {
  format: keyof typeof FORMATS;
  output?: string;
  strict?: boolean;
}

function tryStat(stat: () => Stats): Stats | undefined {
  try {
    return stat();
  } catch {
    return undefined;
  }
}

/** A test for whether a file is the report being written, with `-o` or with `> report.md`. */
function ownFile(output: string | undefined): (file: string) => boolean {
  const own = tryStat(() => (output === undefined ? fstatSync(1) : statSync(output)));
  return (file) => {
    const other = own?.isFile() ? tryStat(() => lstatSync(file)) : undefined;
    return other !== undefined && other.ino === own?.ino && other.dev === own.dev;
  };
}

export async function report(context: Context, [id]: string[], options: Options): Promise<number> {
  const { format, output, strict } = options;
  const dir = await namedSharedRun(context, id);
  const found = await readReport(dir, ownFile(output));
  const text = context.json
    ? `${safeJson(found)}\n`
    : await FORMATS[format](found, await readPatches(dir, found), dir);
  write(context, found, text, output);
  const reasons = strict ? (await import('../report/strict')).shortfalls(found) : [];
  if (reasons.length === 0) return EXIT.ok;
  const more = reasons.length - MOST_REASONS;
  context.err.print([
    ['Run ', bold(found.id), ' does not meet --strict:'],
    ...indent(reasons.slice(0, MOST_REASONS).map((reason): Line => ['- ', WRAP, reason])),
    ...indent(more > 0 ? [[dim(`and ${more} more, which the report has`)]] : []),
  ]);
  return EXIT.failed;
}

async function readPatches(dir: string, { waiting }: Report): Promise<Patches> {
  const requests = waiting.filter(({ checks }) => checks);
  if (requests.length === 0) return new Map();
  const reviews = await (await import('../views/review')).readReviews(dir, requests);
  return new Map([...reviews].map(([id, { patch }]) => [id, patch]));
}

function write(context: Context, found: Report, text: string, output: string | undefined): void {
  if (output === undefined) return void context.out.write(text);
  try {
    writeFileSync(output, text);
  } catch (error) {
    const advice = 'Give -o a file in a folder that exists, and that you may write to.';
    throw refusal('unwritable-file', `Cannot write the report: ${messageOf(error)}.\n${advice}`);
  }
  context.err.print([[WRAP, 'Wrote the report of run ', bold(found.id), ` to ${context.path(output)}.`]]);
}
