package dataset

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/rdblens/rdblens/parser/input"
	"github.com/rdblens/rdblens/report/internal/console"
)

// A History is the inputs of one run, taken as states of one data set at different times.
type History struct {
	all      *Set
	operands []group
}

// A group is the inputs in one file, folder or archive.
type group struct {
	path   string
	shards []*shard
}

// FindHistory lists the inputs. It reads none of them yet.
func FindHistory(env *console.Env, operands []string, r Request) (*History, error) {
	if err := r.prepare(env, operands); err != nil {
		return nil, err
	}
	h := &History{all: &Set{Request: r, env: env}}
	for _, operand := range operands {
		sources, skipped, err := r.search().FindHistory(operand)
		if err == nil { // a folder of reports has many pages and messages beside them
			skipped = slices.DeleteFunc(skipped, func(skip input.Skip) bool { return skip.Reason == input.NotADump && !skip.LikeShard })
		}
		h.all.noteSkipped(skipped)
		if err != nil {
			return nil, adviseOnInput(err)
		}
		earlier := len(h.all.shards)
		h.all.add(sources)
		if len(h.all.shards) > input.MaxSources {
			return nil, adviseOnInput(&input.Error{Path: operand, Err: input.ErrTooMany})
		}
		h.operands = append(h.operands, group{operand, h.all.shards[earlier:]})
	}
	return h, nil
}

// Paths lists every file that the run reads, so that no output overwrites one.
func (h *History) Paths() []string { return h.all.Paths() }

// points groups the inputs, once their save times are known. A lone folder
// holds points, but one of several may be a point itself, as from backups/*/.
func (h *History) points() (points []group) {
	groups := h.operands
	if len(groups) == 1 {
		groups = groups[0].entries()
	}
	for _, g := range groups {
		points = append(points, h.pointsIn(g)...)
	}
	return points
}

func (h *History) pointsIn(g group) (points []group) {
	if len(g.shards) == 1 {
		return []group{{g.shards[0].Name(), g.shards}}
	}
	entries := g.entries()
	if h.subset(g.shards).checkSavedTogether() == nil || len(entries) == 1 && entries[0].path == g.path {
		isReport := func(s *shard) bool { return s.settings != nil }
		if dumps := slices.DeleteFunc(slices.Clone(g.shards), isReport); len(dumps) > 0 {
			g.shards = dumps // the reports beside them are of the same keys
		}
		return []group{g}
	}
	for _, entry := range entries {
		points = append(points, h.pointsIn(entry)...)
	}
	return points
}

// entries splits a group by the files and folders that lie directly in it.
func (g group) entries() (entries []group) {
	for _, s := range g.shards {
		path := s.Path
		if inside, err := filepath.Rel(g.path, s.Path); err == nil && filepath.IsLocal(inside) && inside != "." {
			name, _, _ := strings.Cut(inside, string(filepath.Separator))
			path = filepath.Join(g.path, name)
		}
		at := slices.IndexFunc(entries, func(entry group) bool { return entry.path == path })
		if at < 0 {
			at, entries = len(entries), append(entries, group{path: path})
		}
		entries[at].shards = append(entries[at].shards, s)
	}
	return entries
}

// subset returns some of the inputs as one data set.
func (h *History) subset(shards []*shard) *Set {
	return &Set{Request: h.all.Request, HideProgress: true, MayLackRows: true, env: h.all.env, shards: shards}
}
