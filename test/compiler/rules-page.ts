// docs/rules.md: each code, with what the compiler really says of its first fixture.
import { CODES } from '../../compiler/codes';
import { allFixtures, diagnose, MAIN, unmark } from './catalog';

const INTRODUCTION = `<!-- Written by "node scripts/docs.mjs" from compiler/codes.ts and the fixtures in test/compiler/. -->
<!-- biome-ignore-all format: the examples' lines and columns are those of their messages. -->

# Rules

This page lists every mistake that Pawl reports in a pipeline, by the code at the end of its message. A pipeline with an error
cannot run. Warnings and hints do not stop a run, and [a comment can silence one](ci.md#silencing-a-warning).
Where there is one way to mend a mistake, the message comes with that fix.`;

const capitalized = (word) => word[0].toUpperCase() + word.slice(1);
/** Not `yaml`, which marks the pipelines in the docs that must compile. */
const languageOf = (name) => (name.endsWith('.yaml') ? 'yml' : 'markdown');

function fenced(language, text) {
  const fence = text.includes('```') ? '````' : '```';
  return `${fence}${language}\n${text.trimEnd()}\n${fence}`;
}

function section(code, fixtures) {
  const [marked, , , others = {}] = fixtures.find(([, , nearMiss]) => nearMiss);
  const files = { [MAIN]: marked, ...others };
  const [{ file, line, column, message, fix }] = diagnose(code, files);
  const shown = Object.entries(files).filter(
    ([name, text]) => text && (name === MAIN || marked.includes(name)),
  );
  return [
    `### ${code}`,
    `${capitalized(CODES[code].severity)}. ${CODES[code].summary}`,
    ...shown.flatMap(([name, text]) => [
      ...(name === MAIN ? [] : [`With \`${name}\`:`]),
      fenced(languageOf(name), unmark(text)),
    ]),
    fenced(
      'text',
      [...wrapped(`${file}:${line}:${column}: ${message}`), ...(fix ? [`Fix: ${fix.title}`] : [])].join('\n'),
    ),
  ];
}

function wrapped(text) {
  const lines = [];
  for (const word of text.split(' ')) {
    if (lines.length > 0 && lines.at(-1).length + word.length < 100) lines[lines.length - 1] += ` ${word}`;
    else lines.push(lines.length > 0 ? `  ${word}` : word);
  }
  return lines;
}

export function rulesPage() {
  const fixtures = allFixtures();
  const groups = ['error', 'warning', 'hint'].map((severity) => ({
    title: `${capitalized(severity)}s`,
    codes: Object.keys(CODES)
      .filter((code) => CODES[code].severity === severity)
      .sort(),
  }));
  const parts = [
    INTRODUCTION,
    groups
      .map(({ title, codes }) => `- **${title}:** ${codes.map((code) => `[${code}](#${code})`).join(', ')}`)
      .join('\n'),
    ...groups.flatMap(({ title, codes }) => [
      `## ${title}`,
      ...codes.flatMap((code) => section(code, fixtures.get(code))),
    ]),
  ];
  return `${parts.join('\n\n')}\n`;
}
