package aof

import (
	"fmt"
	"math/rand/v2"
	"strconv"
	"strings"
)

// writeTemplates draw random commands on a few names, so that they meet each other's keys. A server refuses many of them.
// A word such as <list> is drawn from placeholders, and ends in ... to be drawn several times. Of a|b,c one choice
// is taken, with commas between its words.
var writeTemplates = strings.FieldsFunc(`
SET <text> <value>|<long> ||NX|XX|GET|IFEQ,<word>|IFNE,<word> ||EX,<ttl>|KEEPTTL; SETEX|PSETEX <text> <ttl> <value>
SETNX|GETSET|APPEND <text> <value>; MSET|MSETNX <text> <value> <text> <value>; GETDEL <text>; GETEX <text> PERSIST|EX,<ttl>
MSETEX 2 <text> <value> <text> <value> |NX|XX |EX,<ttl>|KEEPTTL; SETRANGE <text> <offset> <value>; DELEX <text> IFNE <word>
INCR|DECR|INCREX <count>; INCRBY|DECRBY <count> <small>; INCRBYFLOAT <text> 0.25; DELIFEQ <count> <small>
SETBIT <bits> <offset> 0|1; BITOP AND|OR|XOR|DIFF|DIFF1|ANDOR|ONE <bits> <bits> <bits> |<bits>; BITOP NOT <bits> <bits>
BITFIELD <bits> OVERFLOW WRAP|SAT|FAIL SET|INCRBY u4|i9|i64|u63|i1 <offset>|#3 <small>|-300|9223372036854775807|-9223372036854775808 |GET,u8,0 |INCRBY,i5,7,9
PFADD <hll> <number>...; PFADD <hll> <number>...; PFMERGE <hll> <hll> |<hll>; PFCOUNT <hll>; PFCOUNT <hll>
HSET|HMSET <hash> <field>...; HSETNX <hash> <word> <value>; HDEL <hash> <word>...; HINCRBY <hash> <word> <small>; HINCRBYFLOAT <hash> <word> 1.5
HEXPIRE <hash> <ttl> |NX|XX|GT|LT FIELDS 2 <word> <word>; HPERSIST|HGETDEL <hash> FIELDS 2 <word> <word>
HGETEX <hash> PERSIST|EX,<ttl> FIELDS 2 <word> <word>; HSETEX <hash> |FNX|FXX |EX,<ttl>|KEEPTTL FIELDS 1 <field>
LPUSH|RPUSH|LPUSHX|RPUSHX <list> <value>...; RPUSH <list> <small>...; LPOP|RPOP <list> |3; LSET <list> <small> <value>
LINSERT <list> BEFORE|AFTER <word> <value>; LREM <list> <small> <word>; LTRIM <list> 0|1|-150 -2|200; RPOPLPUSH <list> <list>
LMOVE <list> <list> LEFT|RIGHT LEFT|RIGHT; LMPOP 2 <list> <list> LEFT|RIGHT COUNT 2
SORT <list>|<zset>|<set> |ALPHA|BY,count:*|BY,none |DESC |LIMIT,1,9 |GET,text:*|GET,hash:*->m1,GET,# STORE <list>
SADD|SADD|SREM <set> <word>...; SADD <set> <small>...; SPOP <set> |4; SMOVE <set> <set> <word>; SUNIONSTORE|SINTERSTORE|SDIFFSTORE <set> <set> <set>
ZADD <zset> |NX|XX|GT|LT,CH <scored>...; ZADD <zset> |GT INCR <scored>; ZINCRBY <zset> <scored>; ZREM <zset> <word>...
ZPOPMIN|ZPOPMAX <zset> |2; ZMPOP 2 <zset> <zset> MIN|MAX; ZREMRANGEBYRANK <zset> <small> <small>; ZREMRANGEBYSCORE <zset> -inf|(1|1 (5|5|-3
ZUNIONSTORE|ZINTERSTORE <zset> 3 <zset> <zset> <zset>|<set> |WEIGHTS,2,0.3,0 |AGGREGATE,MIN|AGGREGATE,MAX|AGGREGATE,COUNT; ZDIFFSTORE <zset> 2 <zset> <zset>|<set>
ZRANGESTORE <zset> <zset> 0,20|1,-3,REV|20,(-5,BYSCORE,REV|-inf,9,BYSCORE,LIMIT,2,30|+inf,-inf,BYSCORE,REV,LIMIT,1,-1
ZADD lex 0 <word> 0 <word>; ZREMRANGEBYLEX lex [m2|(m1 (m3|[m25; ZRANGESTORE <zset> lex -,(w5,BYLEX|+,[m1,BYLEX,REV,LIMIT,1,9
GEOADD <geo> <place>...; GEOSEARCHSTORE <zset> <geo> FROMLONLAT,10,10|FROMLONLAT,-170,70|FROMMEMBER,m1 BYRADIUS,9000,km|BYRADIUS,1500,mi|BYBOX,7000,3000,km |COUNT,3|DESC,COUNT,3|COUNT,3,ANY
GEOSEARCHSTORE <zset> <geo> BYPOLYGON 3 -30 -20 40 -25 5 45; GEORADIUS <geo> 0 -60 3000 km STORE <zset>; GEORADIUSBYMEMBER <geo> m2 4000 km STORE <zset>
GEOSEARCHSTORE distances <geo> FROMLONLAT 10 10 BYRADIUS 5000 km STOREDIST
XADD <stream> |||NOMKSTREAM |||DELREF|ACKED ||MAXLEN,~,120|MAXLEN,150|MINID,~,1-3 <next> f <value> |g,1; XADD <stream> <next> f <value>; XADD <stream> <next> f <small>
XADD <stream> <next> f <word>; XDEL <stream> <id>; XTRIM <stream> MINID,1-5|MAXLEN,100 |DELREF|ACKED; XCFGSET <stream> IDMP-MAXSIZE <offset>
XGROUP CREATE <stream> g0|g1 0|$ |MKSTREAM; XGROUP CREATECONSUMER|DELCONSUMER <stream> g0|g1 c0|c1; XGROUP SETID,<stream>,g0,<id>|DESTROY,<stream>,g1
XREADGROUP GROUP g0|g1 c0|c1|c2 COUNT 4 ||NOACK STREAMS <stream> >; XREADGROUP GROUP g0|g1 c0|c1 COUNT 9 STREAMS <stream> >; XACK <stream> g0|g1 <id> <id>
XCLAIM <stream> g0|g1 c0|c3 0 <id> |FORCE; XAUTOCLAIM <stream> g0|g1 c1 0 0 COUNT 3; XNACK <stream> g0|g1 SILENT|FAIL|FATAL IDS 2 <id> <id> |FORCE|RETRYCOUNT,7
XACKDEL <stream> g0|g1 |DELREF|ACKED IDS 2 <id> <id>; XDELEX <stream> KEEPREF|DELREF|ACKED IDS 1 <id>
ARSET <array> <offset>|0 <value>|1.5|2.0|0.1|-0.0 |<value>; ARMSET <array> <offset> <value> 3 <word>; ARINSERT <array> <word>...; ARRING <array> 4|9|9|50 <word>...
ARSEEK <array> 0|<offset>; ARDEL <array> <offset> 2; ARDELRANGE <array> <offset> <offset>
DEL|UNLINK <key> |<key>; EXPIRE <key> <ttl>|<ttl>|-1 |NX|LT|XX,GT; PERSIST <key>; RENAME|RENAMENX <pair>; COPY <pair> |REPLACE|DB,1; MOVE <key> 0|1|2
SELECT 0|0|0|1|2; <rare>
`, func(r rune) bool { return r == '\n' || r == ';' })

// A writer draws commands from the templates.
type writer struct {
	*rand.Rand
	entries int
}

func (w *writer) pick(choices ...string) string { return choices[w.IntN(len(choices))] }

func (w *writer) command() []string { return w.expand(strings.Fields(w.pick(writeTemplates...))) }

func (w *writer) expand(template []string) (words []string) {
	for _, choices := range template {
		for word := range strings.SplitSeq(w.pick(strings.Split(choices, "|")...), ",") {
			times := 1
			if name, repeats := strings.CutSuffix(word, "..."); repeats {
				word, times = name, []int{1, 1, 2, 5, 5, 140}[w.IntN(6)]
			}
			for ; times > 0 && word != ""; times-- {
				words = append(words, w.placeholder(word)...)
			}
		}
	}
	return words
}

func (w *writer) placeholder(word string) []string {
	one := func(value any) []string { return []string{fmt.Sprint(value)} }
	of := func(template string) []string { return w.expand(strings.Fields(template)) }
	switch word {
	case "<text>", "<count>", "<bits>", "<hll>", "<hash>", "<list>", "<set>", "<zset>", "<geo>", "<stream>", "<array>":
		return one(word[1:len(word)-1] + ":" + strconv.Itoa(w.IntN(1+w.IntN(12))))
	case "<key>":
		return of("<text>|<count>|<hash>|<list>|<set>|<zset>|<text>|<array>")
	case "<pair>":
		kind := w.pick("<text>", "<hash>", "<list>", "<set>", "<zset>", "<stream>", "<array>")
		return of(kind + " " + kind)
	case "<small>":
		return one(w.IntN(19) - 6)
	case "<offset>":
		return one(w.IntN(100))
	case "<number>":
		return one(w.Int64() >> w.IntN(60))
	case "<ttl>":
		return one(1e8 + w.IntN(1e8))
	case "<word>":
		return one(w.pick(fmt.Sprint("m", w.IntN(30)), fmt.Sprint(w.IntN(39)-9), fmt.Sprint("w", w.IntN(900))))
	case "<value>":
		if w.IntN(4) == 0 {
			return one(w.pick(strings.Repeat("v", w.IntN(200)), "\r\n\x00\xff", "007"))
		}
		return of("<word>|<word>|<number>")
	case "<long>":
		return one(strings.Repeat(w.pick("long ", "longer "), 180+w.IntN(50)))
	case "<field>":
		return of("<word> <value>")
	case "<scored>":
		return of(fmt.Sprintf("<small>|<small>|%.3f|%g|%g <word>", w.Float64()*100-50, w.Float64()*1e15, w.Float64()/1e9))
	case "<place>":
		return of(fmt.Sprintf("%f %f <word>", w.Float64()*358-179, w.Float64()*168-84))
	case "<id>":
		return one(fmt.Sprint("1-", w.IntN(40)))
	case "<next>":
		w.entries++
		return one(w.pick("1-*", "1-*", "1-*", fmt.Sprint("1-", w.entries/30)))
	case "<rare>":
		return of("SWAPDB,0,1|SWAPDB,2,1|FUNCTION,DELETE,lib|PFDEBUG,TODENSE,hll:9|ZADD,zset:5,inf,top,-inf,bottom" + strings.Repeat("|PING", 20))
	}
	return one(word)
}
