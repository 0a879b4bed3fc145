// What a new pipeline can start from, as `pawl init` and the editor offer it.

export const TEMPLATE_QUESTION = 'What is the pipeline for?';

/** `name` is for `--template`, and null for the pipeline that is written without it. */
export const TEMPLATES = [
  { name: null, title: 'Work of your own', detail: "gated by the project's checks" },
  { name: 'feature', title: 'A feature', detail: 'from an idea to a pull request' },
  { name: 'bugfix', title: 'A bug fix', detail: 'with the test first' },
  { name: 'modules', title: 'One change across many modules', detail: undefined },
] as const;

export type JobName = NonNullable<(typeof TEMPLATES)[number]['name']>;
