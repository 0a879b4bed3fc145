version: 2
name: release
description: Tags a version and pushes it, once, after a person has read the notes.

inputs:
  version: { description: "The version to release, such as 1.4.0" }

env:
  TAG: v${{ inputs.version }}

stages:
  - id: notes
    run: [sh, tools/notes.sh]
    gate:
      - require: The version shall be three numbers.
        expect: inputs.version.matches("^[0-9]+[.][0-9]+[.][0-9]+$")
      - require: The notes shall list at least one change.
        run: grep -q '^- ' NOTES.md
      - require: The notes shall be fit to publish.
        approve: Publish v${{ inputs.version }} with these notes?

  - id: publish
    effect: once
    # After a crash, the remote is asked before anything is pushed again.
    probe: |
      found=$(git ls-remote --tags origin "refs/tags/$TAG")
      test -n "$found" || exit 10
    run: |
      git tag --force --annotate --cleanup=verbatim --file NOTES.md "$TAG"
      git push origin "refs/tags/$TAG"
    gate:
      - require: The remote shall have the tag at the commit that was reviewed.
        run: git ls-remote origin "refs/tags/$TAG^{}" | grep -q "$(git rev-parse HEAD)"
