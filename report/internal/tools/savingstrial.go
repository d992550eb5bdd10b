package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/rdblens/rdblens/report"
	"github.com/rdblens/rdblens/report/analyze"
	"github.com/rdblens/rdblens/report/internal/insight"
	"github.com/rdblens/rdblens/report/internal/testserver"
)

// wanted is the advice that the data calls for. An upgrade may come beside it.
var wanted = []string{
	"binary-values card:*", "binary-values embedding:*", "bucket-small-keys seen:*",
	"compress-values catalog:*", "compress-values embedding:*", "compress-values report:*", "compress-values theme:*",
	"duplicate-values flags:*", "duplicate-values theme:*", "duplicate-values thumb:*",
	"encoding-limits fans:*", "encoding-limits profile:*", "encoding-limits rank:*", "encoding-limits stats:*",
	"idle-keys legacy:*", "shorten-ttl token:*", "stuck-group orders", "stuck-group orders",
	"trim audit", "trim bull:email:*", "trim clicks", "trim logins",
}

// Only under this policy does a server save idle times.
var lru = []string{"--maxmemory-policy", "allkeys-lru"}

// A savingsTrial is one dump of one server.
type savingsTrial struct {
	server        string
	dump, changed string
	before        int64 // the memory of a server that has loaded the dump
}

func runSavingsTrial(server string, seed uint64) (outcomes []outcome, err error) {
	scratch, err := os.MkdirTemp("", "savings")
	if err != nil {
		return nil, err
	}
	defer func() { err = errors.Join(err, os.RemoveAll(scratch)) }()
	t := &savingsTrial{server: server, dump: filepath.Join(scratch, "dump.rdb"), changed: filepath.Join(scratch, "changed.rdb")}
	if err := t.write(seed); err != nil {
		return nil, err
	}
	r, err := adviseOn(t.dump)
	if err != nil {
		return nil, err
	}
	t.before, err = loadedMemory(server, t.dump)
	if err != nil {
		return nil, err
	}
	var given []string
	for _, item := range r.Advice {
		after, err := t.memoryAfter(item)
		if err != nil {
			return nil, fmt.Errorf("%s %s: %w", item.Kind, item.Pattern, err)
		}
		outcomes = append(outcomes, outcome{item, t.before - after})
		if item.Kind != report.AdviceUpgrade {
			given = append(given, string(item.Kind)+" "+string(item.Pattern))
		}
	}
	slices.Sort(given)
	if !slices.Equal(given, wanted) {
		return nil, fmt.Errorf("the advice is %q, and should be %q", given, wanted)
	}
	all, err := t.together(r)
	return append(outcomes, all), err
}

// together carries out all the savings but an upgrade, and of those for the same bytes only the first.
func (t *savingsTrial) together(r *report.Report) (outcome, error) {
	r.Advice = slices.DeleteFunc(r.Advice, func(item report.Advice) bool { return item.LosesData || item.Kind == report.AdviceUpgrade })
	insight.RankAdvice(r)
	total := report.Advice{Kind: "together", SavesBytes: insight.Frees(r.Advice), Estimated: true}
	after, err := t.memoryAfter(slices.DeleteFunc(r.Advice, func(item report.Advice) bool { return 10*item.AddsBytes < item.SavesBytes })...)
	return outcome{total, t.before - after}, err
}

func (t *savingsTrial) write(seed uint64) error {
	return withServer(t.server, testserver.Options{Config: lru}, func(s *testserver.Server) error {
		return errors.Join(s.Run(testserver.Waste(seed, time.Now())), s.Run(testserver.Healthy(seed, 20_000)), writeIdleKeys(s, seed), s.Save(t.dump))
	})
}

// writeIdleKeys writes a family of which three keys in four have been idle for 90 days.
func writeIdleKeys(s *testserver.Server, seed uint64) error {
	n := 0
	for set := range testserver.Healthy(seed+1, 6000) {
		replies, err := s.Pipeline([]string{"SET", "scratch", set[2]}, []string{"DUMP", "scratch"}, []string{"DEL", "scratch"})
		if err != nil {
			return err
		}
		idle := 90 * 24 * time.Hour * time.Duration(min(n%4, 1))
		if _, err := s.Do("RESTORE", fmt.Sprint("legacy:", n), "0", replies[1].Text, "IDLETIME", fmt.Sprint(int64(idle.Seconds()))); err != nil {
			return err
		}
		n++
	}
	return nil
}

func adviseOn(dump string) (*report.Report, error) {
	file, err := os.Open(dump)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	options := analyze.DefaultOptions()
	options.Advise = true
	analysis, err := analyze.New(options)
	if err != nil {
		return nil, err
	}
	scan, err := analyze.Open(analyze.Dump{Name: dump, Src: file}, &options)
	if err != nil {
		return nil, err
	}
	err = analysis.Read(context.Background(), scan)
	r := analysis.Report()
	analyze.Derive(r)
	return r, err
}

// memoryAfter returns the memory of a server once some items have been carried out. An upgrade must come alone.
func (t *savingsTrial) memoryAfter(items ...report.Advice) (int64, error) {
	if items[0].Kind == report.AdviceUpgrade {
		return t.memoryInRelease(items[0].Facts.Server)
	}
	var settings []string
	err := withServer(t.server, testserver.Options{Config: lru, Load: t.dump}, func(s *testserver.Server) (err error) {
		for _, item := range items {
			for name, value := range item.Settings {
				settings = append(settings, "--"+name, value)
			}
			if item.Kind != report.AdviceEncodingLimits {
				err = errors.Join(err, carryOut(s, &item))
			}
		}
		return errors.Join(err, s.Save(t.changed))
	})
	if err != nil {
		return 0, err
	}
	return loadedMemory(t.server, t.changed, settings...)
}

// memoryInRelease returns the memory of the data in another release, plus what the trial's own server takes when empty.
func (t *savingsTrial) memoryInRelease(release string) (int64, error) {
	names := testserver.Names()
	i := slices.IndexFunc(names, func(name string) bool { return strings.HasPrefix(name, release) })
	if i < 0 {
		return 0, errors.New("there is no such server to test with")
	}
	loaded, loadedErr := loadedMemory(names[i], t.dump)
	empty, emptyErr := loadedMemory(names[i], "")
	ownEmpty, ownErr := loadedMemory(t.server, "")
	return loaded - empty + ownEmpty, errors.Join(loadedErr, emptyErr, ownErr)
}

// loadedMemory returns the used_memory of a server that has just loaded a dump.
func loadedMemory(server, dump string, settings ...string) (used int64, err error) {
	// Its timer would go on with a rehash that the load has left, and so make the figure a matter of timing.
	config := slices.Concat(lru, settings, []string{"--activerehashing", "no"})
	err = withServer(server, testserver.Options{Config: config, Load: dump}, func(s *testserver.Server) (err error) {
		used, err = s.SettledMemory()
		return err
	})
	return used, err
}

func withServer(name string, o testserver.Options, use func(*testserver.Server) error) error {
	s, err := testserver.Start(name, o)
	if err != nil {
		return err
	}
	return errors.Join(use(s), s.Close())
}
