export const MAX_FILE_BYTES = 4 * 1024 * 1024;
export const MAX_DEPTH = 64;
export const MAX_NODES = 1_000_000;
export const MAX_STAGES = 10_000;
export const MAX_INSTANCES = 100_000;

export const TOO_DEEP = `This is nested deeper than the limit of ${MAX_DEPTH} levels. Flatten it.`;
export const TOO_MANY_NODES =
  'This pipeline is larger than the limit of 1,000,000 nodes, which counts any aliases and inherited settings as if written out. Shorten it, or repeat less of it.';
export const TOO_MANY_STAGES =
  'With its groups and the files that it uses, this pipeline has more than the limit of 10,000 stages. Split it into several runs.';
export const TOO_MANY_INSTANCES =
  'This list is longer than the limit of 100,000 instances. Split it over several runs.';

export const MAX_SPEC_LINES = 50_000;
