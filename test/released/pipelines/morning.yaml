version: 2
worktree: true
stages:
  - id: build
    run: make
