package formats

import (
	"encoding/base64"
	"slices"
	"strconv"
	"time"
	"unicode/utf8"

	"github.com/rdblens/rdblens/report"
	"github.com/rdblens/rdblens/report/internal/text"
)

// A WriteLines lists the commands of logs, one a line.
type WriteLines struct {
	IsCSV        bool
	NamesSources bool
}

// Header returns what comes before the first line.
func (l WriteLines) Header() string {
	switch {
	case !l.IsCSV:
		return ""
	case l.NamesSources:
		return "n,at,db,command,keys,source\n"
	}
	return "n,at,db,command,keys\n"
}

// Append appends the line of one command.
func (l WriteLines) Append(dst []byte, w *report.Write) []byte {
	if l.IsCSV {
		return l.appendCSV(dst, w)
	}
	dst = append(strconv.AppendInt(append(dst, `{"n":`...), w.Number, 10), `,"at":`...)
	if w.Stamp == 0 {
		dst = append(dst, "null"...)
	} else {
		dst = append(appendStamp(append(dst, '"'), w.Stamp), '"')
	}
	dst = strconv.AppendInt(append(dst, `,"db":`...), int64(w.DB), 10)
	dst = text.AppendJSONString(append(dst, `,"command":`...), w.Command)
	dst = appendJSONList(append(dst, `,"keys":`...), w.Keys, func(name string) string {
		if utf8.ValidString(name) {
			return name
		}
		return string(text.AppendEscaped(nil, []byte(name)))
	})
	if slices.ContainsFunc(w.Keys, func(name string) bool { return !utf8.ValidString(name) }) {
		dst = appendJSONList(append(dst, `,"keys_base64":`...), w.Keys, func(name string) string { return base64.StdEncoding.EncodeToString([]byte(name)) })
	}
	if l.NamesSources {
		dst = text.AppendJSONString(append(dst, `,"source":`...), w.Source)
	}
	return append(dst, "}\n"...)
}

func appendStamp(dst []byte, seconds int64) []byte {
	return time.Unix(seconds, 0).UTC().AppendFormat(dst, time.RFC3339)
}

func appendJSONList(dst []byte, names []string, spell func(string) string) []byte {
	dst = append(dst, '[')
	for i, name := range names {
		if i > 0 {
			dst = append(dst, ',')
		}
		dst = text.AppendJSONString(dst, spell(name))
	}
	return append(dst, ']')
}

// appendCSV puts the keys in one cell, spelled as redis-cli reads them.
func (l WriteLines) appendCSV(dst []byte, w *report.Write) []byte {
	dst = append(strconv.AppendInt(dst, w.Number, 10), ',')
	if w.Stamp != 0 {
		dst = appendStamp(dst, w.Stamp)
	}
	dst = appendCSVLabel(append(strconv.AppendInt(append(dst, ','), int64(w.DB), 10), ','), w.Command)
	var keys []byte
	for i, name := range w.Keys {
		if i > 0 {
			keys = append(keys, ' ')
		}
		keys = text.AppendQuoted(keys, []byte(name))
	}
	dst = appendCSVCell(append(dst, ','), keys, nil)
	if l.NamesSources {
		dst = appendCSVLabel(append(dst, ','), w.Source)
	}
	return append(dst, '\n')
}
