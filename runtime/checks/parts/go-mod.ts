// The `ignore` directives of a go.mod, which hide packages from `go test ./...`.

import type { Format } from './format';
import { type RangePart, rangeFormat } from './ranges';

export const goMod: Format = rangeFormat((text) => {
  const parts = [...text.matchAll(/^[ \t]*ignore(?:[ \t]*\([^)]*\)|[ \t].*)/gm)].map(
    ({ 0: written, index: start }): RangePart => ({
      key: 'ignore',
      kind: 'configuration',
      value: written.replace(/\/\/.*|\s+/g, ''),
      start,
      end: start + written.length,
      containers: [],
    }),
  );
  return { parts, openings: new Map([['', text.length]]) };
}, /\bignore\b/);
