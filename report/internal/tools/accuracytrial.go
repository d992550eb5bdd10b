package main

import (
	"errors"
	"fmt"

	"github.com/rdblens/rdblens/report/internal/testserver"
)

// A trial is some data, and the circumstances in which it is saved and loaded.
type trial struct {
	name string
	// data returns nil for a server that cannot hold it.
	data    func(knows func(command string) bool) testserver.Workload
	writer  string   // the server that writes the dump, if not the one that loads it
	saving  []string // the writer's settings, as lines of redis.conf
	loading []string // the loader's
	cluster bool
	live    bool // the total is that of the server that wrote the data, and the model's includes the live slack
	targets targets

	needsModule bool
	modules     []string // the arguments that load them
}

var errNotApplicable = errors.New("the trial does not apply to the server")

var (
	// noPacking makes a server store collections element by element.
	noPacking = []string{"hash-max-ziplist-entries 0", "zset-max-ziplist-entries 0", "set-max-intset-entries 0"}
	tuned     = []string{
		"hash-max-ziplist-entries 100", "hash-max-ziplist-value 128", "zset-max-ziplist-entries 200", "zset-max-ziplist-value 32",
		"set-max-intset-entries 200", "list-max-ziplist-size -1", "list-compress-depth 1",
		"maxmemory 4gb", "maxmemory-policy allkeys-lru",
	}
)

func trials(seed uint64) []trial {
	const users = 4000
	shop := func(knows func(string) bool) testserver.Workload {
		return testserver.Truth(seed, users, knows("HEXPIRE"))
	}
	collections := given("SADD", testserver.Collections(seed, 1000))
	// Where many keys are tables, the seed that a server draws leaves fewer of them exact.
	strict, tables := targets{exact: 0.99, bigKey: 0.05, total: 0.005}, targets{exact: 0.8, bigKey: 0.05, total: 0.005}
	ttls, vectors := targets{exact: 0.45, bigKey: 0.05, total: 0.02}, targets{exact: 0.99, bigKey: 0.05, total: 0.05}
	return append([]trial{
		{name: "shop", data: shop, targets: strict},
		{name: "cluster", data: shop, cluster: true, targets: strict},
		{name: "upgrade", data: shop, writer: testserver.Redis62, targets: strict},
		{name: "repacked", data: collections, saving: noPacking, targets: tables},
		{name: "tuned", data: collections, loading: tuned, targets: tables},
		{name: "streams", data: given("XADD", testserver.Streams(seed, 300)), targets: strict},
		{name: "field-ttls", data: given("HEXPIRE", testserver.FieldTTLs(seed, 640, 1, 12)), targets: ttls},
		{name: "large-field-ttls", data: given("HEXPIRE", testserver.FieldTTLs(seed, 32, 15, 15)), targets: targets{bigKey: 0.05, total: 0.02}},
		{name: "vectors-f32", data: given("VADD", testserver.VectorSets(seed, 28, 600, "NOQUANT")), targets: vectors},
		{name: "vectors-int8", data: given("VADD", testserver.VectorSets(seed, 28, 600, "Q8")), targets: vectors},
		{name: "vectors-bin", data: given("VADD", testserver.VectorSets(seed, 28, 600, "BIN")), targets: vectors},
		{name: "live-streams", data: given("XADD", testserver.SmallStreams(seed, 3000)), live: true, targets: targets{exact: 0.99, total: 0.1}},
		{name: "live-tables", data: given("HSET", testserver.Outgrown(seed, 1000)), live: true, targets: targets{exact: 0.99, total: 0.1}},
		{name: "arrays", data: given("ARSET", testserver.Arrays(seed, 400)), targets: strict},
	}, moduleTrials(seed, 10)...)
}

// moduleTrials have more keys the larger scale is.
func moduleTrials(seed uint64, scale int) []trial {
	t, series := targets{exact: 0.99, bigKey: 0.05, total: 0.02}, targets{exact: 0.5, bigKey: 0.05, total: 0.05}
	return []trial{
		{name: "sketches", data: given("BF.ADD", testserver.Sketches(seed, 8*scale)), needsModule: true, targets: t},
		{name: "time-series", data: given("TS.ADD", testserver.TimeSeries(seed, 60*scale, 400, 0)), needsModule: true, targets: series},
		{name: "json", data: given("JSON.SET", testserver.Documents(seed, 100*scale)), needsModule: true, targets: t},
	}
}

// given returns data for the servers that know a command.
func given(command string, data testserver.Workload) func(func(string) bool) testserver.Workload {
	return func(knows func(string) bool) testserver.Workload {
		if !knows(command) {
			return nil
		}
		return data
	}
}

func trialNames() []string {
	var names []string
	for _, t := range trials(0) {
		names = append(names, t.name)
	}
	return names
}

// run scores the model of a server. It overwrites the file at dump.
func (t *trial) run(server, dump string) (*score, error) {
	actual, err := t.observe(server, dump)
	if err != nil {
		return nil, err
	}
	predicted, err := predict(dump, server, t.loaderSettings())
	if err != nil {
		return nil, err
	}
	if t.live {
		predicted.total += predicted.liveSlack
	}
	if len(predicted.keys) != len(actual.keys) {
		return nil, fmt.Errorf("the dump has %d keys, and the server %d", len(predicted.keys), len(actual.keys))
	}
	return compare(predicted, actual), nil
}

// loaderSettings returns the lines of the loading server's redis.conf.
func (t *trial) loaderSettings() []string {
	if t.cluster {
		return append([]string{"cluster-enabled yes"}, t.loading...)
	}
	return t.loading
}
