// Writes src/slug.js. A script has the coder's place here, so that the example needs no model.
// Its first draft trusts Unicode to split every letter into ASCII and an accent. When the feedback
// quotes a title that came out wrong, it adds a spelling for each letter of that title that does not split.
import { readFileSync, writeFileSync } from 'node:fs';
import { SPELLINGS as earlier } from '../src/slug.js';

const DICTIONARY = { ß: 'ss', æ: 'ae', œ: 'oe', ø: 'o', ł: 'l', đ: 'd', ð: 'd', þ: 'th' };

const feedback = readFileSync(process.env.PAWL_FEEDBACK, 'utf8');
const spellings = feedback === '' ? {} : { ...earlier };

for (const [, title] of feedback.matchAll(/slug\("(.*?)"\) is/g)) {
  for (const letter of title.toLowerCase()) {
    if (!(letter in DICTIONARY) || letter in spellings) continue;
    spellings[letter] = DICTIONARY[letter];
    console.log(
      `The feedback shows that "${title}" loses its ${letter}: spelling it "${spellings[letter]}".`,
    );
  }
}

writeFileSync(
  'src/slug.js',
  String.raw`export const SPELLINGS = ${JSON.stringify(spellings)};

export function slug(title) {
  const words = title
    .normalize('NFKD')
    .toLowerCase()
    .replace(/\p{Mark}/gu, '')
    .replace(/\p{Letter}/gu, (letter) => SPELLINGS[letter] ?? letter)
    .match(/[a-z0-9]+/g);
  if (!words) throw new Error('The title has no letters or digits.');
  return words.join('-');
}
`,
);
console.log('Wrote src/slug.js.');
