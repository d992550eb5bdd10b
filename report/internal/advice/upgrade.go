package advice

import (
	"fmt"
	"slices"

	"github.com/rdblens/rdblens/report"
)

func (p *pricing) upgradeServer() []report.Advice {
	isOld := func(d *dump) bool { return d.model.Name() != d.newest.Name() }
	old := slices.IndexFunc(p.dumps, isOld)
	if old < 0 || p.upgrade.saves <= 0 || p.isSelection() { // other keys may grow in that release
		return nil
	}
	item := report.Advice{
		Kind: report.AdviceUpgrade, Pattern: "**", Keys: p.upgrade.keys, SavesBytes: p.upgrade.saves,
		Families: p.savingsByFamily(p.found[upgradable].Set(), p.upgrade.saves), Facts: report.AdviceFacts{Server: p.dumps[old].newest.Name()},
	}
	return []report.Advice{item}
}

func isUpgrade(item report.Advice) bool { return item.Kind == report.AdviceUpgrade }

func upgrade(it item) wording {
	return wording{
		effort:  report.EffortConfig,
		summary: fmt.Sprintf("%s holds the same data in less memory.", it.Facts.Server),
		how:     []string{"# Upgrade to " + it.Facts.Server + ": the replicas first, with the same settings, and then fail over."},
		cost:    "Clients and modules must be tested with the new release, its licence may differ, and an older server cannot load its dumps. " + afterRestart,
	}
}
