import { readIgnores } from '../reporting/ignores';
import type { Report } from '../reporting/report';
import { readQuickly } from './quick';
import type { Read } from './thorough';

export function readYaml(report: Report): Read {
  const { source } = report;
  const quick = readQuickly(source.text);
  if (!quick) {
    // Most pipelines never need the library loaded.
    const { readThoroughly }: typeof import('./thorough') = require('./thorough');
    return readThoroughly(report);
  }
  report.ignores = readIgnores(source, quick.layout.comments, quick.layout.longValues);
  return { root: quick.root, sound: true };
}
