BEGIN {
	facts = ENVIRON["PLAN_FACTS"] + 0
	trims = ENVIRON["PLAN_ACTION"] == "trim"
	into = ENVIRON["PLAN_INTO"]
	change_lua = one_line(ENVIRON["PLAN_LUA"])
	witness_lua = one_line(ENVIRON["PLAN_WITNESS_LUA"])
}

$1 == "#has" && NF == 9 {
	role = $4 != "-" && $4 / 1000 < ENVIRON["PLAN_NOW"] + 60 ? "e" : substr($5, 1, 1)
	witness[++witnesses] = "1 " $3 " " $2 " " role " " $6 " " $7 " " $8 " " $9
}

$1 == "#key" {
	gradual = NF == 6 + facts
	if ((NF != 4 + facts && !gradual) || $2 !~ /^[0-9]+$/) fail("line " NR " of the plan is damaged")
	if (!probed++) {
		probe()
		if (!ENVIRON["PLAN_ANY_SERVER"]) recognize_server()
	}
	# A batch is so many keys, or for a trim so many elements.
	weight = trims ? $NF : 1
	if (gradual || batch_weight + weight > ENVIRON["PLAN_BATCH"] + 0) end_batch()
	if (gradual) change_in_steps(2, " " $4 " " $NF, "shrink " $2 facts_of_line() " " $(NF - 1))
	else add_key()
}

$0 == "#end of the plan" { complete = 1 }

END {
	if (failed) exit 1
	if (!complete) fail("the file was cut short while it ran")
	end_batch()
	if (done && ENVIRON["PLAN_UNDO"] != "") print ENVIRON["PLAN_UNDO"]
	print counts()
}

function one_line(text,    i, count, line, joined) {
	count = split(text, line, "\n")
	for (i = 1; i <= count; i++) {
		sub(/^[ \t]*(--.*)?/, "", line[i])
		if (line[i] != "") joined = joined line[i] " "
	}
	return "\"" joined "\""
}

# Change nothing unless every database can be reached. The key is not touched,
# but managed services and proxies refuse a script that has none.
function probe(    i, count, databases) {
	count = split(ENVIRON["PLAN_DATABASES"], databases, " ")
	for (i = 1; i <= count; i++) queue(1, " " $4, "probe " databases[i])
	send()
}

# Each reply is an outcome (same, different, present or missing) and the witness's role: one of the plan's
# keys, one whose value is common among those, another key, or one that has expired since the dump.
# A key that this user may not read gives no reply.
function recognize_server(    i, replied, n, same, different, missing, is_rewritten, is_chance) {
	print "CLIENT NO-TOUCH ON" > (ENVIRON["PLAN_COMMANDS"])
	for (i = 1; i <= witnesses; i++) print "EVAL " witness_lua " " witness[i] > (ENVIRON["PLAN_COMMANDS"])
	replied = exchange()
	for (i = 1; i < length(replied); i += 2) n[substr(replied, i, 2)]++
	same = n["sk"] + n["sc"] + n["so"] + n["se"]
	different = n["dk"] + n["dc"] + n["do"]
	missing = n["mo"] + 0 # an earlier run may have removed the plan's own keys
	if (!same && !different) { # there is only weaker evidence: an expired key may have been written anew
		same = n["pk"] + n["pc"] + n["po"] + n["pe"]
		different = n["de"] + 0
	}
	# Two servers of one application may share its settings, or a value such as 1, and nothing else.
	is_rewritten = n["dk"] + n["dc"] >= 5 + 9 * (n["sk"] + n["sc"])
	is_chance = missing + n["do"] >= 8 && !(n["sk"] + n["so"] + n["se"] + n["po"])
	# The right server has moved on since the dump, so a third is enough.
	if (same && 2 * same >= different + missing && !is_rewritten && !is_chance) return
	complain(sprintf("this server does not look like the one that the dump is from, so nothing was changed.\n" \
		"plan: of a sample of the dump's keys, it has %d as they were and %d with other values, and lacks %d that should be there.\n" \
		"plan: check REDIS_CLI, or write the plan from a newer dump. If it is the right server, add --any-server.", same, different, missing))
	failed = 1
	exit 1
}

# One call takes keys of one database and one slot, so that it suits a cluster too.
function add_key() {
	if ($2 != call_db || $3 != call_slot || in_call == ENVIRON["PLAN_KEYS_PER_CALL"] + 0) end_call()
	call_db = $2
	call_slot = $3
	call_keys = call_keys " " $4
	call_facts = call_facts facts_of_line()
	in_call++
	batch_db[++in_batch] = $2
	batch_member[in_batch] = $NF
	batch_weight += weight
	if (trims) {
		batch_key[in_batch] = $4
		batch_facts[in_batch] = facts_of_line()
	}
}

function facts_of_line(    i, text) {
	for (i = 5; i < 5 + facts; i++) text = text " " $i
	return text
}

function end_call() {
	if (in_call) queue(in_call, call_keys, "change " call_db call_facts)
	in_call = 0
	call_keys = call_facts = ""
}

function end_batch(    outcomes, i) {
	if (!in_batch) return
	end_call()
	outcomes = send_paced()
	if (length(outcomes) != in_batch) fail("the server answered for the wrong number of keys")
	if (into != "") add_members(outcomes)
	record(outcomes)
	for (i = 1; trims && i <= in_batch; i++) {
		if (substr(outcomes, i, 1) == "m") change_in_steps(1, " " batch_key[i], "continue " batch_db[i] batch_facts[i])
	}
	in_batch = batch_weight = 0
}

# In a cluster the index lives on another node than its keys, so this is a second step.
function add_members(outcomes,    i, members, count) {
	for (i = 1; i <= in_batch; i++) {
		if (substr(outcomes, i, 1) == "d") {
			members = members " " batch_member[i]
			count++
		}
		if (count && (count == 500 || i == in_batch || batch_db[i + 1] != batch_db[i])) {
			queue(1, " " into, "add " batch_db[i] members)
			members = ""
			count = 0
		}
	}
	send()
}

# The server replies with the state for the next step, and at last with an outcome.
function change_in_steps(count, keys, arguments,    state) {
	state = "start=0"
	while (state ~ /=/) {
		queue(count, keys, arguments " " state)
		state = send_paced()
	}
	record(state)
}

function queue(count, keys, arguments) {
	print "EVAL " change_lua " " count keys " " arguments " end" > (ENVIRON["PLAN_COMMANDS"])
	queued++
}

function send_paced() {
	if (batches++ && ENVIRON["PLAN_PAUSE"] + 0 > 0 && system("exec sleep \"$PLAN_PAUSE\"") != 0)
		fail("could not pause between batches")
	if (batches % 100 == 0) complain("so far " counts())
	return send()
}

# redis-cli exits 0 and carries on after most failures, so nothing counts as
# success but one reply from our own Lua for each command.
function send(    outcomes) {
	if (!queued) return ""
	outcomes = exchange()
	if (replies != queued || refused) {
		gsub(/[^\n -~]/, "?", other)
		if (other ~ /MOVED|ASK /) other = other "\nThis is a cluster: add -c to REDIS_CLI."
		fail("redis-cli did not report success. It said:" (other == "" ? " nothing" : other))
	}
	queued = 0
	return outcomes
}

# Returns the replies of our own Lua, joined. Sets replies to their number, and other to all else that the client said.
function exchange(    client, text, joined) {
	close(ENVIRON["PLAN_COMMANDS"])
	replies = refused = 0
	other = ""
	client = "set -f; exec 2>&1; kill -0 \"$PLAN_PID\" && exec $REDIS_CLI <\"$PLAN_COMMANDS\""
	while ((client | getline text) > 0) {
		if (text ~ /^"?rdblens:[a-z=0-9]*"?\r?$/) {
			gsub(/rdblens:|["\r]/, "", text)
			joined = joined text
			replies++
		} else if (text != "" && text !~ /^(-> Redirected|Warning: Using a password)/) {
			if (text ~ /^(SELECT .*|AUTH) failed/) refused = 1
			if (length(other) < 500 && !index(other, text)) other = other "\n  " text
		}
	}
	close(client)
	return joined
}

function record(outcomes) {
	done += gsub(/d/, "", outcomes)
	skipped += gsub(/s/, "", outcomes)
	gone += gsub(/g/, "", outcomes)
	held += gsub(/h/, "", outcomes)
}

function counts() {
	return sprintf("%s %.0f, skipped %.0f (no longer as selected), already gone %.0f", ENVIRON["PLAN_DONE"], done, skipped, gone) \
		(held ? sprintf(", held back %.0f (a consumer group still needs their older entries)", held) : "")
}

function complain(message) {
	print "plan: " message | "cat >&2"
	close("cat >&2")
}

function fail(message) {
	complain(message "\nplan: stopped. Before this batch: " counts() ". It is safe to run the plan again.")
	if (done && ENVIRON["PLAN_UNDO"] != "") complain(ENVIRON["PLAN_UNDO"])
	failed = 1
	exit 1
}
