/** What `pawl doctor` found out about one thing. */
export interface Check {
  kind: 'git' | 'locking' | 'containers' | 'shell' | 'agent';
  /** An agent's name, or else the kind. */
  name: string;
  /** Only `failed` would hold up a run. */
  status: 'passed' | 'warning' | 'failed' | 'skipped';
  /** Ends with the fix, where there is something to mend. */
  message: string;
  /** For an agent that opened a conversation: whether it offers to continue one. */
  continues?: boolean;
}

export type Finding = Omit<Check, 'kind' | 'name'>;
