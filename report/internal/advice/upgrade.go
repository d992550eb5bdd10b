package advice

import (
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
		Families: p.savingsByFamily(p.upgradable.Set(), p.upgrade.saves), Facts: report.AdviceFacts{Server: p.dumps[old].newest.Name()},
	}
	return []report.Advice{item}
}
