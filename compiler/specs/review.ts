import { parseEars } from '../ears/parse';
import { type Finding, reviewForm, reviewWords } from '../ears/review';
import type { Fix, Report } from '../reporting/report';
import { quote } from '../reporting/wording';
import type { RequirementsFile } from './file';
import { inFile } from './markdown';
import { isOpenSpec } from './openspec';
import type { Requirement } from './reading';

/** With more non-EARS criteria than this, and a majority, the file gets one hint instead of a warning each. */
const FEW = 5;

/** Reports what is weak in a requirements file. Nothing found here is an error. */
export function reviewFile({ written, unread, report }: RequirementsFile): void {
  // OpenSpec does not ask for EARS, so advice on its style must not fail `validate --strict`.
  if (isOpenSpec({ name: report.source.file, text: report.source.text }))
    report.hints = ['ears-order', 'ears-vague'];
  reviewRequirements(written, report);
  for (const each of unread)
    report.add('unread-criterion', each, `This looks like a criterion, and was not read. ${each.advice}`);
}

export function reviewRequirements(requirements: Requirement[], report: Report): void {
  const add = (requirement: Requirement, { code, message, fix, ...span }: Finding): void =>
    report.add(
      code === 'ears-syntax' ? 'ears-form' : code,
      inFile(requirement, span),
      message,
      fix && fixInFile(requirement, fix, report),
    );
  const foreign: Requirement[] = [];
  const prose: Requirement[] = [];
  let judged = 0;
  for (const requirement of requirements) {
    const { form, text } = requirement;
    reviewId(requirement, report);
    for (const finding of reviewWords(text)) add(requirement, finding);
    if (form === 'scenario') continue;
    const sentence = parseEars(text);
    const saysShall =
      sentence.kind === 'invalid'
        ? sentence.lacks !== 'shall'
        : sentence.kind === 'requirement' && sentence.modal.word === 'shall';
    if (sentence.kind === 'unparsed') foreign.push(requirement);
    else if (form === 'ears' || (sentence.kind === 'requirement' && saysShall)) {
      judged++;
      if (saysShall) for (const finding of reviewForm(text, sentence)) add(requirement, finding);
      else prose.push(requirement);
    }
  }

  const share = (count: number): string => `${count} of this file's ${requirements.length} criteria`;
  if (foreign[0]) {
    const subject = foreign.length === 1 ? 'This criterion is' : `${share(foreign.length)} are`;
    report.add(
      'ears-unparsed',
      foreign[0],
      `${subject} not in English, and so kept as written with no check of form.`,
    );
  }
  const unchecked = prose.length + foreign.length;
  if (prose[0] && unchecked > FEW && unchecked * 2 > judged + foreign.length) {
    const message = `${share(prose.length)} have no "shall", so their form is not checked. In EARS, write "When <trigger>, the <system> shall <response>".`;
    report.add('ears-style', prose[0], message);
  } else {
    for (const requirement of prose)
      for (const finding of reviewForm(requirement.text, parseEars(requirement.text)))
        add(requirement, finding);
  }
}

function reviewId(requirement: Requirement, report: Report): void {
  const { id, repeats, misnumbered } = requirement;
  if (repeats !== null) {
    const message = `An earlier criterion has the id ${quote(repeats)}, so this one is ${quote(id)}. Give it, or its requirement, a number or name of its own.`;
    report.add('unclear-id', requirement, message);
  } else if (misnumbered !== null) {
    const message = `This criterion is numbered ${misnumbered}, but an id goes by position, so it is ${quote(id)}. Number the list in order.`;
    report.add('unclear-id', requirement, message);
  }
}

/** Maps a sentence's fix to the file. None if an edit would cut through emphasis, a comment or a list marker. */
function fixInFile(requirement: Requirement, fix: Fix, { source }: Report): Fix | undefined {
  const edits: Fix['edits'] = [];
  for (const { start, end, text } of fix.edits) {
    const span = inFile(requirement, { start, end });
    if (source.slice(span).replace(/\s+/g, ' ') !== requirement.text.slice(start, end)) return undefined;
    edits.push({ ...span, text });
  }
  return { ...fix, edits };
}
