import { describeOnTerminal, Reader } from './reader';

describeOnTerminal('the tutorial', () => {
  it('shows what a reader who follows it sees', () => new Reader().follow('docs/tutorial.md'));
});
