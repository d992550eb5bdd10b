package plan

import (
	"fmt"
	"io/fs"
	"strings"
	"testing"
	"time"
)

func TestJitterIsEven(t *testing.T) {
	const keys, minutes = 10_000, 10
	var perMinute [minutes + 1]int
	for i := range keys {
		extra := jittered(time.Hour, minutes*time.Minute, fmt.Appendf(nil, "session:%d", i)) - time.Hour.Milliseconds()
		perMinute[extra/time.Minute.Milliseconds()]++
	}
	for minute, n := range perMinute[:minutes] {
		if n < 850 || n > 1150 {
			t.Errorf("%d keys expire in minute %d, want about %d", n, minute, keys/minutes)
		}
	}
}

func TestLuaFitsOnOneQuotedLine(t *testing.T) {
	files, err := fs.Glob(scripts, "script/*.lua")
	if err != nil || len(files) == 0 {
		t.Fatalf("found %v: %v", files, err)
	}
	for _, file := range files {
		for line := range strings.Lines(concatenate(strings.TrimPrefix(file, "script/"))) {
			if strings.ContainsAny(line, `"\`) || strings.Index(strings.TrimSpace(line), "--") > 0 {
				t.Errorf("%s: %s", file, line)
			}
		}
	}
}
