// Each shell's script, and the answers that it reads: a line that says `words`, `files` or `folders`, and then a
// line for each candidate. No script evaluates an answer.
import type { Candidate } from './position';

interface Shell {
  script: string;
  /** `typed` is what the script passed: first the line up to the cursor. `prefix` starts the current word. */
  answer(candidates: Candidate[], prefix: string, typed: string[]): string[];
}

const bash: Shell = {
  script: `# Completion for pawl in bash.
_pawl() {
  local kind word
  COMPREPLY=()
  {
    read -r kind
    while IFS= read -r word; do COMPREPLY+=("$word"); done
  } <<<"$(pawl completion bash -- "\${COMP_LINE:0:COMP_POINT}" "$2" 2>/dev/null)"
  # Bash 3 has no compopt, and offers files whenever there is nothing else.
  [[ $kind == files ]] || compopt +o default 2>/dev/null
  [[ $kind != folders ]] || compopt -o dirnames 2>/dev/null
  return 0
}
complete -o default -F _pawl pawl`,

  // Bash replaces only the end of a word, after its last "=", ":" or open quote, and quotes nothing itself.
  answer(candidates, prefix, [line = '', replaced = '']) {
    const { current } = readWords(line);
    const kept = readWords(line.slice(0, line.length - replaced.length));
    return candidates
      .map(({ word }) => prefix + word)
      .filter((word) => word.startsWith(current))
      .map((word) => escapeIn(kept.open, word.slice(kept.current.length)));
  },
};

const zsh: Shell = {
  script: `#compdef pawl
_pawl() {
  local -a answer candidates
  answer=("\${(@f)$(pawl completion zsh -- "\${words[1,CURRENT-1]} $QIPREFIX$PREFIX" 2>/dev/null)}")
  candidates=("\${(@)answer[2,-1]}")
  compset -P 1 '--[a-z-]##='
  case $answer[1] in
    files) _files ;;
    folders) _files -/ ;;
    *) _describe -t values pawl candidates ;;
  esac
}
# As a file on the fpath, this is itself the function, and must also answer the first Tab.
if [[ $funcstack[1] == _pawl ]]; then _pawl "$@"; else compdef _pawl pawl; fi`,

  answer: (candidates) =>
    candidates.map(({ word, help }) => word.replace(/[\\:]/g, '\\$&') + (help ? `:${help}` : '')),
};

export const SHELLS = new Map(Object.entries({ bash, zsh }));

// Reads and writes the words of a command line as bash and zsh do. Nothing is ever expanded.

type Quote = '' | '"' | "'";

export interface Typed {
  /** The words that are finished, without their quotes. */
  words: string[];
  /** The word at the cursor, so far. */
  current: string;
  /** The quote that is still open in it. */
  open: Quote;
}

export function readWords(line: string): Typed {
  const words: string[] = [];
  let current: string | null = null;
  let open: Quote = '';
  for (let i = 0; i < line.length; i++) {
    const character = line.charAt(i);
    if (open === '' && ' \t\n'.includes(character)) {
      if (current !== null) words.push(current);
      current = null;
      continue;
    }
    current ??= '';
    const escapes = open === '' || (open === '"' && '$`"\\'.includes(line.charAt(i + 1)));
    if (character === '\\' && escapes) current += line.charAt(++i);
    else if (character === open) open = '';
    else if (open === '' && (character === '"' || character === "'")) open = character;
    else current += character;
  }
  return { words, current: current ?? '', open };
}

/** Escapes text so that the shell takes it literally inside the open quote. */
function escapeIn(open: Quote, text: string): string {
  if (open === "'") return text.replaceAll("'", "'\\''");
  // Between double quotes, a backslash stops history expansion but stays in the word.
  if (open === '"') return text.replace(/[$`"\\]/g, '\\$&').replaceAll('!', '"\\!"');
  return text.replace(/[^\w%+,./\u0080-\uffff-]/g, '\\$&');
}
