package keyname

import (
	"flag"
	"log"
	"testing"
)

// TestMain seeds the property tests. Pass -rapid.seed=0 for a new seed each run.
func TestMain(m *testing.M) {
	if err := flag.Set("rapid.seed", "1"); err != nil {
		log.Fatal(err)
	}
	m.Run()
}
