import type { Draft } from '../emit/draft';
import { evidenceTaking, workDoneBy } from '../kinds';
import { quote } from '../reporting/wording';
import { quoted } from '../yaml/edit';
import { accidentalComment } from '../yaml/quoting';
import { child, entries, type Node } from '../yaml/tree';

const MESSAGES = [...workDoneBy('agent'), ...workDoneBy('person'), ...evidenceTaking('sentence')];
const SENTENCES = ['name', 'description', 'require', ...MESSAGES];

/** In `require: … issue #42`, YAML takes the end of the sentence for a comment. */
export function cutText(draft: Draft): void {
  const { report } = draft;
  const check = (node: Node | undefined, kind: 'sentence' | 'code'): void => {
    const lost = node?.kind === 'scalar' ? accidentalComment(report.source, node, kind) : undefined;
    if (!lost || node?.kind !== 'scalar') return;
    const whole = quoted(`${node.text} ${report.source.slice(lost)}`);
    const fix = 'Put the whole value in quotes, or two spaces before a real comment.';
    report.add(
      'cut-text',
      lost,
      `YAML reads ${quote(report.source.slice(lost))} as a comment, so the text ends before it. ${fix}`,
      { title: 'Put the whole value in quotes', edits: [{ start: node.start, end: lost.end, text: whole }] },
    );
  };
  for (const { node } of [draft, ...draft.stages.flatMap((stage) => [stage, ...stage.criteria])]) {
    for (const key of SENTENCES) check(child(node, key), 'sentence');
    check(child(child(node, 'checkpoint'), 'message'), 'sentence');
    check(child(node, 'run'), 'code');
    for (const { value } of entries(child(node, 'env'))) check(value, 'sentence');
  }
}
