import type picomatch from 'picomatch';

/** Loaded on first use: most runs match no glob. */
export function globs(): typeof picomatch {
  return require('picomatch');
}
