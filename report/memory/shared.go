package memory

import "github.com/rdblens/rdblens/parser"

// SharedIntegers returns how many integers, from 0 on, the server that wrote a dump may hold once for all the keys that have them.
func SharedIntegers(info parser.Info) int64 {
	var writer Model
	writer.becomeWriterOf(info)
	if !writer.sharesIntegers {
		return 0
	}
	return sharedIntegers
}
