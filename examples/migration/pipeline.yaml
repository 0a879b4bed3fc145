version: 2
name: migration
description: Rehearses each migration on a scratch PostgreSQL, and records the schema that they lead to.

# The server runs only while the run does: not while it waits for a person, and not after a crash.
hooks:
  start: [sh, tools/database.sh, start]
  stop: [sh, tools/database.sh, stop]

stages:
  - id: migrate
    for-each: [1-people, 2-split-names]
    # The script skips a migration that the database has recorded, so it is safe to repeat.
    effect: idempotent
    run: [sh, tools/database.sh, apply, "${{ item }}"]

  - id: review
    run: sh tools/database.sh dump > schema.sql
    gate:
      - require: When names are split, the database shall keep every person's whole name.
        run: |
          lost=$(sh tools/database.sh query "select count(*) from people where concat_ws(' ', given, family) <> name")
          test "$lost" = 0
        # It reads the column that the next stage drops.
        recheck: false
      - require: The old column shall be one that no program still reads.
        approve: true

  - id: contract
    effect: idempotent
    run: |
      sh tools/database.sh apply 3-drop-name
      sh tools/database.sh dump > schema.sql
    gate:
      - require: The schema shall no longer have the old column.
        run: "! grep -q '^ *name text' schema.sql"
