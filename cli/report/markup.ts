// A template tag for HTML and XML that escapes every value, except nested templates.
import { escapeControls } from '../terminal/safe-text';

export class Markup {
  constructor(readonly source: string) {}
}

export type Content = Markup | string | number | null | undefined | false | Content[];

/** Markup characters, and the `##` and `::` that a CI runner would obey if the report reached its log. */
const SPECIAL = /[&<>"']|#(?=#)|:(?=:)/g;
/** Characters that XML cannot hold, even as references. */
const FORBIDDEN = /[\ufffe\uffff\p{Cs}]/gu;

function render(content: Content): string {
  if (content instanceof Markup) return content.source;
  if (Array.isArray(content)) return content.map(render).join('');
  if (typeof content === 'number') return String(Math.round(content * 100) / 100);
  return (content || '')
    .split(/\r?\n/)
    .map(escapeControls)
    .join('\n')
    .replace(FORBIDDEN, '\ufffd')
    .replace(SPECIAL, (sign) => `&#${sign.charCodeAt(0)};`);
}

export function markup(literals: TemplateStringsArray, ...values: Content[]): Markup {
  return new Markup(literals.map((literal, index) => literal + render(values[index])).join(''));
}
