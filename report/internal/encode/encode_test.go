package encode

import (
	"bytes"
	"math/rand/v2"
	"strconv"
	"strings"
	"testing"

	"github.com/rdblens/rdblens/parser"
)

// texts keeps what the parser reads of each string.
type texts struct {
	parser.NopVisitor
	value []byte
}

func (v *texts) Begin(*parser.Entry) parser.Detail {
	v.value = v.value[:0]
	return parser.Contents
}

func (v *texts) Bytes(_ parser.Part, piece []byte) { v.value = append(v.value, piece...) }

func TestTheParserReadsWhatIsWritten(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	want := []string{"", "0", "007", "+1", "-128", "128", "-32769", "2147483647", "2147483648", "9223372036854775808"}
	for _, length := range []int{63, 64, 16383, 16384} {
		want = append(want, strings.Repeat("x", length), strconv.Itoa(random.IntN(length)))
	}
	dump := SelectDB(Aux([]byte(Header(false, 11)), "redis-ver", "7.2.4"), 300)
	for i, text := range want {
		dump = Value(Text(append(Expiry(dump, int64(i)<<40), 0), text), text)
	}
	var seen texts
	reader, err := parser.NewReader(bytes.NewReader(append(dump, OpEnd, 0, 0, 0, 0, 0, 0, 0, 0)), &seen)
	if err != nil {
		t.Fatal(err)
	}
	for i, text := range want {
		e, err := reader.Next()
		if err != nil || string(e.Key) != text || string(seen.value) != text || e.DB != 300 || e.ExpiresAt != int64(i)<<40 {
			t.Fatalf("%.30q is read as %+v with the value %.30q, and %v", text, e, seen.value, err)
		}
	}
}
