// Advice as an editor gives it. A message is worded once, for a terminal, and may then lie in a journal for
// months, so the editor rewords it when it shows it. A test fails on new advice that has no line here.

const REWORDINGS: [forTerminal: RegExp, forEditor: string][] = [
  // The commands that end the command line's output. Those for a shared run have no button.
  [/^To [^\n]*:\n(?: {2}(?![^\n]* --(?:take-over|remote))\S[^\n]*(?:\n|$))+/gm, ''],

  // Choices that a dialog offers.
  [/, or repeat the command with --restore to have Pawl do that,/g, ', or have Pawl do that,'],
  [
    / ?To go on with the files as they are, repeat it with --keep-files\./g,
    ' Or go on with them as they are.',
  ],
  [/repeat the command with --restore, which/g, 'restore anyway, which'],
  [/ With --no-resume it is, and no file here is touched\./g, ''],
  [/so --restore cannot put its files back/g, 'so its files cannot be put back'],
  [/resume with --accept-changes/g, 'resume with the new pipeline'],
  [/ \(--all keeps them\)/g, ''],
  [/Give -o a file/g, 'Choose a file'],

  // Starting a run.
  [/as far as --until let it go/g, 'as far as the run was asked to go'],
  [/--worktree needs/g, 'A run in a worktree needs'],
  [/add --no-worktree/g, 'remove "worktree: true"'],
  [/leave out --worktree/g, 'choose Run Pipeline'],
  [/\n?Add -i .* to the command\./g, ''],
  [/only with -i (\S+)=true/g, 'only if the input $1 is true'],
  [/Give --remote NAME-OR-URL, or set PAWL_REMOTE/g, 'Set PAWL_REMOTE'],
  [/ To check one, name it: \S+\[ITEM\]\./g, ''],

  // Redoing and telling.
  [/so --failed has nothing to redo/g, 'so there is nothing to redo'],
  [
    /Give it with --redo or --failed for a stage that has such work, or with "pawl reject"/g,
    'Give it with Redo on a stage that has such work, or with Reject',
  ],
  [/For its next attempts, resume it with -m\./g, 'Once the run is at rest, Redo Stage takes a note.'],
  [/To redo it: pawl rewind \S+ --before \S+/g, 'To redo it, choose Redo Stage.'],

  // Going back.
  [/To get it back:\n +\S[^\n]* rewind \S+ --to \S+/g, 'To get it back, choose Rewind Run.'],
  [/(To [^:\n]+): pawl rewind \S+ --to (\S+)/g, '$1, choose Rewind Run and checkpoint $2.'],
  [/(To [^:\n]+): pawl diff \S+ --checkpoint \S+/g, '$1, click that checkpoint in the Runs view.'],
  [/(To [^:\n]+): pawl resume \S+/g, '$1, resume the run.'],

  // Commands that the palette has under another name.
  [/"pawl doctor"/g, 'Doctor'],
  [/"pawl gc"/g, 'Clean Up Old Runs'],
  [/"pawl export"/g, 'Export Run'],
  [/"pawl validate"/g, 'the Problems view'],
];

export function forEditor(text: string): string {
  return REWORDINGS.reduce((reworded, [advice, instead]) => reworded.replace(advice, instead), text);
}
