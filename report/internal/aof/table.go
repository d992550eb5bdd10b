package aof

import (
	"slices"
	"strconv"
	"strings"
)

// A rule says what a command does. A write with no means to carry it out cannot be replayed.
type rule struct {
	name  string
	arity int    // as COMMAND gives it: the number of words, or the negative of the least number
	since format // of the first server that logs it

	// keys appends the names of its keys. They are replayed together, unless it has split.
	keys   func(dst, words []string) []string
	target target
	// otherDB returns the database of the second key, or "".
	otherDB func(words []string) string

	// apply carries it out on its keys.
	apply func(*call)
	// split turns it into one command for each key, so that it does not join them.
	split func(words []string, each func(*rule, []string))
	// follow carries it out on a cursor, and reports whether its words are valid.
	follow func(*cursor, []string) bool
	// note carries it out on what the survey keeps, and reports whether it could.
	note func(*survey, *cursor) bool

	isNoWrite bool
	mayJoin   bool
	index     int // in rules
}

// A target says which of a command's keys it changes.
type target uint8

const (
	everyKey target = iota
	firstKey
	secondKey
)

func (t target) includes(i int) bool { return t == everyKey || i == int(t-firstKey) }

// rules has every command that a server flags as a write, and those that it logs besides.
// Servers rewrite many before they log them, so that a replay does not depend on time or chance.
var rules []rule

var rulesByName = map[string]*rule{}

func init() { // since some rules refer to others
	rules = slices.Concat(logRules(), keyRules(), stringRules(), collectionRules(), streamRules(), unsupportedRules())
	for i := range rules {
		r := &rules[i]
		r.mayJoin = r.keys != nil && r.split == nil
		if r.keys == nil && r.apply != nil {
			r.keys = leading(1)
		}
		if r.index = i; r.name == setLongCommand {
			setLongRule = r // no log can name it
		} else {
			rulesByName[r.name], rulesByName[strings.ToLower(r.name)] = r, r
		}
	}
}

func logRules() []rule {
	return []rule{
		{name: "SELECT", arity: 2, follow: (*cursor).selectDB, isNoWrite: true},
		{name: "MULTI", arity: 1, follow: (*cursor).multi, isNoWrite: true},
		{name: "EXEC", arity: 1, follow: (*cursor).exec, isNoWrite: true},
		{name: "PING", arity: -1, isNoWrite: true},
		{name: "PUBLISH", arity: 3, isNoWrite: true},
		{name: "SPUBLISH", arity: 3, isNoWrite: true},
		{name: "SCRIPT", arity: -2, isNoWrite: true},

		{name: "SWAPDB", arity: 3, follow: (*cursor).swapDB},
		{name: "FLUSHDB", arity: -1, follow: (*cursor).flushDB, note: (*survey).noteFlush},
		{name: "FLUSHALL", arity: -1, follow: (*cursor).flushAll, note: (*survey).noteFlush},
		{name: "CLUSTER", arity: -3, since: valkey9, note: (*survey).noteClusterCommand},
		{name: "TRIMSLOTS", arity: -5, since: redis74, note: (*survey).noteTrimmedSlots},
		{name: "FUNCTION", arity: -2, since: redis70, note: (*survey).noteFunction},
	}
}

func keyRules() []rule {
	return []rule{
		{name: "DEL", arity: -2, keys: every(1), split: splitDel, apply: del},
		{name: "UNLINK", arity: -2, keys: every(1), split: splitDel},
		{name: "RENAME", arity: 3, keys: leading(2), apply: rename},
		{name: "RENAMENX", arity: 3, keys: leading(2), apply: renameNX},
		{name: "MOVE", arity: 3, keys: movedKey, otherDB: func(words []string) string { return words[2] }, apply: move},
		{name: "COPY", arity: -3, keys: leading(2), target: secondKey, otherDB: copyDB, apply: copyKey},
		{name: "RESTORE", arity: -4, note: (*survey).noteRestore, apply: restore},
		{name: "RESTORE-ASKING", arity: -4, note: (*survey).noteRestore, apply: restore},
		{name: "EXPIRE", arity: -3, apply: expire(inSeconds)},
		{name: "PEXPIRE", arity: -3, apply: expire(inMillis)},
		{name: "EXPIREAT", arity: -3, apply: expire(atSeconds)},
		{name: "PEXPIREAT", arity: -3, apply: expire(atMillis)},
		{name: "PERSIST", arity: 2, apply: persist},
		{name: "SORT", arity: -2, keys: sortKeys, target: secondKey, note: (*survey).noteSortPatterns, apply: sortStore},
	}
}

func stringRules() []rule {
	return []rule{
		{name: "SET", arity: -3, apply: setString},
		{name: setLongCommand, arity: -3, apply: setLong},
		{name: "GETSET", arity: 3, apply: setString},
		{name: "GETDEL", arity: 2, apply: del},
		{name: "SETNX", arity: 3, apply: setNX},
		{name: "SETEX", arity: 4, apply: setEX(inSeconds)},
		{name: "PSETEX", arity: 4, apply: setEX(inMillis)},
		{name: "MSET", arity: -3, keys: every(2), split: splitMSet},
		{name: "MSETNX", arity: -3, keys: every(2), split: splitMSet},
		{name: "MSETEX", arity: -4, since: redis8OrValkey9, keys: msetEXKeys, split: splitMSetEX},
		{name: "APPEND", arity: 3, apply: appendString},
		{name: "SETRANGE", arity: 4, apply: setRange},
		{name: "INCR", arity: 2, apply: increment(+1)},
		{name: "INCRBY", arity: 3, apply: increment(+1)},
		{name: "DECR", arity: 2, apply: increment(-1)},
		{name: "DECRBY", arity: 3, apply: increment(-1)},

		{name: "SETBIT", arity: 4, apply: setBit},
		{name: "BITFIELD", arity: -2, apply: bitField},
		{name: "BITOP", arity: -4, keys: func(dst, words []string) []string { return append(dst, words[2:]...) }, target: firstKey, apply: bitOp},

		{name: "PFADD", arity: -2, apply: pfAdd},
		{name: "PFCOUNT", arity: -2, apply: pfCount},
		{name: "PFMERGE", arity: -2, keys: every(1), target: firstKey, apply: pfMerge},
		{name: "PFDEBUG", arity: -3, keys: func(dst, words []string) []string { return append(dst, words[2]) }, apply: pfDebug},
	}
}

func collectionRules() []rule {
	return []rule{
		{name: "LPUSH", arity: -3, apply: push(left, true)},
		{name: "RPUSH", arity: -3, apply: push(right, true)},
		{name: "LPUSHX", arity: -3, apply: push(left, false)},
		{name: "RPUSHX", arity: -3, apply: push(right, false)},
		{name: "LPOP", arity: -2, apply: pop(left)},
		{name: "RPOP", arity: -2, apply: pop(right)},
		{name: "LSET", arity: 4, apply: lSet},
		{name: "LINSERT", arity: 5, apply: lInsert},
		{name: "LREM", arity: 4, apply: lRem},
		{name: "LTRIM", arity: 4, apply: lTrim},
		{name: "LMOVE", arity: 5, keys: leading(2), apply: lMove},
		{name: "RPOPLPUSH", arity: 3, keys: leading(2), apply: lMove},

		{name: "SADD", arity: -3, apply: sAdd},
		{name: "SREM", arity: -3, apply: sRem},
		{name: "SMOVE", arity: 4, keys: leading(2), apply: sMove},
		{name: "SUNIONSTORE", arity: -3, keys: every(1), target: firstKey, apply: storeSets(union)},
		{name: "SINTERSTORE", arity: -3, keys: every(1), target: firstKey, apply: storeSets(intersection)},
		{name: "SDIFFSTORE", arity: -3, keys: every(1), target: firstKey, apply: storeSets(difference)},

		{name: "HSET", arity: -4, apply: hSet},
		{name: "HMSET", arity: -4, apply: hSet},
		{name: "HSETNX", arity: 4, apply: hSetNX},
		{name: "HSETEX", arity: -6, since: redis8OrValkey9, apply: hSetEX},
		{name: "HINCRBY", arity: 4, apply: hIncrBy},
		{name: "HDEL", arity: -3, apply: hDel},
		{name: "HGETDEL", arity: -5, since: redis8OrValkey9, apply: hGetDel},
		{name: "HEXPIRE", arity: -6, since: redis74OrValkey9, apply: hExpire(inSeconds)},
		{name: "HPEXPIRE", arity: -6, since: redis74OrValkey9, apply: hExpire(inMillis)},
		{name: "HEXPIREAT", arity: -6, since: redis74OrValkey9, apply: hExpire(atSeconds)},
		{name: "HPEXPIREAT", arity: -6, since: redis74OrValkey9, apply: hExpire(atMillis)},
		{name: "HPERSIST", arity: -5, since: redis74OrValkey9, apply: hPersist},

		{name: "ZADD", arity: -4, apply: zAdd},
		{name: "ZINCRBY", arity: 4, apply: zIncrBy},
		{name: "ZREM", arity: -3, apply: zRem},
		{name: "ZPOPMIN", arity: -2, apply: zPop(left)},
		{name: "ZPOPMAX", arity: -2, apply: zPop(right)},
		{name: "ZREMRANGEBYRANK", arity: 4, apply: zRemRange(byRank)},
		{name: "ZREMRANGEBYSCORE", arity: 4, apply: zRemRange(byScore)},
		{name: "ZREMRANGEBYLEX", arity: 4, apply: zRemRange(byName)},
		{name: "ZRANGESTORE", arity: -5, keys: leading(2), target: firstKey, apply: zRangeStore},
		{name: "ZUNIONSTORE", arity: -4, keys: targetAndCounted, target: firstKey, apply: storeZSets(union)},
		{name: "ZINTERSTORE", arity: -4, keys: targetAndCounted, target: firstKey, apply: storeZSets(intersection)},
		{name: "ZDIFFSTORE", arity: -4, keys: targetAndCounted, target: firstKey, apply: storeZSets(difference)},

		{name: "GEOSEARCHSTORE", arity: -8, keys: leading(2), target: firstKey, apply: geoSearchStore},
		{name: "GEORADIUS", arity: -6, keys: geoRadiusKeys(6), target: secondKey, apply: geoRadius((*geoSearch).fromPoint)},
		{name: "GEORADIUSBYMEMBER", arity: -5, keys: geoRadiusKeys(5), target: secondKey, apply: geoRadius((*geoSearch).fromMember)},

		{name: "ARSET", arity: -4, since: redis88, apply: arSet},
		{name: "ARMSET", arity: -4, since: redis88, apply: arMSet},
		{name: "ARINSERT", arity: -3, since: redis88, apply: arInsert},
		{name: "ARRING", arity: -4, since: redis88, apply: arRing},
		{name: "ARSEEK", arity: 3, since: redis88, apply: arSeek},
		{name: "ARDEL", arity: -3, since: redis88, apply: arDel},
		{name: "ARDELRANGE", arity: -4, since: redis88, apply: arDelRange},
	}
}

func streamRules() []rule {
	return []rule{
		{name: "XADD", arity: -5, apply: xAdd},
		{name: "XTRIM", arity: -4, apply: xTrim},
		{name: "XDEL", arity: -3, apply: xDel},
		{name: "XDELEX", arity: -5, since: redis74, apply: xDelEX},
		{name: "XSETID", arity: -3, note: (*survey).noteStreamCounts, apply: xSetID},
		{name: "XCFGSET", arity: -2, since: redis86, apply: xCfgSet},
		{name: "XIDMPRECORD", arity: 5, since: redis86, apply: xIdmpRecord},
		{name: "XGROUP", arity: -4, keys: func(dst, words []string) []string { return append(dst, words[2]) }, note: (*survey).noteStreamCounts, apply: xGroup},
		{name: "XCLAIM", arity: -6, apply: xClaim},
		{name: "XACK", arity: -4, apply: xAck},
		{name: "XACKDEL", arity: -6, since: redis74, apply: xAckDel},
		{name: "XNACK", arity: -7, since: redis88, apply: xNack},
	}
}

// unsupportedRules are there to say which keys a command leaves unknown.
func unsupportedRules() []rule {
	table := []rule{
		{name: "EVAL", arity: -3, keys: counted},
		{name: "EVALSHA", arity: -3, keys: counted},
		{name: "FCALL", arity: -3, keys: counted},
		{name: searchCommand, arity: -1}, // these name an index, and no key
		{name: "JSON.MSET", arity: -4, keys: every(3)},
		{name: "TS.MADD", arity: -4, keys: every(3)},
		{name: "TS.CREATERULE", arity: -3, keys: leading(2)},
		{name: "TS.DELETERULE", arity: -3, keys: leading(2)},
	}
	// Any other, such as a module's, is taken to have its key first.
	return append(table, rule{name: unknownCommand, arity: -1, keys: leading(1)})
}

const unknownCommand, searchCommand = "?", "FT."

func ruleOf(words []string) *rule {
	if r := rulesByName[words[0]]; r != nil {
		return r
	}
	name := strings.ToUpper(words[0])
	if r := rulesByName[name]; r != nil {
		return r
	} else if strings.HasPrefix(name, searchCommand) {
		return rulesByName[searchCommand]
	}
	return rulesByName[unknownCommand]
}

func (r *rule) fits(words []string) bool {
	return len(words) == r.arity || r.arity < 0 && len(words) >= -r.arity
}

func (r *rule) isSupported() bool {
	return r.apply != nil || r.split != nil || r.follow != nil || r.note != nil
}

// keys returns the write's keys, which are borrowed until the next call.
func (w *write) keys() []key {
	if w.rule.keys == nil {
		return nil
	}
	w.names, w.named = w.rule.keys(w.names[:0], w.words), w.named[:0]
	for _, name := range w.names {
		w.named = append(w.named, key{w.space, name})
	}
	if len(w.named) > 1 {
		w.named[1].space = w.otherSpace
	}
	return w.named
}

func leading(n int) func(dst, words []string) []string {
	return func(dst, words []string) []string { return append(dst, words[1:min(1+n, len(words))]...) }
}

func every(step int) func(dst, words []string) []string {
	return func(dst, words []string) []string {
		for i := 1; i < len(words); i += step {
			dst = append(dst, words[i])
		}
		return dst
	}
}

// counted finds keys that follow their number, which is the second argument.
func counted(dst, words []string) []string {
	n, _ := strconv.ParseUint(words[2], 10, 31) // apply fails on what is no number
	return append(dst, words[3:min(3+int(n), len(words))]...)
}

func targetAndCounted(dst, words []string) []string { return counted(append(dst, words[1]), words) }
