package report

// A KeyWriter lists keys in one format. Encoding rows is apart from writing
// them, so that many goroutines can encode while the output stays in order.
type KeyWriter interface {
	// NewBatch returns an empty batch, for one goroutine.
	NewBatch() KeyBatch
	// WriteLong streams the row of a key whose name is too long to hold in escaped form.
	WriteLong(k *KeyView) error
	// Close ends the listing, and leaves the underlying writer open.
	Close() error
}

// A KeyBatch holds keys until it is their turn. Only Write must wait for other batches.
type KeyBatch interface {
	Add(k *KeyView)
	// Prepare does what it can ahead of Write. It need not be called.
	Prepare()
	// Write passes on the first keys, since a limit may fall inside the batch, and drops the rest.
	Write(keys int) error
}
