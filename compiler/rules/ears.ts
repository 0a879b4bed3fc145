import { reviewSentence } from '../ears/review';
import type { Draft } from '../emit/draft';
import { memoize } from '../memoize';
import { editText } from '../yaml/edit';
import { locate } from '../yaml/locate';
import { accidentalComment } from '../yaml/quoting';
import { scalar } from '../yaml/tree';

const review = memoize(reviewSentence);

export function ears({ stages, report }: Draft): void {
  for (const { node } of stages.flatMap(({ criteria }) => criteria)) {
    const sentence = scalar(node, 'require');
    // A sentence cut short by a " #" is reported by `cut-text` instead.
    if (!sentence || node.hadUnknownKeys || accidentalComment(report.source, sentence, 'sentence')) continue;
    for (const finding of review(sentence.text)) {
      const fix = finding.fix && {
        ...finding.fix,
        edits: editText(report.source, sentence, finding.fix.edits),
      };
      report.add(finding.code, locate(report.source, sentence, finding), finding.message, fix);
    }
  }
}
