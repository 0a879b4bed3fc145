import assert from 'node:assert/strict';
import { parseEars } from '../../compiler/ears/parse';

describe('EARS', () => {
  // Each clause is marked [role:its words].
  for (const [pattern, marked] of [
    ['ubiquitous', '[system:THE Till] SHALL [response:NOT round prices]'],
    ['event', 'WHEN [when:a coin drops] THEN [system:the system] SHALL [response:count it]'],
    ['event', 'when [when:the lid opens] [system:the lamp] shall [response:glow]'],
    ['event', 'WHEN [when:硬貨が入る]THEN [system:レジ] SHALL [response:数える]'],
    ['event', 'When [when:a user types "if so, then shall"], [system:it] shall [response:echo that]'],
    ['event', '[system:The till] shall [response:ring twice] when [when:a sale ends]'],
    ['state', 'While [while:the drawer is open], [system:the till] shall [response:beep]'],
    ['optional', 'Where [where:a printer is fitted], [system:the till] shall [response:print]'],
    ['unwanted', 'IF [if:a note is torn, wet, or fake], [system:THE Till] SHALL [response:return it]'],
    [
      'complex',
      'While [while:it is open] and when [when:a coin drops], [system:the till] shall [response:count it]',
    ],
    ['ubiquitous', '[scope:FOR ALL sales], [system:the till] SHALL [response:log and SHALL sum]'],
    ['ubiquitous', `[scope:In night mode], [system:a sale] shall [response:be logged].`],
    ['ubiquitous', `Speed: [system:the till] shall [response:open in 1.5 s].`],
    ['ubiquitous', `[system:Coins, notes, and cards] shall [response:be taken]`],
    ['ubiquitous', `[system:.env files] shall [response:match *]`],
    ['ubiquitous', `[system:The till] shall [response:print the tip (if any) and the total]`],
    ['ubiquitous', `[system:The till] shall [response:show the tip when present, falling back to zero]`],
    ['ubiquitous', `[system:The till] shall [response:ring when a sale ends and shall lock]`],
    ['ubiquitous', `[system:The till] shall [response:ring when a sale ends and beep when it fails]`],
    ['ubiquitous', `[system:The till] shall [response:open only when a sale ends]`],
    ['ubiquitous', `[system:The till] shall [response:check if the drawer is shut]`],
    ['ubiquitous', `[system:The guide] shall [response:list the keys and say when to use each]`],
    ['event', `[system:The till] shall [response:ring] when [when:a sale ends].`],
    ['event', `After [when:a sale ends], [system:the till] shall [response:lock]`],
    ['event', `When [when:a sale ends], [system:the date, time, and total] shall [response:be printed]`],
    [
      'event',
      `When [when:a, b, or c fails], [system:the date, the time, and the total] shall [response:stay]`,
    ],
    ['event', `When [when:a sale ends], [system:the till, which is shut], shall [response:open]`],
    ['event', `When [when:it opens], [system:all notes (torn, wet)] shall [response:be refused]`],
    ['event', `When [when:a clerk scans and then waits], [system:the till] shall [response:beep]`],
    ['event', `When [when:the lid opens, then shuts], [system:the till] shall [response:beep]`],
    ['event', `When [when:a sale ends] [system:the owner of the till] shall [response:be told]`],
    ['event', `When [when:sales pass 1,000] [system:the till] shall [response:lock]`],
    ['event', `WHEN [when:a coin drops OR WHEN a note is fed] [system:THE Till] SHALL [response:count it]`],
    ['event', `WHEN [when:a sale ends] THEN [system:it] SHALL [response:load paper if the roll is empty]`],
    ['event', `When [when:a job should wait], [system:the queue] must [response:hold it]`],
    ['event', `When [when:it opens] [system:the till] must [response:show coins, notes and cards]`],
    ['event', `WHEN [when:硬貨が入る時]、[system:THE Till] SHALL [response:数える]。`],
    ['complex', `WHEN [when:it opens] THEN IF [if:it is dark] THEN [system:the lamp] SHALL [response:glow]`],
    ['complex', `WHEN [when:it opens] THEN, if [if:it is dark], [system:the lamp] SHALL [response:glow]`],
    ['complex', `While [while:it is open], [system:the till] shall [response:ring] when [when:a coin drops]`],
    ['complex', `GIVEN [while:it is open] WHEN [when:a coin drops] THEN [system:it] SHALL [response:ring]`],
  ]) {
    const text = marked.replace(/\[\w+:|\]/g, '');
    it(text, () => {
      const sentence = parseEars(text);
      assert.equal(sentence.pattern, pattern);
      assert.deepEqual(
        sentence.clauses.map(({ role, start, end }) => `[${role}:${text.slice(start, end)}]`),
        marked.match(/\[.*?\]/g),
      );
    });
  }

  it('says what a sentence lacks', () => {
    const texts = ['tests pass', 'Shall pass', 'The till shall.', 'When the till shall ring'];
    assert.deepEqual(
      texts.map((text) => parseEars(text).lacks),
      ['shall', 'system', 'response', 'condition'],
    );
  });

  it('keeps a sentence that says "shall" in another script', () => {
    assert.equal(parseEars('WHEN 硬貨が入るTHEN レジは数えなければならない').kind, 'unparsed');
  });
});
