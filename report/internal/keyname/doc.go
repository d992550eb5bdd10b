// Package keyname knows what can be told from one key's name: its shape, in which the sure identifiers are
// wildcards; the globs and family patterns that it matches; and its slot in a cluster.
package keyname
