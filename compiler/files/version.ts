import type { Report } from '../reporting/report';
import { parseNumber } from '../values/scalars';
import { type Node, scalar } from '../yaml/tree';

const LANGUAGE_VERSION = 1;

/** Refuses a pipeline whose `version` is newer than this Pawl's, so that it gets no other errors. */
export function checkVersion(root: Node, report: Report): boolean {
  const version = scalar(root, 'version');
  const wanted = parseNumber(version?.text ?? '') ?? LANGUAGE_VERSION;
  if (!version || !Number.isInteger(wanted) || wanted <= LANGUAGE_VERSION) return true;
  const message = `This pipeline is written in version ${wanted} of the language, and this Pawl knows version ${LANGUAGE_VERSION}. Install a newer Pawl.`;
  report.add('newer-version', version, message);
  return false;
}
