package cli

import (
	"context"
	"time"

	"github.com/rdblens/rdblens/report/internal/console"
	"github.com/rdblens/rdblens/report/internal/output"
	"github.com/rdblens/rdblens/report/internal/sample"
)

func sampleCommand() command {
	return command{
		name:    "sample",
		summary: "write a realistic dump to try things on",
		about: `Writes the dump of an imaginary web shop: sessions, carts, products, orders and caches, in
every common type. Planted in it are six big keys, sessions and pages with no TTL, the data of a
retired service, badly formed names, an expiry storm, a stuck consumer group and a queue that is behind.

The same --keys and --seed give the same data. The dump is dated the last full quarter of an hour,
and its TTLs and recent events count from then. Redis 7.2 and later, and Valkey, can load it.
A file that exists is never replaced.`,
		examples: []example{
			{"Write a dump, and report on it", "rdblens sample -o shop.rdb && rdblens shop.rdb"},
			{"Try a million keys, with no file", "rdblens sample --keys 1000000 | rdblens -"},
		},
		define: defineSample,
	}
}

func defineSample(groups *flagGroups) action {
	options := sample.Options{Keys: 50_000}
	seed := int64(1)
	where := output.Request{Replace: output.ReplaceNothing}
	flags := groups.group("Sample")
	countFlag(flags, &options.Keys, "keys", "write `N` keys")
	countFlag(flags, &seed, "seed", "draw names and values from seed `N`")
	outputFlags(groups.group("Output"), &where, output.RDB)

	return func(ctx context.Context, env *console.Env, operands []string) error {
		if len(operands) > 0 {
			return console.Advise(console.Usagef("sample takes no input, but got %q", operands[0]), "Name the file to write with -o.")
		}
		// Rounded, so that runs made together agree on their expiry times too.
		options.Seed, options.SavedAt = uint64(seed), env.Now().Truncate(15*time.Minute)
		if err := options.Validate(); err != nil {
			return console.Usagef("--keys: %w", err)
		}
		outs, err := where.Open(env)
		if err != nil {
			return err
		}
		return outs.Write(func(out *output.Output) error { return sample.Write(ctx, out.Writer, options) })
	}
}
