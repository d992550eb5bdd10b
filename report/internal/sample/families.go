package sample

import (
	"fmt"
	"time"
)

// The shop's databases.
const (
	mainDB = iota
	cacheDB
	databases
)

const day = 24 * time.Hour

// How long ago keys were last used.
var (
	hot       = span{0, time.Minute}
	recent    = span{0, 6 * time.Hour}
	seldom    = span{time.Minute, 45 * day}
	abandoned = span{100 * day, 170 * day}
)

// singles are the keys that there is one of. The first six are big.
var singles = []family{
	{db: cacheDB, idle: hot, name: named("cache:catalog:all"), value: (*shop).catalog},
	{idle: hot, name: named("inventory:stock"), value: (*shop).stock},
	{idle: hot, name: named("rank:sales:alltime"), value: (*shop).salesRank},
	{idle: abandoned, name: named("queue:email:failed"), value: (*shop).failedJobs},
	{idle: recent, name: named("promo:spring:claimed"), value: (*shop).claims},
	{idle: hot, name: named("events:orders"), value: (*shop).orderEvents},
	{idle: hot, name: named("config:flags"), value: (*shop).flags},
	{idle: hot, name: named("counter:orders"), value: (*shop).counter},
	{idle: hot, name: named("queue:invoices"), value: (*shop).waitingJobs},
	{idle: hot, name: named("events:payments"), value: (*shop).paymentEvents},
}

// families are the rest of the keys.
var families = []family{
	// A nightly job gives all prices the same time to expire.
	{db: cacheDB, weight: 50, least: 520, ttl: span{5 * time.Hour, 5 * time.Hour}, idle: recent, name: numbered("price:%d", firstProduct), value: (*shop).cachedPrice},

	{weight: 190, ttl: span{30 * time.Minute, 2 * day}, idle: recent, name: (*shop).sessionName, value: (*shop).session},
	{weight: 150, idle: seldom, name: numbered("user:%d:profile", firstUser), value: (*shop).profile},
	{weight: 70, idle: seldom, name: numbered("user:%d:cart", firstUser), value: (*shop).cart},
	{weight: 45, ttl: span{7 * day, 90 * day}, idle: seldom, name: numbered("user:%d:viewed", firstUser), value: (*shop).viewed},
	{weight: 35, idle: seldom, name: numbered("user:%d:wishlist", firstUser), value: (*shop).wishlist},
	{weight: 30, ttl: span{day, 14 * day}, idle: recent, name: numbered("user:%d:inbox", firstUser), value: (*shop).inbox},
	{weight: 100, ttl: span{day, 30 * day}, idle: span{0, 20 * day}, name: numbered("order:%d:detail", firstOrder), value: (*shop).order},
	{weight: 50, idle: recent, name: numbered("product:%d:info", firstProduct), value: (*shop).product},
	{weight: 25, idle: recent, name: numbered("product:%d:tags", firstProduct), value: (*shop).tags},
	{weight: 50, idle: recent, name: numbered("product:%d:views", firstProduct), value: (*shop).counter},
	{weight: 6, idle: seldom, name: numbered("product:%d:reviews", firstProduct), value: (*shop).reviews},
	{weight: 70, ttl: span{30 * time.Minute, time.Hour}, idle: hot, name: (*shop).rateName, value: (*shop).counter},
	{weight: 6, ttl: span{30 * time.Minute, 40 * time.Minute}, idle: hot, name: numbered("lock:order:%d", firstOrder), value: (*shop).lock},
	{weight: 20, ttl: span{time.Hour, day}, idle: recent, name: random("reset_%s", 24), value: (*shop).lock},
	{db: cacheDB, weight: 30, ttl: span{30 * time.Minute, 6 * time.Hour}, idle: hot, name: random("cache:search:%s", 32), value: (*shop).results},

	// One path through the login code forgets the TTL, and the page cache never had one.
	{weight: 30, idle: span{2 * day, 160 * day}, name: (*shop).sessionName, value: (*shop).session},
	{db: cacheDB, weight: 50, idle: seldom, name: random("cache:page:%s", 32), value: (*shop).page},
	// A retired service left its data behind.
	{weight: 35, idle: abandoned, name: numbered("reco:v1:%d", firstUser), value: (*shop).recommendations},
	// Names against the convention: capitals and spaces, Chinese, and a serialized Java string.
	{weight: 2, idle: abandoned, name: numbered("TempExport %d", firstOrder), value: (*shop).order},
	{weight: 4, ttl: span{day, 60 * day}, idle: seldom, name: numbered("优惠券:%d:余量", 500), value: (*shop).counter},
	{weight: 2, idle: seldom, name: numbered("\xac\xed\x00\x05t\x00\x10points:%09d", firstUser), value: (*shop).counter},
}

func named(name string) func(*shop, int) string {
	return func(*shop, int) string { return name }
}

func numbered(format string, first int) func(*shop, int) string {
	return func(_ *shop, n int) string { return fmt.Sprintf(format, first+n) }
}

// random names have enough hexadecimal digits never to meet.
func random(format string, digits int) func(*shop, int) string {
	return func(s *shop, _ int) string { return fmt.Sprintf(format, s.hex(digits)) }
}

func (s *shop) sessionName(int) string { return "session:" + s.uuid() }

func (*shop) rateName(n int) string {
	const addresses = 1 << 24           // more than the family's share of maxKeys
	ip := uint32(n) * 40503 % addresses // an odd factor scatters them and repeats none
	return fmt.Sprintf("rate:login:10.%d.%d.%d", byte(ip>>16), byte(ip>>8), byte(ip))
}
