package export_test

import (
	"encoding/json"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/hdt3213/rdb/model"
)

// A line is an object of the format jsonl, or one of its elements.
type line struct {
	DB          int
	Key, Type   string
	KeyBase64   []byte `json:"key_base64"`
	ExpiresAtMs *int64 `json:"expires_at_ms"`

	Value        json.RawMessage
	ValueBase64  []byte `json:"value_base64"`
	Field        string
	FieldBase64  []byte `json:"field_base64"`
	Member       string
	MemberBase64 []byte `json:"member_base64"`
	Score        json.RawMessage
	ID           string
	Fields       []line

	DumpBase64 []byte `json:"dump_base64"`
	Groups     []struct {
		Name      string
		Pending   []struct{ ID string }
		Consumers []struct {
			Name    string
			Pending []string
		}
	}
}

func decodeLines(t *testing.T, text string) map[keyID]line {
	t.Helper()
	lines := map[keyID]line{}
	for text := range strings.Lines(text) {
		var l line
		check(t, json.Unmarshal([]byte(text), &l))
		if !utf8.ValidString(text) {
			t.Errorf("the line of %q is not UTF-8", l.Key)
		}
		if l.KeyBase64 != nil {
			l.Key = string(l.KeyBase64)
		}
		lines[keyID{l.DB, l.Key}] = l
	}
	return lines
}

func (l *line) text(t *testing.T) (text string) {
	t.Helper()
	if l.Value != nil {
		check(t, json.Unmarshal(l.Value, &text))
	}
	return text + string(l.ValueBase64) + l.Member + string(l.MemberBase64)
}

func (l *line) pair(t *testing.T) string {
	t.Helper()
	return l.Field + string(l.FieldBase64) + "=" + l.text(t)
}

// contents lists a value in the manner of peerContents.
func (l *line) contents(t *testing.T) (contents []string) {
	t.Helper()
	if l.Type == "string" {
		return []string{l.text(t)}
	}
	var elements []line
	check(t, json.Unmarshal(l.Value, &elements))
	for _, e := range elements {
		switch l.Type {
		case "hash":
			contents = append(contents, e.pair(t))
		case "zset":
			score, err := strconv.ParseFloat(strings.Trim(string(e.Score), `"`), 64)
			check(t, err)
			contents = append(contents, fmt.Sprint(e.text(t), "=", score))
		case "stream":
			for _, field := range e.Fields {
				contents = append(contents, e.ID+" "+field.pair(t))
			}
		default:
			contents = append(contents, e.text(t))
		}
	}
	for _, g := range l.Groups {
		contents = append(contents, fmt.Sprint("group ", g.Name, len(g.Pending)))
		for _, c := range g.Consumers {
			contents = append(contents, fmt.Sprint("consumer ", g.Name, c.Name, len(c.Pending)))
		}
	}
	if l.Type == "hash" || l.Type == "stream" {
		slices.Sort(contents)
	}
	return contents
}

// peerContents lists a value as the peer reads it. It keeps fields in maps, so they are sorted.
func peerContents(object model.RedisObject) (contents []string) {
	switch o := object.(type) {
	case *model.StringObject:
		return []string{string(o.Value)}
	case *model.ListObject:
		for _, item := range o.Values {
			contents = append(contents, string(item))
		}
	case *model.SetObject:
		for _, member := range o.Members {
			contents = append(contents, string(member))
		}
	case *model.ZSetObject:
		for _, entry := range o.Entries {
			contents = append(contents, fmt.Sprint(entry.Member, "=", entry.Score))
		}
	case *model.HashObject:
		for name, value := range o.Hash {
			contents = append(contents, name+"="+string(value))
		}
		slices.Sort(contents)
	case *model.StreamObject:
		return peerStream(o)
	}
	return contents
}

func peerStream(o *model.StreamObject) (contents []string) {
	for _, node := range o.Entries {
		for _, message := range node.Msgs {
			for name, value := range message.Fields {
				if !message.Deleted {
					contents = append(contents, fmt.Sprintf("%d-%d %s=%s", message.Id.Ms, message.Id.Sequence, name, value))
				}
			}
		}
	}
	for _, g := range o.Groups {
		contents = append(contents, fmt.Sprint("group ", g.Name, len(g.Pending)))
		for _, c := range g.Consumers {
			contents = append(contents, fmt.Sprint("consumer ", g.Name, c.Name, len(c.Pending)))
		}
	}
	slices.Sort(contents)
	return contents
}

func TestJSONAgreesWithAnIndependentDecoder(t *testing.T) {
	compared := 0
	forFixtures(t, func(t *testing.T, path string) {
		lines := decodeLines(t, export(t, "jsonl", path))
		if keys, _ := records(t, readFile(t, path)); len(lines) != len(keys) {
			t.Errorf("%d lines for %d keys", len(lines), len(keys))
		}
		objects, err := peerObjects(readFile(t, path))
		if err != nil || strings.HasSuffix(path, "-edge.rdb") {
			return // the peer refuses Redis 8.6 and later, and misreads some rare sizes
		}
		for _, object := range objects {
			l, want := lines[keyID{object.GetDBIndex(), object.GetKey()}], peerContents(object)
			if want == nil {
				continue
			}
			if expiry := object.GetExpiration(); l.Type != object.GetType() || (expiry == nil) != (l.ExpiresAtMs == nil) {
				t.Errorf("%q is a %s that expires at %v", object.GetKey(), l.Type, l.ExpiresAtMs)
			}
			if got := l.contents(t); !slices.Equal(got, want) {
				t.Errorf("%q holds\n%.300q, but to the peer\n%.300q", l.Key, strings.Join(got, "|"), strings.Join(want, "|"))
			}
			compared++
		}
	})
	if compared < 80 {
		t.Errorf("compared only %d keys", compared)
	}
}

func TestJSONTextsOfEverySize(t *testing.T) {
	const longestText = 4 << 20
	for _, c := range []struct {
		text   string
		base64 bool
	}{
		{"", false},
		{"\"\\\x00\u2028\x1b[0m", false},
		{"\xff\xfe", true},
		{"a" + strings.Repeat("é€", 100_000), false},
		{strings.Repeat("x", 2<<20) + "\xff", true},
		{strings.Repeat("\n", longestText), false},
		{strings.Repeat("x", longestText+1), true},
	} {
		text := str(c.text)
		output := export(t, "jsonl", tempFile(t, dumpOf("REDIS0011", "\x00"+text+text, "\x04"+str("hash")+"\x01"+text+text)))
		lines := decodeLines(t, output)
		plain, hash := lines[keyID{0, c.text}], lines[keyID{0, "hash"}]
		if plain.text(t) != c.text || !slices.Equal(hash.contents(t), []string{c.text + "=" + c.text}) {
			t.Errorf("%.20q of %d bytes came back changed", c.text, len(c.text))
		}
		if (strings.Count(output, `"value_base64"`) == 2) != c.base64 || strings.Contains(output, `"field_base64"`) != c.base64 {
			t.Errorf("%.20q of %d bytes: base64 should be %v", c.text, len(c.text), c.base64)
		}
	}
}

func TestJSONModuleGivesItsDocument(t *testing.T) {
	value := "\x81\x45\xe2\x52\x38\xdf\x91\x2c\x03" + "\x05" + str(`{"a":1}`) + "\x00"
	l := decodeLines(t, export(t, "jsonl", tempFile(t, dumpOf("REDIS0011", "\x07"+str("k")+value))))[keyID{0, "k"}]
	if l.Type != "ReJSON-RL" || l.text(t) != `{"a":1}` || !strings.HasPrefix(string(l.DumpBase64), "\x07"+value+"\x0b\x00") {
		t.Errorf("got %+v", l)
	}
}

// RedisJSON 1.0 stores a document node by node, later ones as text, and that of Redis 8.8 as CBOR.
func TestEveryFormOfJSONIsSetAsText(t *testing.T) {
	const id, text = "\x81\x45\xe2\x52\x38\xdf\x91\x2c", `{"a":1}`
	for _, value := range []string{
		"\x00\x02\x20\x02\x01\x02\x40\x80\x05\x01a\x02\x08\x02\x01", "\x03\x05" + str(text), "\x04\x05" + str("\xa1\x61a\x01"),
	} {
		path := tempFile(t, dumpOf("REDIS0012", "\x07"+str("k")+id+value+"\x00", "\x00"+str("s")+str("v")))
		if got := export(t, "resp", path); !strings.Contains(got, "\r\n$1\r\n.\r\n$7\r\n"+text+"\r\n") || strings.Count(got, text) != 1 {
			t.Errorf("version %d gives %q", value[0], got)
		}
		lines := decodeLines(t, export(t, "jsonl", path))
		if document, next := lines[keyID{0, "k"}], lines[keyID{0, "s"}]; document.text(t) != text || next.text(t) != "v" {
			t.Errorf("version %d gives %+v", value[0], lines)
		}
	}
	path := tempFile(t, dumpOf("REDIS0012", "\x07"+str("k")+id+"\x04\x05"+str("\xa1")+"\x00"))
	if got := export(t, "resp", path); !strings.Contains(got, "RESTORE") {
		t.Errorf("a document that is not understood gives %q", got)
	}
}
