package main

import (
	"bytes"
	"errors"
	"io"
	"maps"
	"os"
	"slices"
	"strings"

	"github.com/rdblens/rdblens/parser"
	"github.com/rdblens/rdblens/report/internal/keyname"
	"github.com/rdblens/rdblens/report/internal/testserver"
	"github.com/rdblens/rdblens/report/memory"
)

// predict returns what the model of a server with the given settings says of a dump.
func predict(dump, server string, settings []string) (*figures, error) {
	config, err := memory.ReadConfig(strings.NewReader(strings.Join(settings, "\n")))
	if err != nil {
		return nil, err
	}
	data, err := os.ReadFile(dump)
	if err != nil {
		return nil, err
	}
	header, err := parser.NewReader(bytes.NewReader(data), nil)
	if err != nil {
		return nil, err
	}
	model, err := memory.Pick(header.Info(), server, config)
	if err != nil {
		return nil, err
	}
	if slices.Contains(testserver.DebianNames(), server) {
		model = model.WithAllocator(memory.Debian)
	}
	meter := model.NewMeter()
	reader, err := parser.NewReader(bytes.NewReader(data), meter)
	if err != nil {
		return nil, err
	}

	f := &figures{keys: map[keyID]keyFigures{}}
	databases, slots := keyCounts{}, keyCounts{}
	for {
		e, err := reader.Next()
		if errors.Is(err, io.EOF) {
			f.total += model.KeyspaceBytes(databases.counts(), slots.counts())
			return f, nil
		} else if err != nil {
			return nil, err
		}
		cost := meter.Measure(e)
		f.keys[keyID{e.DB, string(e.Key)}] = keyFigures{typ: e.TypeName(), encoding: cost.Encoding.String(), usage: cost.Usage}
		f.total += cost.Bytes
		f.liveSlack += meter.LiveSlack(e)
		databases.add(e.DB, e)
		slots.add(int(keyname.Slot(e.Key)), e)
	}
}

// keyCounts counts keys by database or by slot.
type keyCounts map[int]memory.Count

func (t keyCounts) add(place int, e *parser.Entry) {
	count := t[place]
	count.Keys++
	if e.Expires {
		count.Expiring++
	}
	t[place] = count
}

func (t keyCounts) counts() []memory.Count { return slices.Collect(maps.Values(t)) }
