package summary

import "github.com/rdblens/rdblens/report"

// expiryOf needs r's families and histograms. rowOf finds the family of a key, or returns -1.
func expiryOf(r *report.Report, peaks *ExpiryPeaks, rowOf func(name []byte) int) *report.Expiry {
	familyOf := func(name []byte) (report.Pattern, bool) {
		row := rowOf(name)
		if row < 0 {
			return "", false
		}
		return r.Families[row].Pattern, true
	}
	return &report.Expiry{Peaks: peaks.Rows(familyOf), Remaining: remaining(r.Histograms.TTL)}
}

// remaining reads off the TTL histogram what is left after three of its bounds.
func remaining(ttl []report.Bucket) []report.Remaining {
	var rows []report.Remaining
	for _, span := range []int64{hour, day, 7 * day} {
		left := report.Remaining{AfterSeconds: span / second, Keys: ttl[noTTLBucket].Keys, MemoryBytes: ttl[noTTLBucket].MemoryBytes}
		for _, bucket := range ttl[ttlScale.bucket(span):] {
			left.Keys += bucket.Keys
			left.MemoryBytes += bucket.MemoryBytes
		}
		rows = append(rows, left)
	}
	return rows
}
