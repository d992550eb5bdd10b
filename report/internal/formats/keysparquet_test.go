package formats

import (
	"encoding/base64"
	"encoding/binary"
	"encoding/hex"
	"math/rand/v2"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/parquet-go/parquet-go"

	"github.com/rdblens/rdblens/report"
)

type parquetRow struct {
	DB          int64   `parquet:"db"`
	Key         string  `parquet:"key"`
	KeyBase64   *string `parquet:"key_base64"`
	ValueBytes  int64   `parquet:"value_bytes"`
	Big         bool    `parquet:"big"`
	Source      string  `parquet:"source"`
	ExpiresAtMs *int64  `parquet:"expires_at_ms"`
	SavedAt     *int64  `parquet:"saved_at,timestamp(millisecond)"`
}

func readParquet(t *testing.T, file string) []parquetRow {
	t.Helper()
	rows, err := parquet.Read[parquetRow](strings.NewReader(file), int64(len(file)))
	if err != nil {
		t.Fatal(err)
	}
	return rows
}

func TestKeysParquet(t *testing.T) {
	keys := listedKeys(append(longNames(), awkwardNames...)...)
	requireRows(t, listKeys(t, "parquet", keys), keys)
	requireRows(t, streamKeys(t, "parquet", keys), keys)
	requireRows(t, listKeys(t, "parquet", nil), nil)
}

func requireRows(t *testing.T, file string, keys []report.KeyView) {
	t.Helper()
	rows := readParquet(t, file)
	if len(rows) != len(keys) {
		t.Fatalf("%d rows for %d keys", len(rows), len(keys))
	}
	for i, row := range rows {
		k, name := keys[i], []byte(row.Key)
		if row.KeyBase64 != nil {
			name, _ = base64.StdEncoding.DecodeString(*row.KeyBase64)
		}
		if string(name) != string(k.Name) || !utf8.ValidString(row.Key) || row.DB != int64(k.DB) ||
			row.ValueBytes != k.ValueBytes || row.Big != k.Big || row.Source != "dump.rdb" ||
			(row.ExpiresAtMs != nil) != k.Expires || k.Expires && *row.ExpiresAtMs != k.ExpiresAtMs ||
			*row.SavedAt != listedOrigin.SavedAt.UnixMilli() {
			t.Fatalf("%.100v is listed as %.100v", k, row)
		}
	}
}

// Bounds on names would be as long as they are, and Spark skips every page whose bounds in a column index are empty.
func TestKeysParquetFooterHoldsNoNames(t *testing.T) {
	text := listKeys(t, "parquet", listedKeys(longNames()...))
	if size := binary.LittleEndian.Uint32([]byte(text[len(text)-8:])); size > 4<<10 {
		t.Errorf("the footer takes %d bytes", size)
	}
	file, err := parquet.OpenFile(strings.NewReader(text), int64(len(text)))
	if err != nil {
		t.Fatal(err)
	}
	for _, chunk := range file.Metadata().RowGroups[0].Columns {
		if chunk.ColumnIndexOffset != 0 {
			t.Errorf("%s has a column index", chunk.MetaData.PathInSchema)
		}
	}
}

// Memory is bounded only if a row group is, however long the names.
func TestKeysParquetCutsRowGroupsBySize(t *testing.T) {
	random, noise := rand.NewChaCha8([32]byte{}), make([]byte, 10_000)
	names := make([]string, 1000)
	for i := range names {
		_, _ = random.Read(noise)
		names[i] = hex.EncodeToString(noise)
	}
	text := listKeys(t, "parquet", listedKeys(names...))
	file, err := parquet.OpenFile(strings.NewReader(text), int64(len(text)))
	if err != nil {
		t.Fatal(err)
	}
	if groups := len(file.RowGroups()); groups < 2 {
		t.Errorf("%d bytes are in %d row group", len(text), groups)
	}
	for i, row := range readParquet(t, text) {
		if row.Key != names[i] {
			t.Fatalf("row %d has another name", i)
		}
	}
}

// Spark misreads the plain pages of a chunk if a page that uses the dictionary follows them.
func TestKeysParquetNeverReturnsToTheDictionary(t *testing.T) {
	keys := listedKeys(make([]string, 4096)...)
	keys[1500].Elements = 1 << 40
	text := listKeys(t, "parquet", keys, "elements")
	file, err := parquet.OpenFile(strings.NewReader(text), int64(len(text)))
	if err != nil {
		t.Fatal(err)
	}
	pages := file.RowGroups()[0].ColumnChunks()[0].Pages()
	defer pages.Close()
	for i, want := range []bool{true, false, false, false} {
		page, err := pages.ReadPage()
		if err != nil || (page.Dictionary() != nil) != want {
			t.Fatalf("page %d should use the dictionary: %t; the error is %v", i, want, err)
		}
	}
}
