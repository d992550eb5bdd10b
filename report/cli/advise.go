package cli

func adviseCommand() command {
	return command{
		name:     "advise",
		operands: "INPUT...",
		summary:  "tell what to do about the memory, and how much each step frees",
		about: `Looks inside a sample of the values, and ranks the ways to free memory in two lists: savings, which
lose no data, and questions for the owner, which would delete some. The rest of the report follows.

` + aboutInputs + ` Advice saved as JSON is an input too.`,
		examples: []example{
			{"See the cheapest ways to free memory", "rdblens advise dump.rdb"},
			{"Bring a server of 24 MiB under 70%", "rdblens advise --maxmemory 24mb dump.rdb"},
			{"Save the advice, and a page to share", "rdblens advise dump.rdb -o advice.json -o advice.html"},
			{"Look into one family", "rdblens advise --family 'cache:page:*' dump.rdb"},
		},
		define: func(groups *flagGroups) action {
			f := newReportFlags(groups)
			f.scan.Advise = true
			return f.run
		},
	}
}
