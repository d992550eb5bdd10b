// Package text spells names, sizes, counts and durations, and reads them back, so that every flag, policy
// and output spells them alike. Names are arbitrary bytes, and are escaped on their way to people.
package text
