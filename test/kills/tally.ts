/** Counts only kills that hit a live process. */
export class Tally {
  kills = 0;
  runs = 0;
  /** Counts by topic, such as the command that was killed. They show what a campaign has reached. */
  topics: Record<string, Record<string, number>> = {};

  constructor(private readonly counted = 'kills') {}

  count(facts: Record<string, string>) {
    this.kills++;
    for (const [topic, name] of Object.entries(facts)) this.note(topic, name);
  }

  note(topic: string, name: string) {
    this.topics[topic] ??= {};
    this.topics[topic][name] = (this.topics[topic][name] ?? 0) + 1;
  }

  toString() {
    const lines = Object.entries(this.topics).map(([topic, counts]) => {
      const sorted = Object.entries(counts).sort(([, a], [, b]) => b - a);
      return `  ${topic}: ${sorted.map(([name, count]) => `${name} ${count}`).join(', ')}`;
    });
    return [`${this.kills} ${this.counted} held, in ${this.runs} trials`, ...lines].join('\n');
  }
}
