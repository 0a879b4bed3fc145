// What the hook prints. It always exits 0, since agents take other codes for a refusal.
import { shorten } from '../../../compiler/reporting/wording';
import { messageOf } from '../../../runtime/errors';
import type { Context } from '../../context';
import { EXIT } from '../../exit';
import { escapeControls } from '../../terminal/safe-text';

const MOST_NOTICE_CHARACTERS = 1000;

/** `reason` is for the agent, and keeps it working. `notice` is for the person. */
export interface Answer {
  reason?: string;
  notice?: string;
}

/** Read from the raw arguments: a usage error leaves no parsed options. */
export function isHookCall(argv: string[]): boolean {
  return argv.includes('check') && argv.some((word) => /^--hook(=|$)/.test(word));
}

export function faultNotice(error: unknown): string {
  return `Pawl could not check the gates. ${messageOf(error)}`;
}

/** Copilot has no `systemMessage`. It shows a progress line, and takes that for no decision. */
export function printAnswer(context: Context, { reason, notice }: Answer, toCopilot = false): number {
  const message = notice && escapeControls(shorten(notice.replace(/\s+/g, ' '), MOST_NOTICE_CHARACTERS));
  const said = message && (toCopilot ? { type: 'progress', message } : { systemMessage: message });
  context.out.write(`${JSON.stringify(reason ? { decision: 'block', reason } : { ...said })}\n`);
  return EXIT.ok;
}

export function reportHookFault(context: Context, error: unknown): number {
  return printAnswer(context, { notice: faultNotice(error) });
}
