// One line for each test, and one for why it failed: short feedback is easier to act on.
export default async function* reporter(events) {
  for await (const { type, data } of events) {
    if (type === 'test:pass') yield `ok      ${data.name}\n`;
    if (type === 'test:fail')
      yield `FAILED  ${data.name}\n        ${data.details.error.message.split('\n')[0]}\n`;
    if (type === 'test:stderr') yield data.message;
  }
}
