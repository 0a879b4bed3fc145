version: 1
name: chosen-files
checkpoint:
  include: [generated, "!generated/cache"]
  exclude: "**/*.mp4"
stages:
  - { id: build, run: make }
