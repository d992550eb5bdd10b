package redact

// SumAlike returns rows in their order, with each added to the first that has the same pattern.
// Once names are hidden, several rows may have one.
func SumAlike[Row any](rows []Row, pattern func(*Row) string, add func(into, from *Row)) []Row {
	sums := rows[:0:0]
	places := map[string]int{}
	for i := range rows {
		row := &rows[i]
		if at, seen := places[pattern(row)]; seen {
			add(&sums[at], row)
			continue
		}
		places[pattern(row)] = len(sums)
		sums = append(sums, *row)
	}
	return sums
}
