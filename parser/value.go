package parser

// A ValueDecoder reads values that stand alone, as DUMP gives them but without the version and the checksum:
//
//	[metadata] type:u8 value
type ValueDecoder struct {
	decoder decoder
	store   []byte
}

// A DecodedValue is what a [ValueDecoder] tells beside its calls of the Visitor.
type DecodedValue struct {
	*Entry            // without a name, and borrowed
	MetadataBytes int // before the type byte
	Limits        IdempotencyLimits
}

// IdempotencyLimits say how long, and how many of each producer's IDs, a stream remembers. They are zero before Redis 8.6.
type IdempotencyLimits struct {
	Seconds, IDs uint64
}

// NewValueDecoder returns a decoder for the types and the hash templates of r's dump. The visitor may be nil.
func (r *Reader) NewValueDecoder(visitor Visitor) *ValueDecoder {
	v := &ValueDecoder{decoder: newDecoder(visitor)}
	v.decoder.dialect = r.dialect
	return v
}

// Decode passes one value to the visitor. The error is an [*Error].
func (v *ValueDecoder) Decode(value string) (DecodedValue, error) {
	if cap(v.store) < len(value)+slack {
		v.store = newBuffer(len(value))
	}
	d := &v.decoder
	d.in, d.entry, d.stream.limits = cursor{buf: append(v.store[:0], value...)}, Entry{}, IdempotencyLimits{}
	c := &d.in
	if c.has(1) && c.buf[0] == opKeyMetadata && !d.valkey {
		d.keyAttribute(c.u8())
	}
	metadataBytes := c.pos
	code := c.u8()
	d.doing = "a value"
	if t := &d.types[code]; t.decode == nil {
		d.unknownRecord(code)
	} else {
		d.entry = Entry{Type: t.kind, Layout: t.layout, FieldTTLs: t.fieldTTLs}
		t.decode(d, t)
	}
	if c.has(1) {
		c.corrupt("more bytes follow the value")
	}
	if c.err != nil {
		return DecodedValue{}, d.error()
	}
	return DecodedValue{Entry: &d.entry, MetadataBytes: metadataBytes, Limits: d.stream.limits}, nil
}
