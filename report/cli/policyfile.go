package cli

import (
	"errors"
	"os"

	"github.com/rdblens/rdblens/report/internal/console"
	"github.com/rdblens/rdblens/report/policy"
)

// readPolicy loads the policy at path, and has names split as it says.
func readPolicy(path string, scan *scanFlags) (*policy.Policy, error) {
	file, err := os.Open(path)
	if errors.Is(err, os.ErrNotExist) {
		return nil, console.Advise(console.Usagef("--policy: %w", err), "To start one, run 'rdblens check --init DUMP -o FILE'.")
	}
	if err != nil {
		return nil, console.Usagef("--policy: %w", err)
	}
	defer file.Close()
	p, err := policy.Read(file)
	if err != nil {
		return nil, console.Usagef("%s: %w", path, err)
	}
	if scan.Given("separator") && scan.Separator != p.Separator {
		return nil, console.Advise(console.Usagef("--separator is %q, but %s splits names at %q", scan.Separator, path, p.Separator),
			"Set \"separator\" in the policy, and leave the flag out.")
	}
	scan.Separator, scan.SettingsPaths = p.Separator, append(scan.SettingsPaths, path)
	return p, nil
}

// rowsOfPolicy is the help of --policy in a command that needs it only to find a report's rows.
const rowsOfPolicy = "for --row, make a group of each family of the policy in `FILE`"

// definePolicy is for commands that take a policy's families, and not its rules.
func (f *scanFlags) definePolicy(groups *flagGroups, usage string) {
	nameFlag(groups.group("Families"), &f.PolicyFile, "policy", usage)
}

// groupByPolicy puts the families of --policy before those of --group.
func (f *scanFlags) groupByPolicy() error {
	p, err := readPolicy(f.PolicyFile, f)
	if err != nil {
		return err
	}
	if len(f.Groups) > 0 {
		f.PolicyFile = "" // it no longer stands for all the groups
	}
	f.Groups, f.Owners = append(p.Patterns(), f.Groups...), p.Owners()
	return nil
}
