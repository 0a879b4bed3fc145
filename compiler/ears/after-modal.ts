// The part of a sentence after its modal: the response, and perhaps a condition on all of it.
import { type Clause, isKeyword, parseConditions } from './clauses';
import { spanOf, type Token, trim, wordSet } from './tokens';

/** After these words, a keyword is part of the response: "even if", "only when", "explain how and when". */
const BINDING = wordSet('even as only and or but except that of about for on to a');
/** Words that show that a seeming condition is really more of the response. */
const RESUMING = wordSet('shall must otherwise else then');

export function parseAfterModal(tokens: Token[], mayEndInCondition: boolean): Clause[] {
  const body = trim(tokens);
  const verb = body[0]?.word === 'not' ? 1 : 0;
  if (!body.slice(verb).some(({ kind, start, end }) => kind !== 'other' || end - start > 1)) return [];
  const split = mayEndInCondition ? body.findIndex((_, index) => opensCondition(body, index, verb)) : -1;
  const [response, rest] = [body.slice(0, split), body.slice(split)];
  if (split < 0 || !isOneStatement(response) || !isCondition(rest))
    return [{ role: 'response', ...spanOf(body) }];
  return [{ role: 'response', ...spanOf(trim(response)) }, ...parseConditions(rest)];
}

/** Verbs whose object may be a question: "shall record when it ends", "shall check if it exists". */
const ASKING = wordSet(`
  ask check decide describe detect determine display document explain identify indicate know log note record
  report say see show specify state tell test track validate verify`);

function opensCondition(body: Token[], index: number, verb: number): boolean {
  const [before = '', word = '', after = ''] = [-1, 0, 1].map((step) => body[index + step]?.word);
  if (index <= verb || !isKeyword(word)) return false;
  if (body[index]?.upperCase && !BINDING.has(before)) return true;
  if (word === 'where' || after === 'to' || BINDING.has(before)) return false;
  if (word === 'while') return !after.endsWith('ing');
  return !(ASKING.has(before) && (index <= verb + 2 || ['and', 'to'].includes(body[index - 2]?.word ?? '')));
}

function isOneStatement(tokens: Token[]): boolean {
  return !tokens.some(
    ({ kind, word, end }, index) =>
      RESUMING.has(word) || ((kind === 'stop' || kind === 'colon') && tokens[index + 1]?.start !== end),
  );
}

/** Whether trailing words are a condition on the whole response. "when present" or "when a and b when c" is not. */
function isCondition(tokens: Token[]): boolean {
  const comma = tokens.findIndex(({ kind }) => kind === 'comma');
  const length = comma < 0 ? tokens.length : comma;
  const resumes = ({ word }: Token, index: number): boolean => {
    const before = tokens[index - 1];
    if (before?.kind === 'comma') return word.endsWith('ing') || word === 'but' || word === 'so';
    return before !== undefined && isKeyword(word) && before.word !== 'and' && before.word !== 'or';
  };
  return length > 2 && isOneStatement(tokens) && !tokens.some(resumes);
}
