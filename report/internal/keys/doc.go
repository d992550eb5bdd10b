// Package keys lists the keys of scans, and looks inside the keys of one name, in memory that does not depend on their size.
package keys
