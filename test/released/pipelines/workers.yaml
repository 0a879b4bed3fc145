version: 2
stages:
  - id: build
    runs-on: linux
    run: make
