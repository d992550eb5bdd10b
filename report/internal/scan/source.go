package scan

import (
	"errors"
	"fmt"
	"slices"

	"github.com/rdblens/rdblens/parser"
	"github.com/rdblens/rdblens/parser/input"
	"github.com/rdblens/rdblens/report"
	"github.com/rdblens/rdblens/report/internal/keyname"
	"github.com/rdblens/rdblens/report/internal/text"
	"github.com/rdblens/rdblens/report/memory"
)

// Source describes the dump once it has been run. Its Stats are left zero.
func (s *Scan) Source() report.Source {
	info := s.Info()
	source := report.Source{
		Name: s.origin.Name, Input: s.dump.Input, Replay: s.dump.Replay, Server: info.Server, ServerVersion: info.ServerVersion, RDBVersion: info.Version,
		Checksum: report.ChecksumAbsent, Cluster: info.Cluster || s.model.Cluster(), ReplicationID: info.ReplicationID,
		RDBBytes: info.Bytes, CommandBytes: info.CommandBytes,
		MemoryModel: s.model.Name(), MemoryModelChecked: s.model.Measured(),
	}
	if !info.SavedAt.IsZero() {
		source.SavedAt = &info.SavedAt
	}
	if info.UsedMemory > 0 {
		source.UsedMemory = &info.UsedMemory
	}
	switch {
	case !s.ran || s.err != nil:
		// How far past the failure other goroutines had read is a matter of timing.
		source.Checksum, source.RDBBytes, source.CommandBytes = report.ChecksumUnverified, 0, 0
		if failure, ok := errors.AsType[*parser.Error](s.err); ok {
			source.RDBBytes = failure.Offset
		}
		return source
	case info.Verified:
		source.Checksum = report.ChecksumOK
	}
	source.Scripts, source.FunctionLibraries, source.ScriptMemoryBytes = info.Scripts, info.Libraries, memory.ScriptBytes(info)
	source.KeyspaceTableBytes, source.Modules = s.model.TemplateBytes(info), info.Modules
	for _, index := range info.Indexes {
		source.SearchIndexes = append(source.SearchIndexes, searchIndex(index))
	}
	source.Complete = source.CommandBytes == 0
	return source
}

func searchIndex(index parser.Index) report.SearchIndex {
	named := report.SearchIndex{Name: report.Part(text.Printable(index.Name)), Prefixes: []report.Pattern{}}
	if !slices.Contains(index.Prefixes, "") {
		for _, prefix := range index.Prefixes {
			named.Prefixes = append(named.Prefixes, report.Pattern(keyname.EscapeMarks(prefix)))
		}
	}
	return named
}

// Warnings returns what to know about the dump before trusting its figures.
func (s *Scan) Warnings() []report.Warning {
	var warnings []report.Warning
	warn := func(code, message string) {
		warnings = append(warnings, report.Warning{Code: code, Source: s.origin.Name, Message: message})
	}
	_, isReplayOver := errors.AsType[*input.Error](s.err)
	if s.dump.Warnings != nil && (s.err == nil || isReplayOver) {
		warnings = s.dump.Warnings()
	}
	if s.err != nil {
		warn(report.WarningPartial, partialMessage(s.err))
		return warnings
	}
	info := s.Info()
	if n := s.Source().CommandBytes; n > 0 {
		warn(report.WarningAppendOnly, fmt.Sprintf(
			"%s of append-only commands follow the dump and are left out", text.Counted(n, "byte")))
	}
	for _, message := range info.Warnings {
		warn(report.WarningFormat, message)
	}
	if s.selector.ByIdleTime && s.skipped.withIdleTime == 0 && s.skipped.keys > 0 {
		warn(report.WarningNoIdleTimes, "--idle-over selects nothing, since the dump has no idle times; a server saves them only under an LRU maxmemory-policy, and not in its AOF")
	}
	if s.idle.hasCounters {
		warn(report.WarningNoIdleTimes, "idle times of over an hour count as unknown: the server was switched from an LFU policy, and reads the old counters as times")
	}
	if info.Importing {
		warn(report.WarningSlotImport, "a slot import was under way, so another node also holds some of these keys")
	}
	return append(warnings, s.unsearchedWarnings()...)
}

// partialMessage leaves out the key that the error names, since a report may be redacted.
func partialMessage(err error) string {
	failure, ok := errors.AsType[*parser.Error](err)
	switch replay, isReplay := errors.AsType[*input.Error](err); {
	case isReplay:
		return "keys may be missing or out of date: " + replay.Err.Error()
	case !ok:
		return "the read stopped early: " + err.Error()
	case errors.Is(err, parser.ErrChecksum):
		return "the checksum does not match, so any figure may be wrong"
	}
	return fmt.Sprintf("only the keys before offset %d are counted: %v", failure.Offset, failure.Err)
}
