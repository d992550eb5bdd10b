//go:build integration

package keys_test

import (
	"fmt"
	"strconv"
	"testing"

	"github.com/rdblens/rdblens/report"
	"github.com/rdblens/rdblens/report/internal/testserver"
)

// The right lag is what the server then delivers to the group.
func TestBacklogsOfConsumerGroups(t *testing.T) {
	const entries, nodeEntries, twoHours = 3000, 100, 7200
	onServers(t, []string{"redis-6.2.6", "redis-7.4.7", "valkey-9.1.0"}, func(t *testing.T, server *testserver.Server) {
		for _, stream := range []string{"whole", "holes"} {
			check(t, server.Run(func(yield func([]string) bool) {
				for i := 1; i <= entries && yield([]string{"XADD", stream, fmt.Sprint(i*i, "-0"), "n", strconv.Itoa(i)}); i++ {
				}
			}))
			server.Must(t, "XGROUP", "CREATE", stream, "never-read", "0")
			server.Must(t, "XGROUP", "CREATE", stream, "from-the-middle", "1000000-0")
			server.Must(t, "XGROUP", "CREATE", stream, "up-to-date", "$")
			server.Must(t, "XGROUP", "CREATE", stream, "stuck", "0")
			server.Must(t, "XREADGROUP", "GROUP", "stuck", "worker", "COUNT", "1234", "STREAMS", stream, ">")
			server.Must(t, "XCLAIM", stream, "stuck", "worker", "0", "4-0", "IDLE", fmt.Sprint(twoHours*1000))
		}
		server.Must(t, "XDEL", "holes", "4000000-0", "9000000-0")
		dump := save(t, server)

		listed := decode[report.Report](t, rdblens(t, dump, "-f", "json"))[0].StreamGroups
		if len(listed) != 6 {
			t.Fatalf("got %+v, want the six groups that are behind", listed)
		}
		for _, g := range listed {
			pending := server.Must(t, "XPENDING", g.Key, string(g.Group)).Array[0].Int
			lag := int64(len(server.Must(t, "XREADGROUP", "GROUP", string(g.Group), "judge", "STREAMS", g.Key, ">").Array[0].Array[1].Array))
			if off := max(g.Lag-lag, lag-g.Lag); g.Pending != pending || off > 0 && !g.LagEstimated || off >= nodeEntries {
				t.Errorf("%s on %s: got %+v, want %d pending and a lag of %d", g.Group, g.Key, g.Backlog, pending, lag)
			}
			if age := g.OldestPendingSeconds; (age != nil) != (g.Group == "stuck") || age != nil && (*age < twoHours-2 || *age > twoHours+60) {
				t.Errorf("%s on %s: got %+v", g.Group, g.Key, g.Backlog)
			}
			for _, shown := range decode[report.Lookup](t, rdblens(t, "show", g.Key, dump, "-f", "json"))[0].Keys[0].Stream.Groups {
				if shown.Name.Text == string(g.Group) && shown.Lag != lag {
					t.Errorf("show gives %s on %s a lag of %d, want %d", g.Group, g.Key, shown.Lag, lag)
				}
			}
		}
	})
}
