import { MAX_NODES, MAX_STAGES, TOO_MANY_NODES } from './limits';
import type { Report } from './report';
import { parseNumber } from './scalars';
import { child, head, items, type Node, scalar } from './yaml/tree';

const LANGUAGE_VERSION = 1;

/** Refuses, with one message, a pipeline that it would be pointless to check. */
export function admit(root: Node, report: Report): boolean {
  const version = scalar(root, 'version');
  const wanted = parseNumber(version?.text ?? '') ?? LANGUAGE_VERSION;
  if (version && Number.isInteger(wanted) && wanted > LANGUAGE_VERSION) {
    const message = `This pipeline is written in version ${wanted} of the language, and this Pawl knows version ${LANGUAGE_VERSION}. Install a newer Pawl.`;
    report.add('newer-version', version, message);
    return false;
  }
  const stages = items(child(root, 'stages'));
  const excess = stages[MAX_STAGES];
  if (excess) {
    report.add(
      'limit',
      head(excess),
      'This pipeline has more than the limit of 10,000 stages. Split it into several.',
    );
    return false;
  }
  // The plan repeats these in every stage.
  const inherited = (child(root, 'env')?.weight ?? 0) + (child(root, 'defaults')?.weight ?? 0);
  if (root.weight + inherited * (stages.length - 1) > MAX_NODES) {
    report.add('limit', head(root), TOO_MANY_NODES);
    return false;
  }
  return true;
}
