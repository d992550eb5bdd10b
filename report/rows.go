package report

// SumAlike returns rows in their order, with each added to the first that has the same name. It leaves rows as they were.
func SumAlike[Row any, Name comparable](rows []Row, name func(*Row) Name, add func(into, from *Row)) []Row {
	sums := rows[:0:0]
	places := map[Name]int{}
	for i := range rows {
		row := &rows[i]
		if at, seen := places[name(row)]; seen {
			add(&sums[at], row)
			continue
		}
		places[name(row)] = len(sums)
		sums = append(sums, *row)
	}
	return sums
}
