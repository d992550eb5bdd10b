package scan

import (
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/rdblens/rdblens/parser"
	"github.com/rdblens/rdblens/parser/module"
	"github.com/rdblens/rdblens/report/internal/text"
)

// moduleName is the form of a module's type name.
var moduleName = regexp.MustCompile(`^[A-Za-z0-9_-]{9}$`)

// encodings are what OBJECT ENCODING replies, with the types that have each.
var encodings = map[string]string{
	"int": "string", "embstr": "string", "raw": "string", "intset": "set", "skiplist": "zset", "btree": "zset", "zipmap": "hash",
	"quicklist": "list", "linkedlist": "list", "listpackex": "hash", "hashtable": "hash or set",
	"listpack": "hash, list, set or zset", "ziplist": "hash, list or zset",
}

// otherNames are what people call a type.
var otherNames = map[string]string{
	"sortedset": "zset", "sorted-set": "zset", "geo": "zset", "hashmap": "hash", "hashset": "hash", "hashfield": "hash",
	"bitmap": "string", "bitfield": "string", "hyperloglog": "string",
}

func typeTest(names []string) (Test, error) {
	types := make([]string, parser.TypeCount)
	for t := range types {
		types[t] = parser.Type(t).String()
	}
	var wanted [parser.TypeCount]bool
	var modules []string
	for _, name := range names {
		if t := slices.Index(types, strings.ToLower(name)); t >= 0 {
			wanted[t] = true
			continue
		}
		if err := checkModuleName(name, types); err != nil {
			return nil, err
		}
		modules = append(modules, name)
	}
	return func(k *Key) bool {
		return wanted[k.Type] || slices.ContainsFunc(modules, func(name string) bool { return strings.EqualFold(name, k.Module) })
	}, nil
}

// checkModuleName refuses a name that is more likely a mistake, since that would select no key and pass any check.
func checkModuleName(name string, types []string) error {
	var knownModules []string
	otherNames := maps.Clone(otherNames)
	for t := range module.Types() {
		if strings.EqualFold(t.Name, name) {
			return nil
		}
		knownModules = append(knownModules, t.Name)
		for _, alias := range t.Aliases {
			otherNames[alias] = t.Name
		}
	}
	folded := strings.ToLower(name)
	near := text.Closest(name, slices.Concat(types, knownModules, slices.Sorted(maps.Keys(encodings)), slices.Sorted(maps.Keys(otherNames))))
	// As in "stringkey". A module's name that starts so has a dash or an underscore.
	prefix := slices.IndexFunc(types, func(t string) bool { return strings.HasPrefix(folded, t) && !strings.ContainsAny(name, "-_") })
	switch {
	case encodings[near] != "":
		return fmt.Errorf("%q is an encoding, not a type; use %s", near, encodings[near])
	case otherNames[near] != "":
		near = otherNames[near]
	case near == "" && prefix >= 0:
		near = types[prefix]
	}
	switch {
	case near != "":
		return fmt.Errorf("unknown type %q; did you mean %s?", name, near)
	case !moduleName.MatchString(name):
		return fmt.Errorf("unknown type %q; use %s, or a module's own name such as ReJSON-RL", name, strings.Join(types, ", "))
	}
	return nil
}
