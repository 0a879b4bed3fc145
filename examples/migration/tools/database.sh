#!/bin/sh
# A scratch PostgreSQL for one run. It listens on a socket in its own folder, and on no port.
set -e
PATH=$(pg_config --bindir):$PATH
home=${TMPDIR:-/tmp}/pawl-migration-$PAWL_RUN_ID
export PGHOST="$home" PGUSER=postgres PGOPTIONS=--client-min-messages=warning

# PostgreSQL refuses to run as root, which is what a CI job often is.
server() {
  if [ "$(id -u)" = 0 ]; then (cd / && runuser -u postgres -- "$@"); else "$@"; fi
}
sql() { psql --no-psqlrc --quiet --tuples-only --no-align --set ON_ERROR_STOP=1 "$@"; }

case $1 in
  start)
    server mkdir -p -m 700 "$home"
    [ -d "$home/data" ] || server initdb --auth trust --username postgres --pgdata "$home/data" > /dev/null
    server pg_ctl start --silent --pgdata "$home/data" --log "$home/log" -o "-c listen_addresses= -k '$home'"
    sql --command 'create table if not exists applied (migration text primary key)'
    ;;
  stop)
    [ ! -e "$home/data/postmaster.pid" ] || server pg_ctl stop --silent --pgdata "$home/data"
    # Any other run may be resumed, and then needs its data.
    [ "$PAWL_STATUS" != passed ] || rm -rf "$home"
    ;;
  apply)
    known=$(echo "select 1 from applied where migration = :'name'" | sql --set name="$2")
    [ -n "$known" ] || echo "insert into applied values (:'name')" |
      sql --single-transaction --set name="$2" --file "migrations/$2.sql" --file -
    ;;
  query) sql --command "$2" ;;
  dump) pg_dump --schema-only --no-owner --table people ;;
esac
