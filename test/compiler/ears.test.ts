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
