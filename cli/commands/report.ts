import { fstatSync, lstatSync, type Stats, statSync, writeFileSync } from 'node:fs';
import { messageOf } from '../../runtime/errors';
import { readReport } from '../../runtime/reading/report/read';
import type { Report } from '../../runtime/reading/report/shape';
import { namedRun } from '../arguments/find-run';
import type { Context } from '../context';
import { refusal } from '../failure';
import { bold, WRAP } from '../terminal/line';
import { safeJson } from '../terminal/safe-text';

const FORMATS = {
  markdown: async (report: Report) => (await import('../report/markdown')).markdown(report),
  junit: async (report: Report) => (await import('../report/junit')).junit(report),
  html: async (report: Report) => (await import('../report/html/page')).page(report),
};

interface Options {
  format: keyof typeof FORMATS;
  output?: string;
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

export async function report(context: Context, [id]: string[], { format, output }: Options): Promise<void> {
  const found = await readReport(namedRun(id), ownFile(output));
  const text = context.json ? `${safeJson(found)}\n` : await FORMATS[format](found);
  if (output === undefined) return context.out.write(text);
  try {
    writeFileSync(output, text);
  } catch (error) {
    const advice = 'Give -o a file in a folder that exists, and that you may write to.';
    throw refusal('unwritable-file', `Cannot write the report: ${messageOf(error)}.\n${advice}`);
  }
  context.err.print([[WRAP, 'Wrote the report of run ', bold(found.id), ` to ${context.path(output)}.`]]);
}
