package compare

import (
	"errors"
	"testing"

	"github.com/rdblens/rdblens/report"
)

func TestAConfigThatOnlyTheFirstReleaseTookStillCompares(t *testing.T) {
	saved := report.Settings{ServerConfig: []string{"maxmemory 1gb", "maxmemory-policy allkeys_lru"}}
	if err := checkComparable(saved, saved); err != nil {
		t.Errorf("with itself: %v", err)
	}
	if err := checkComparable(report.Settings{}, saved); !errors.Is(err, report.ErrIncompatible) {
		t.Errorf("with no configuration: %v", err)
	}
}
