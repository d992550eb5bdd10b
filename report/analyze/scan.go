package analyze

import "github.com/rdblens/rdblens/report/internal/scan"

// A Dump is one input: its Name, and in Src its uncompressed bytes.
type Dump = scan.Dump

// Open reads d up to its first key.
func Open(d Dump, o *Options) (*scan.Scan, error) {
	selector, err := o.Selector()
	if err != nil {
		return nil, err
	}
	return scan.Open(d, scan.Options{Selector: selector, Big: o.Big, Server: o.Server, ServerConfig: o.Config, Allocator: o.allocator()})
}
