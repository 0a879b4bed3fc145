export const MAX_FILE_BYTES = 4 * 1024 * 1024;
export const MAX_DEPTH = 64;
export const MAX_NODES = 1_000_000;
export const MAX_STAGES = 10_000;

export const TOO_DEEP = `This is nested deeper than the limit of ${MAX_DEPTH} levels. Flatten it.`;
export const TOO_MANY_NODES =
  'With its aliases and inherited settings written out, this pipeline is larger than the limit of 1,000,000 nodes. Repeat less of it.';
