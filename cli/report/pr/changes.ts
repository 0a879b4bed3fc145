// What changed: the stages that did the work, what their agents said of it, and the files.
import { groupBy } from '../../../compiler/group-by';
import { hasInstances, isProcess } from '../../../compiler/kinds';
import { count } from '../../../compiler/reporting/wording';
import type { FileStat } from '../../../runtime/git/checkpoints/diffstat';
import type { Proposal } from '../../../runtime/reading/report/proposal';
import type { ReportedStage } from '../../../runtime/reading/report/shape';
import { writtenPath } from '../../../runtime/summary';
import { code, prose, row, tableHead } from '../markdown-text';
import { codeList, folded, itemsOf, paragraphs, places, quoted, within } from './parts';

const ROOM = { stages: 7000, replies: 10_000, files: 9000 };
const FEW_REPLIES = 3;
const FEW_FILES = 12;
const MOST_ITEMS = 50;

export function whatChanged(proposal: Proposal): string[] {
  const { report, work } = proposal;
  const done = report.stages.filter(
    ({ id, kind, status }) =>
      isProcess(kind) && status === 'passed' && work[id]?.changes && !work[id].leftOut,
  );
  const byId = new Map(report.stages.map((stage) => [stage.id, stage]));
  const all = groupBy(
    report.stages.filter(({ kind }) => isProcess(kind)),
    ({ id }) => writtenPath(id),
  );
  const entries = [...groupBy(done, ({ id }) => writtenPath(id))].map(([path, stages]) =>
    entry(proposal, stages, all.get(path)?.length ?? 0, byId),
  );
  return [within(entries, ROOM.stages, 'stage'), ...files(proposal), replies(proposal, done)];
}

/** A line for a stage as the pipeline has it, however many instances it had. */
function entry(
  { work }: Proposal,
  stages: ReportedStage[],
  of: number,
  byId: Map<string, ReportedStage>,
): string {
  const [first] = stages as [ReportedStage];
  const around: ReportedStage[] = [];
  for (let stage = byId.get(first.parent ?? ''); stage; stage = byId.get(stage.parent ?? ''))
    around.push(stage);
  const loop = around.find(({ kind }) => hasInstances(kind));
  // A loop keeps its name, and its instances have none.
  const name = first.name ?? (first.id.endsWith(']') ? loop?.name : null);
  const task = work[first.id]?.task?.trim().split(/\n\s*\n|(?<=[.!?])\s/)[0];
  const title =
    prose(
      name || task?.replace(/[.:]$/, '').replace(/(?<=^| )<item>(?=,? |$)/, 'each of these') || '',
      200,
    ) || code(writtenPath(first.id), 120);
  if (!loop) return `- ${title}`;
  if (loop.kind === 'repeat') return `- ${title}, in ${count(stages.length, 'round')}`;
  const amount = stages.length < of ? `${stages.length} of ${of}` : of > 2 ? `all ${of}` : String(of);
  const items = stages.map(({ id }) => itemsOf(id));
  return `- ${title} (${amount}): ${codeList(items, MOST_ITEMS)}`;
}

/** A reply is a claim that no gate has checked, so it is always marked as the agent's. */
function replies({ work }: Proposal, done: ReportedStage[]): string {
  const said = done.map((stage) => ({ stage, words: wordsOf(work[stage.id]?.reply ?? '') }));
  const alike = [...groupBy(said, ({ words }) => words)].filter(([words]) => words !== '');
  if (alike.length === 0) return '';
  const isFew = alike.length <= FEW_REPLIES;
  const parts = alike.map(([words, group]) => {
    const where = places(group.map(({ stage }) => stage.id));
    const retried = group.some(({ stage }) => stage.attempts > 1) ? ', of its last attempt' : '';
    if (!isFew) return `- ${where}${retried}: ${prose(words, 240)}`;
    const lead =
      done.length === 1 ? `The agent's own account${retried}, which no gate checks` : where + retried;
    return `${lead}:\n\n${quoted(paragraphs(words, 1200))}`;
  });
  const body = within(parts, ROOM.replies, 'account', isFew ? '\n\n' : '\n');
  return done.length === 1 ? body : folded("The agents' own accounts, which no gate checks", body);
}

/** A reply without its code blocks, and without the object of outputs that it ends in. */
function wordsOf(reply: string): string {
  return reply
    .replace(/^ *(```|~~~)[\s\S]*?(?:^ *\1.*|$(?![\s\S]))/gm, '')
    .replace(/^\{\s*"[\s\S]*/m, '')
    .trim();
}

function files({ result }: Proposal): string[] {
  if (!result) return ['No file checkpoints show which files changed.'];
  const { files: all } = result;
  if (all.length === 0)
    return [result.source === 'branch' ? 'The run has committed nothing.' : 'No file changed.'];
  const total = `${count(all.length, 'file')} changed, ${linesText(all)}`;
  const rows = all.map((file) => row([fileName(file), file.lines ? linesText([file]) : 'binary']));
  const head = `${tableHead('File', 'Lines')}\n`;
  const table = head + within(rows, ROOM.files, 'file');
  return all.length <= FEW_FILES ? [`${total}:`, table] : [folded(total, table)];
}

function fileName({ path, kind, from }: FileStat): string {
  if (from !== null) return `${code(from, 200)} → ${code(path, 200)}`;
  return `${code(path, 200)}${{ added: ' (new)', deleted: ' (deleted)' }[kind as string] ?? ''}`;
}

function linesText(stats: FileStat[]): string {
  const sum = (side: 'added' | 'removed'): string =>
    stats.reduce((total, { lines }) => total + (lines?.[side] ?? 0), 0).toLocaleString('en-US');
  return `+${sum('added')} −${sum('removed')}`;
}
