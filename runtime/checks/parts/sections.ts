// TOML and INI files, in which whole sections or single keys are checks.

import { type Format, Unreadable } from './format';
import { type Layout, rangeFormat } from './ranges';
import { type Lexicon, plain, rangeOf, split, type Token, tokenize } from './tokens';

interface Entry {
  key: string;
  value: string;
  start: number;
  end: number;
}

/** The first has no name, and holds what comes before any header. */
interface Section {
  name: string;
  /** Tells apart the tables of one array, such as Cargo's `[[bin]]`. */
  id: string;
  /** The text that makes it anew. */
  header: string;
  start: number;
  end: number;
  entries: Entry[];
}

const TOML: Lexicon = {
  comment: /#.*/,
  literal: /"""(?:\\[\s\S]|[^\\])*?"{3,5}|'''[\s\S]*?'{3,5}|"(?:\\.|[^"\\\n])*"|'[^'\n]*'/,
};

function dotted(tokens: Token[]): string {
  return tokens
    .map(({ text, children }) => (children ? dotted(children) : text.replace(/^["']|["']$/g, '')))
    .join('');
}

function readToml(text: string): Section[] {
  let section: Section = { name: '', id: '[]', header: '', start: 0, end: 0, entries: [] };
  const sections = [section];
  for (const line of split(tokenize(text, TOML), ({ startsLine }) => startsLine)) {
    const { start, end } = rangeOf(line);
    const equals = line.findIndex((token) => token.text === '=');
    if (line[0]?.text === '[' && line.length === 1) {
      const name = dotted(line);
      section = { name, id: name, header: text.slice(start, end), start, end, entries: [] };
      sections.push(section);
      continue;
    }
    if (equals < 1 || equals === line.length - 1) throw new Unreadable();
    const entry = { key: dotted(line.slice(0, equals)), value: plain(line.slice(equals + 1)), start, end };
    section.entries.push(entry);
    section.end = end;
    if (entry.key === 'name' && section.header.startsWith('[[')) {
      section.id += ` ${entry.value}`;
      section.header += `\n${text.slice(start, end)}`;
    }
  }
  return sections;
}

function readIni(text: string): Section[] {
  let section: Section = { name: '', id: '[]', header: '', start: 0, end: 0, entries: [] };
  const sections = [section];
  let indent = 0;
  for (const { 0: line, index: start } of text.matchAll(/.+/g)) {
    const [content, end, last] = [line.trim(), start + line.length, section.entries.at(-1)];
    if (/^([#;]|$)/.test(content)) continue;
    const name = /^\[(.+)\]/.exec(content)?.[1];
    const separator = content.search(/[=:]/);
    if (last && line.search(/\S/) > indent) {
      last.value = `${last.value} ${content}`.trim();
      last.end = end;
    } else if (name) {
      section = { name, id: name, header: line, start, end, entries: [] };
      sections.push(section);
    } else if (separator > 0) {
      const [key, value] = [content.slice(0, separator).trim(), content.slice(separator + 1).trim()];
      section.entries.push({ key, value, start, end });
      indent = line.search(/\S/);
    } else throw new Unreadable();
    section.end = end;
  }
  return sections;
}

/** `checks` is tried on each section's name, and then on `SECTION.KEY`. The keys in `lists` may gain items. */
function sectionFormat(read: (text: string) => Section[], checks: RegExp, lists?: RegExp): Format {
  return rangeFormat((text) => {
    const layout: Layout = { parts: [], openings: new Map([['', text.length]]) };
    for (const { name, id, header, start, end, entries } of read(text)) {
      if (checks.test(name)) {
        const value = entries.map((entry) => `${entry.key}=${entry.value}`).sort();
        layout.parts.push({
          key: id,
          kind: 'configuration',
          value: value.join('\n'),
          start,
          end,
          containers: [],
        });
        continue;
      }
      const nextLine = end === 0 ? 0 : text.indexOf('\n', end) + 1 || text.length;
      layout.openings.set(id, nextLine);
      const containers = [{ id, open: header, close: '' }];
      for (const entry of entries) {
        const fullName = name ? `${name}.${entry.key}` : entry.key;
        const part = { ...entry, key: `${id} ${entry.key}`, containers };
        if (checks.test(fullName)) layout.parts.push({ ...part, kind: 'configuration' });
        else if (lists?.test(fullName)) {
          const items = entry.value.match(/[^\s"',[\]]+/g) ?? [];
          layout.parts.push({
            ...part,
            kind: items.length > 0 ? 'script' : undefined,
            value: items.join('\n'),
            mayGrow: true,
          });
        }
      }
    }
    return layout;
  });
}

export const pyproject: Format = sectionFormat(
  readToml,
  /^(tool\.(pytest|coverage|tox|mypy|(based)?pyright|ty|pyrefly|ruff|pylint|flake8|black|isort|bandit|pydocstyle|poe|taskipy|pdm\.scripts|hatch\.envs\.[^.]+\.scripts)|project\.entry-points\.pytest11)(\.|$)/,
);

export const cargo: Format = sectionFormat(
  readToml,
  /^((workspace\.)?lints|test|profile\.test)(\.|$)|^(lib|bin|example|bench)\.(test|doctest|harness)$|^package\.autotests$|^workspace\.(default-members|exclude)$/,
  /^(workspace\.members|features\.default)$/,
);

export const setupCfg: Format = sectionFormat(
  readIni,
  /^(tool:pytest|flake8|pycodestyle|pydocstyle|isort|mypy|pylint|coverage|tox|testenv|nosetests)\b|^options\.entry_points\.pytest11$/,
);

export const toxIni: Format = sectionFormat(readIni, /^(?!testenv|$)|^testenv.*\.(?!deps$)[a-z_]+$/);
