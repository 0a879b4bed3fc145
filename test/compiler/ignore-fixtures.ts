import { type Fixture, near, work } from './fixtures';

const criterion = (...lines: string[]) =>
  work('gate:', '  - run: make', ...lines.map((line) => `    ${line}`));

export const IGNORE_FIXTURES: Record<string, Fixture[]> = {
  'bad-ignore': [
    near(
      criterion('require: The page shall load in 2 s. # pawl-ignore: «ears-vague»'),
      /no "ears-vague" on line 6 to silence/,
      'in 2 s',
      'properly',
    ),
    [work('# pawl-ignore: «ears-vage»', 'name: a'), /Did you mean "ears-vague"/],
    [work('name: a # pawl-ignore: «unknown-key»'), /is an error/],
    [work('name: a «# pawl-ignore»'), /names no code/, work('name: "a # pawl-ignore"')],
  ],
};
