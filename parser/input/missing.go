package input

import (
	"path/filepath"
	"regexp"
	"strings"
)

const noDumpInside Reason = "a folder with no dump"

var number = regexp.MustCompile(`\d+`)

// markMissingShards marks what is named like a shard but for its number, as node3.rdb.part is beside node1.rdb.
// It takes two shards to show such a series.
func markMissingShards(shards []Source, skipped []Skip) {
	present, series := map[string]bool{}, map[string]int{}
	for _, s := range shards {
		for path := s.Path; path != filepath.Dir(path); path = filepath.Dir(path) {
			if stem := stemOf(path); !present[stem] {
				present[stem] = true
				series[seriesOf(stem)]++
			}
		}
	}
	for i := range skipped {
		if stem := stemOf(skipped[i].Path); !present[stem] && series[seriesOf(stem)] >= 2 {
			present[stem], skipped[i].LikeShard = true, true
		}
	}
}

// extensions spares the dots of an address, as in 10.0.0.3-6379.rdb.gz.
var extensions = regexp.MustCompile(`\.[A-Za-z].*`)

func stemOf(path string) string {
	folder, name := filepath.Split(path)
	return folder + strings.ToLower(extensions.ReplaceAllString(name, ""))
}

func seriesOf(stem string) string {
	folder, name := filepath.Split(stem)
	return folder + number.ReplaceAllString(name, "0")
}
