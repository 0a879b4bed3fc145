// Cautions in a terminal.
import { foldedCautions } from '../../runtime/reading/cautions';
import { type Caution, cautionText } from '../../runtime/summary';
import { dim, type Line, toned, WRAP } from '../terminal/line';
import { oneLine } from './text';

const MOST_CAUTIONS = 20;

export function cautionLines(all: Caution[]): Line[] {
  const cautions = foldedCautions(all);
  const lines = cautions
    .slice(0, MOST_CAUTIONS)
    .map((caution): Line => [toned('yellow', '!'), ' ', WRAP, oneLine(cautionText(caution))]);
  const more = cautions.length - lines.length;
  return more > 0 ? [...lines, [dim(`and ${more} more, which "status --json" lists`)]] : lines;
}
