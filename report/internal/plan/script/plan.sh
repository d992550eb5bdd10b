#!/bin/sh
{{.Header}}
#
# To see this summary:  sh plan.sh
# To carry it out:      REDIS_CLI="redis-cli -h HOST" sh plan.sh --apply
#
# Add -c for a cluster. It is safe to interrupt the plan and to run it again.
# It changes nothing on a server that lacks the dump's data, unless you add --any-server.
# The keys are listed at the end of this file. Remove a line to spare its key.

# A shell runs none of this until it has read the closing brace.
{
set -u
plan_file=$0
summary={{.Summary}}
saved_at={{.SavedAt}}
undo_inputs={{.UndoInputs}} undo_note={{.UndoNote}}

export LC_ALL=C
export REDIS_CLI="${REDIS_CLI-redis-cli}"
export PLAN_ACTION={{.Action}} PLAN_BATCH={{.Batch}} PLAN_PAUSE={{.Pause}} PLAN_KEYS_PER_CALL={{.KeysPerCall}}
export PLAN_DATABASES='{{.Databases}}' PLAN_FACTS={{.Facts}} PLAN_DONE='{{.Done}}' PLAN_INTO={{.Into}}

die() {
	printf 'plan: %s\n' "$1" >&2
	exit "${2:-1}"
}

require_whole_file() {
	case $(grep -c '^#end of the plan$' <"$plan_file") in
	1) ;;
	0) die 'this file was cut short, so nothing was changed; write the plan again' ;;
	*) die 'this file holds several plans, so nothing was changed; keep each in its own' ;;
	esac
}

is_piped() {
	case $- in *s*) return 0 ;; esac
	[ ! -f "$plan_file" ]
}

describe() {
	if is_piped; then
		printf '%s\n' "$summary"
	else
		require_whole_file
		awk '/^# To see this summary/ { exit } NR > 1 { print substr($0, 3) }' <"$plan_file"
		awk '$1 == "#key" { print "  db " $2 "  " $4; if (++shown == 10) exit }' <"$plan_file" |
			sed '1s/^/The first keys:\
/'
	fi
	if [ "$saved_at" -gt 0 ]; then
		minutes=$((($(date +%s) - saved_at) / 60))
		printf '\nThe dump is now %dd %dh %dm old.\n' $((minutes / 1440)) $((minutes / 60 % 24)) $((minutes % 60))
	fi
	echo 'This was a dry run: no server was contacted. Set REDIS_CLI and add --apply to carry it out.'
}

# The line may end up in a log, so it leaves out any password.
undo_line() {
	[ -n "$undo_inputs" ] || return 0
	file=$(printf '%s\n' "$plan_file" | sed "s/'/'\\\\''/g; /[^A-Za-z0-9_.\\/-]/s/.*/'&'/")
	client=$(printf '%s\n' "$REDIS_CLI" | sed -E 's/ (-a|--pass) +[^ ]+/ \1 PASSWORD/g; s|(://([^ :@]*:)?)[^ ]*@|\1PASSWORD@|g; s/(_AUTH=)[^ ]*/\1PASSWORD/g')
	printf 'To undo: rdblens export --keys-from %s -f resp %s | %s --pipe%s' "$file" "$undo_inputs" "$client" "$undo_note"
}

apply() {
	is_piped && die 'save the plan to a file and run that, since a pipe may end early' 2
	[ -n "$REDIS_CLI" ] || die 'REDIS_CLI is set but empty; give it a client, such as "redis-cli -h HOST"' 2
	require_whole_file
	PLAN_COMMANDS=$(mktemp) || die 'cannot create a temporary file'
	trap 'rm -f "$PLAN_COMMANDS"' EXIT
	PLAN_LUA=$(server_side) && PLAN_WITNESS_LUA=$(witness_side) || exit 1
	PLAN_UNDO=$(undo_line) PLAN_NOW=$(date +%s)
	program=$(client_side) || exit 1
	export PLAN_COMMANDS PLAN_LUA PLAN_WITNESS_LUA PLAN_UNDO PLAN_NOW PLAN_PID=$$ PLAN_ANY_SERVER="$1"
	# A shell handles signals at once only while it waits for a background job.
	awk "$program" <"$plan_file" &
	trap 'kill $! 2>/dev/null; wait; die "interrupted; run the plan again to finish${PLAN_UNDO:+. $PLAN_UNDO}" 130' HUP INT TERM
	wait $! || exit 1
}

# The server runs this atomically, for a few keys at a time.
server_side() {
	cat <<'END_OF_LUA'
{{.Lua -}}
END_OF_LUA
}

# Before that, it compares a few keys with what the dump held. This changes nothing.
witness_side() {
	cat <<'END_OF_LUA'
{{.WitnessLua -}}
END_OF_LUA
}

# This feeds the keys to redis-cli, and checks each reply.
client_side() {
	cat <<'END_OF_AWK'
{{.Awk -}}
END_OF_AWK
}

case "$*" in
'' | --dry-run) describe ;;
--apply) apply '' ;;
'--apply --any-server' | '--any-server --apply') apply yes ;;
*) die 'usage: REDIS_CLI="redis-cli -h HOST" sh plan.sh [--apply [--any-server]]' 2 ;;
esac
exit
}

# These keys only tell the dump's server from others. Their names are in hexadecimal, so that a search finds none.
#    db name expires_at_ms role type test expected expected
{{.Witnesses}}
# The keys of the plan. Names are quoted as redis-cli reads them. The shell never does.
#    {{.Columns}}
