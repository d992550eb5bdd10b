package cli

import (
	"context"
	"slices"

	"github.com/rdblens/rdblens/report"
	"github.com/rdblens/rdblens/report/internal/console"
	"github.com/rdblens/rdblens/report/internal/dataset"
	"github.com/rdblens/rdblens/report/internal/formats"
	"github.com/rdblens/rdblens/report/internal/output"
	"github.com/rdblens/rdblens/report/internal/redact"
	"github.com/rdblens/rdblens/report/policy"
)

func checkCommand() command {
	return command{
		name:     "check",
		operands: "INPUT...",
		summary:  "hold a dump to a policy; for CI and alerts",
		about: `Judges every key by the rules of a policy, and lists what breaks them by rule, owner and
family. Exits 1 if a finding is an error. With no --policy, big keys are errors, and the rules on
names and TTLs are warnings.

The formats slack and wecom are the bodies of webhook requests, to be piped to curl.

` + aboutInputs,
		examples: []example{
			{"Look for big keys, bad names and missing TTLs", "rdblens check dump.rdb"},
			{"Start a policy from a dump's own families", "rdblens check --init dump.rdb -o rdblens.yaml"},
			{"Gate a build", "rdblens check --policy rdblens.yaml --strict dump.rdb -o junit.xml -f table"},
			{"Limit growth since yesterday", "rdblens check --policy rdblens.yaml --baseline yesterday.json dump.rdb"},
			{"Write one team's ticket", "rdblens check --policy rdblens.yaml --owner checkout -f markdown dump.rdb"},
		},
		define: defineCheck,
	}
}

type checkFlags struct {
	scan                     *scanFlags
	where                    output.Request
	metrics                  formats.Metrics
	policyPath, baselinePath string
	options                  policy.Options
	starter                  bool
	rows                     int
}

func defineCheck(groups *flagGroups) action {
	f := &checkFlags{scan: newScanFlags(groups)}
	flags := groups.group("Policy")
	nameFlag(flags, &f.policyPath, "policy", "apply the policy in `FILE`")
	nameFlag(flags, &f.baselinePath, "baseline", "measure growth against the saved report, dump or folder `FILE`")
	flags.BoolVar(&f.options.Strict, "strict", false, "fail on warnings too; exit 3 if there is no key, or a rule cannot be applied")
	nameFlag(flags, &f.options.Owner, "owner", "give only the findings of `NAME`, and pass or fail by those")
	timeFlag(flags, &f.options.Now, "now", "judge until and max-dump-age as of `TIME`, such as 2027-03-31 or 2027-03-31T08:00:00Z")
	flags.BoolVar(&f.starter, "init", false, "write a starter policy that the input passes, in place of findings; never replaces a file")
	flags = groups.group("Output")
	outputFlags(flags, &f.where, f.formats().list()...)
	labelFlag(flags, &f.metrics)
	countFlag(flags, &f.rows, "rows", "in the table, show `N` findings of each rule (default: 20 that fail, 5 that do not)")
	f.scan.defineHiding(flags)
	f.scan.defineSelection(groups)
	f.scan.defineFamilies(groups)
	f.scan.defineMeasures(groups)
	f.scan.defineLimit(groups.group("Measures"))
	f.scan.defineShards(groups)
	return f.run
}

var (
	junitFormat = &output.Format{Name: "junit", Extensions: []string{".xml"}, PassedOn: true}
	slackFormat = &output.Format{Name: "slack", Extensions: output.JSON.Extensions, PassedOn: true}
	wecomFormat = &output.Format{Name: "wecom", Extensions: output.JSON.Extensions, PassedOn: true}
)

func (f *checkFlags) formats() formatTable[writer[*report.Findings]] {
	return formatTable[writer[*report.Findings]]{
		{output.Table, func(out *output.Output, found *report.Findings) error {
			return formats.CheckTable(out, found, out.Terminal, f.rows)
		}},
		{output.JSON, asJSON[*report.Findings]},
		{junitFormat, plain(formats.CheckJUnit)},
		{output.Markdown, plain(formats.CheckMarkdown)},
		{output.Prometheus, plain(f.metrics.Check)},
		{slackFormat, plain(formats.CheckSlack)},
		{wecomFormat, plain(formats.CheckWeCom)},
	}
}

func (f *checkFlags) run(ctx context.Context, env *console.Env, operands []string) error {
	if err := f.resolve(env); err != nil {
		return err
	}
	p, err := f.policy()
	if err != nil {
		return err
	}
	f.scan.Groups = append(p.Patterns(), f.scan.Groups...) // --row means a row of the report under this policy
	data, err := f.scan.find(env, operands)
	if err != nil {
		return err
	}
	baseline, err := data.FindBaseline(f.baselinePath)
	if err != nil {
		return err
	}
	outs, err := f.where.Open(env, data.PathsWith(baseline)...)
	if err != nil {
		return err
	}
	data.ChooseAllocator(ctx)
	if baseline != nil {
		baseline.Groups, baseline.Depth = p.Patterns(), 0
		f.options.Baseline, err = baseline.GatherBaseline(ctx)
		if err != nil {
			return err
		}
	}
	f.options.Settings, f.options.Limit = data.Resolved(), data.Limit()
	check, err := policy.NewCheck(p, f.options)
	if err != nil {
		return console.Usagef("%w", err)
	}
	if err := data.ScanEach(ctx, check.Read); err != nil {
		return err
	}
	if f.starter {
		return outs.Write(func(out *output.Output) error { return check.WriteStarter(out.Writer) })
	}
	return f.job(data, check).run(outs, f.scan)
}

// resolve fills in what the flags leave open, and refuses those that do not go together.
func (f *checkFlags) resolve(env *console.Env) error {
	if !f.scan.Given("now") {
		f.options.Now = env.Now()
	}
	if !f.starter {
		return nil
	}
	for _, flag := range []string{"policy", "baseline", "owner", "strict", "format", "rows", "depth", "mask", "redact"} {
		if f.scan.Given(flag) {
			return console.Advise(console.Usagef("--init writes a policy, and has no use for --%s", flag), "Name the file to write with -o.")
		}
	}
	f.where.Formats, f.where.Replace = []*output.Format{{Name: "yaml"}}, output.ReplaceNothing
	return nil
}

// policy returns the policy to apply. A flag for a big-key limit overrides the general rule.
func (f *checkFlags) policy() (*policy.Policy, error) {
	p := policy.Default()
	p.Separator = f.scan.Separator
	if f.policyPath != "" {
		var err error
		p, err = readPolicy(f.policyPath, f.scan)
		if err != nil {
			return nil, err
		}
	}
	big := p.BigLimits()
	if !f.scan.Given("big-string") {
		f.scan.Big.StringBytes = big.StringBytes
	}
	if !f.scan.Given("big-elements") {
		f.scan.Big.Elements = big.Elements
	}
	if !f.scan.Given("big-collection") {
		f.scan.Big.CollectionBytes = big.CollectionBytes
	}
	p.SetBigLimits(f.scan.Big)
	return p, nil
}

func (f *checkFlags) job(data *dataset.Set, check *policy.Check) job[report.Findings] {
	return job[report.Findings]{
		gather: func() (*report.Findings, redact.DataSet, error) {
			found, err := check.Findings()
			if err == nil {
				found.Warnings = append(found.Warnings, data.Warnings...)
			}
			return found, check.DataSet(), err
		},
		derive: check.Derive,
		warnings: func(found *report.Findings) []report.Warning {
			// Those about a dump were printed as it was read.
			return slices.DeleteFunc(slices.Clone(found.Warnings), func(w report.Warning) bool { return w.Source != "" })
		},
		formats: f.formats(),
		verdict: func(found *report.Findings) error {
			if !found.Passed {
				return console.ErrNegative
			}
			return nil
		},
	}
}
