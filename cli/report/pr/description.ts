// A pull request's description. Each section has a limit in bytes, and in all they stay under GitHub's 65,536 characters.

import { valueText } from '../../../compiler/reporting/wording';
import { type Proposal, readProposal } from '../../../runtime/reading/report/proposal';
import type { Report } from '../../../runtime/reading/report/shape';
import { durationText } from '../../../runtime/reading/units';
import { code, prose, text } from '../markdown-text';
import { spent } from '../wording';
import { whatChanged } from './changes';
import { forReview, notDone, warning } from './concerns';
import { paragraphs, quoted, within } from './parts';
import { howChecked } from './proofs';
import { redacted } from './redact';

const ROOM = { why: 5500 };
const MOST_SPENDERS = 5;

export async function pullRequest(dir: string): Promise<string> {
  const { proposal, state } = await readProposal(dir);
  return description(redacted(proposal, state));
}

export function description(proposal: Proposal): string {
  const blocks = [
    warning(proposal),
    why(proposal),
    ...section('What changed', whatChanged(proposal)),
    ...section('Not done', notDone(proposal)),
    ...section('Review with care', forReview(proposal)),
    ...section('How it was checked', howChecked(proposal.report)),
    footer(proposal.report),
  ];
  return `${blocks.filter(Boolean).join('\n\n')}\n`;
}

function section(title: string, blocks: string[]): string[] {
  return blocks.some(Boolean) ? [`## ${title}`, ...blocks] : [];
}

function why({ description: about, inputs }: Proposal): string {
  const given = inputs.map(({ name, value }) => {
    const label = `**${text(
      name.replace(/[-_]+/g, ' ').replace(/^./, (first) => first.toUpperCase()),
      60,
    )}:**`;
    const words = valueText(value).trim();
    if (typeof value !== 'string') return `${label} ${code(words, 300)}`;
    return words.includes('\n')
      ? `${label}\n\n${quoted(paragraphs(words, 2000))}`
      : `${label} ${prose(words, 2000)}`;
  });
  return within([...(about ? [paragraphs(about, 1500)] : []), ...given], ROOM.why, 'input', '\n\n');
}

function footer({ id, name, workingMs, usage, stages }: Report): string {
  const spenders = stages.filter((stage) => stage.parent === null && spent(stage.usage) !== '');
  const shares =
    spenders.length > 1 && spenders.length <= MOST_SPENDERS
      ? ` (${spenders.map((stage) => `${code(stage.id, 40)} ${spent(stage.usage)}`).join('; ')})`
      : '';
  const cost = spent(usage) && `, for ${spent(usage)}${shares}`;
  return `---\n\nMade by the Pawl pipeline ${code(name, 80)} in ${durationText(workingMs)}${cost}. Run ${code(id, 80)}.`;
}
