// What a journal says of each worktree that was on a worker.

/** `pid` is the worker's. `lost` and `over` are times. */
export function sessionsOf(events) {
  const sessions = [];
  for (const { type, stage, session, name, time } of events) {
    const latest = sessions.findLast((each) => each.stage === stage);
    if (type === 'worker-awaited') sessions.push({ id: session, stage, awaited: time });
    if (type === 'worker-assigned') latest.pid = Number.parseInt(name, 10);
    if (type === 'worker-lost')
      Object.assign(
        sessions.find(({ id }) => id === session),
        { lost: time, over: time },
      );
    if (type === 'stage-finished' && latest) latest.over ??= time;
  }
  return sessions;
}

/** The session in which each attempt's work ended for the last time, by its stage and number. */
export function acceptedSessions(events) {
  const accepted = new Map();
  const attempts = new Map();
  const awaited = [];
  for (const { type, stage, session } of events) {
    if (type === 'worker-awaited') awaited.push({ stage, session });
    if (type === 'attempt-started') attempts.set(stage, (attempts.get(stage) ?? 0) + 1);
    if (type !== 'work-finished') continue;
    const around = awaited.findLast((each) => stage === each.stage || stage.startsWith(`${each.stage}/`));
    accepted.set(`${stage} ${attempts.get(stage)}`, around?.session);
  }
  return accepted;
}
