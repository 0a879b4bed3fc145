// Tells the second click of a double click from a new command.

/** A little over the longest pause that desktops take for a double click by default. */
const DOUBLE_CLICK_MS = 700;

export interface Surroundings {
  now(): number;
  /** Differs once a run has started, stopped or asked for something. */
  runs(): string;
  /** How many questions and notifications the person has answered. */
  answers(): number;
}

interface Click {
  time: number;
  runs: string;
  answers: number;
  ended: boolean;
}

export class Repeats {
  private readonly clicks = new Map<string, Click>();

  constructor(private readonly around: Surroundings) {}

  /** Does the command, unless it repeats one that was just given, or that has yet to show any effect. */
  async once(key: string, command: () => unknown): Promise<void> {
    const [time, runs, answers] = [this.around.now(), this.around.runs(), this.around.answers()];
    const last = this.clicks.get(key);
    const isQuick = last && time - last.time < DOUBLE_CLICK_MS && answers === last.answers;
    if (last && (isQuick || (!last.ended && runs === last.runs))) {
      // A key that is held down goes on repeating.
      last.time = time;
      return;
    }
    const click = { time, runs, answers, ended: false };
    this.clicks.set(key, click);
    try {
      await command();
    } finally {
      click.ended = true;
    }
  }
}
