//go:build linux

package main

// soughtText is in one key of the mixed dump.
const soughtText = "user10000042@example.com"

// contents measures the commands that read every byte of every value.
func (b *bench) contents(dumps []dump) (string, error) {
	t := newTable("Comparing and searching values, on two cores", "Command", "Dump", "Time", "Beside the reports", "Its target", "Peak memory", "Its budget")
	for _, d := range []dump{named(dumps, "mixed"), named(dumps, "tiny"), named(dumps, "giant")} {
		r, err := b.race(b.report(2, d.path),
			program(2, b.rdblens, "diff", "--keys", d.path, d.path),
			program(2, b.rdblens, "keys", "--contains", soughtText, d.path))
		if err != nil {
			return "", err
		}
		report, diff, search := r[0], r[1], r[2]
		var diffTarget, searchTarget string
		if d.Name == "mixed" {
			diffTarget, searchTarget = "4×", "3×"
		}
		const sides = 2
		t.row("`diff --keys`, with itself", d.Name, diff.time(), times(diff.over(report)/sides), diffTarget, diff.memory(), "96 MiB")
		t.row("`keys --contains`", d.Name, search.time(), times(search.over(report)), searchTarget, search.memory(), "64 MiB")
	}
	return t.String(), nil
}
