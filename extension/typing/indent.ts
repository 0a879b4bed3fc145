// How far Enter indents the next line of a pipeline.
import * as vscode from 'vscode';

/** Lower case only, since a rule sees one line, and "Steps:" is more likely a line of a prompt. */
const KEY = String.raw`[a-z_][\w-]*:`;
/** What may follow a key whose value starts on the next line: an anchor, a block's header and a comment. */
const OPENS = String.raw`(?:${KEY}(?: +&\S+)?|[\w-]+:(?: +&\S+)? +[|>][-+\d]{0,2})(?: +#.*| *)$`;
const STEP = 2;
/** The widths that a list's dash may have, with the spaces after it. */
const DASH_WIDTHS = [2, 3, 4];

/** In spaces and not in steps, since the keys of an item line up behind its dash whatever the tab size. */
function indentBy(spaces: number): vscode.EnterAction {
  return { indentAction: vscode.IndentAction.None, appendText: ' '.repeat(spaces) };
}

export const ON_ENTER_RULES: vscode.OnEnterRule[] = [
  { beforeText: new RegExp(`^ *${OPENS}`), action: indentBy(STEP) },
  ...DASH_WIDTHS.flatMap((width) => {
    const dash = `^ *- {${width - 1}}`;
    return [
      { beforeText: new RegExp(dash + OPENS), action: indentBy(width + STEP) },
      { beforeText: new RegExp(`${dash}${KEY} `), afterText: /^\s*$/, action: indentBy(width) },
    ];
  }),
];
