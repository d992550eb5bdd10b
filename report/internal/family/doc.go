// Package family sorts key names into families: the keys that one line of
// application code wrote, such as user:*:cart. docs/families.md explains the
// rules by an example.
//
// It works in three steps.
//
//  1. A [Buffer] turns each name into a shape, in which the sure identifiers,
//     such as numbers and UUIDs, are wildcards. That runs in parallel.
//  2. A [Table] sums the keys of each shape. If the shapes do not fit in memory,
//     it keeps a sample of them, and writes the others to a temporary file.
//  3. [Table.Result] folds the shapes into patterns, judging each position by all the
//     values that stand there. If it has only a sample, it first folds what the sample
//     proves, applies that to the file, and repeats this until the shapes fit.
//
// Nothing is decided before the last key is in, and samples are drawn by hash.
// So the counts are exact, and the same for any order of the keys and any shards.
package family
