#!/bin/sh
# Lists the commits since the last tag.
set -e
last=$(git describe --tags --abbrev=0 2>/dev/null || true)
{
  printf '# %s\n\n' "$TAG"
  git log --format='- %s' ${last:+"$last"..}HEAD
} > NOTES.md
