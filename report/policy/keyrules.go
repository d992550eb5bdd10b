package policy

import (
	"bytes"
	"math/bits"
	"slices"

	"github.com/rdblens/rdblens/parser"
	"github.com/rdblens/rdblens/report"
	"github.com/rdblens/rdblens/report/internal/keyname"
	"github.com/rdblens/rdblens/report/internal/scan"
)

// keyRules are the settings that apply to a key.
type keyRules struct {
	inForce ruleSet
	ruleSettings
}

func newKeyRules(settings ruleSettings) *keyRules {
	rules := &keyRules{ruleSettings: settings}
	for r := range keyRuleCount {
		rules.inForce |= r.If(settings.InForce(r))
	}
	return rules
}

// brokenBy returns the rules that a key breaks. It counts any capital, even in an identifier.
func (r *keyRules) brokenBy(k *scan.Key, separator []byte) ruleSet {
	capital, forbidden := oddBytes(k.Key)
	big := ruleBigString.If(k.ValueBytes > r.Limit(ruleBigString))
	if k.Type != parser.String {
		big = ruleBigCollection.If(k.ValueBytes > r.Limit(ruleBigCollection) || k.Elements > r.ruleSettings[ruleBigCollection].Limits[limitElements])
	}
	return r.inForce & (big |
		ruleKeyLength.If(int64(len(k.Key)) > r.Limit(ruleKeyLength)) |
		ruleKeySegments.If(int64(bytes.Count(k.Key, separator))+1 < r.Limit(ruleKeySegments)) |
		ruleKeyLowercase.If(capital) |
		ruleKeyCharacters.If(forbidden) |
		ruleTTLRequired.If(!k.Expires) |
		ruleStuckGroup.If(k.Readers != nil && slices.ContainsFunc(k.Readers.Groups, r.isStuck)))
}

func (r *keyRules) isStuck(g report.GroupBacklog) bool {
	return timesOverBacklog(&g.Backlog, &r.ruleSettings[ruleStuckGroup].Limits) > 1
}

// oddBytes reports whether name has a capital, and whether it has a space, a control byte or one that is not ASCII.
func oddBytes(name []byte) (capital, forbidden bool) {
	var capitals uint64
	allowed := 0
	for at := 0; at < len(name); at += 16 {
		first, second := keyname.FirstWords(name[at:])
		capitals |= keyname.BytesWithin(first, 'A', 'Z') | keyname.BytesWithin(second, 'A', 'Z')
		allowed += bits.OnesCount64(keyname.BytesWithin(first, '!', '~') | keyname.BytesWithin(second, '!', '~')>>1)
	}
	return capitals != 0, allowed < len(name)
}
