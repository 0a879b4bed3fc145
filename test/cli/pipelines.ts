// Pipelines that several of the command line's tests run.
import { repository } from '../support/scratch';

export const project = (pipeline, files = {}) => repository({ 'pipeline.yaml': pipeline, ...files });

export const PASSING = 'stages:\n  - id: hello\n    run: echo hi\n';

export const APPROVAL = `stages:
  - id: draft
    run: echo "draft $PAWL_ATTEMPT" > notes.txt; cat "$PAWL_FEEDBACK"
    retry: 2
    gate:
      - require: The notes shall exist.
        run: test -f notes.txt
      - require: The notes shall be clear.
        approve: true
`;

export const QUESTION = `stages:
  - id: size
    ask: How many replicas?
    outputs: { replicas: number }
outputs:
  replicas: { type: number, value: stages.size.outputs.replicas }
`;

/** Works until the file .git/go exists. */
export const HELD = `stages:
  - id: first
    run: "true"
  - id: held
    run: |
      seq 1 200
      until [ -e .git/go ]; do sleep 0.05; done
      echo released
    retry: 2
    gate:
      - require: The work shall be released.
        run: test -e .git/go
`;

export const HOSTILE = String.raw`name: "a\e]0;title\a"
stages:
  - id: noisy
    run: printf '\033]0;title\007\033[2J\033[1Aone\n::error::two\r::error::three\n##vso[task.complete]\n\302\233four'
    gate:
      - require: "The text shall \e[2Jstay text."
        approve: "Look\n::warning::here"
`;
