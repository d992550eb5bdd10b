package module

import "math/bits"

// A filter that is full grows by one more sub-filter, so each of these is a head and a list of them.

// readBloom reads RedisBloom's Bloom filter:
//
//	items filters [2+ options] [4+ expansion]
//	filters*{capacity error_rate hashes bits_per_item [1+ bits log2_bits] bitmap items}
func readBloom(r *Reader) {
	const chainBytes, linkBytes = 32, 64 // SBChain, SBLink
	r.expect("nnnn"[:2+r.version/2], func(r *Reader, f []field) {
		r.value.Elements = f[0].n
		r.note("sub-filters", f[1].n)
		r.allocate(chainBytes)
		r.allocate(linkBytes * f[1].n)
		layout := "nfnfnnsn"
		if r.version == 0 {
			layout = "nfnfsn"
		}
		r.repeat(f[1].n, layout, func(r *Reader, f []field) {
			r.value.Capacity += f[0].n
			r.allocate(f[len(f)-2].n)
		}, nil)
	})
}

// readCuckoo reads RedisBloom's cuckoo filter, which keeps one byte for an item:
//
//	filters buckets items [4+ deleted bucket_size max_iterations expansion]
//	filters*{[4+ buckets] slots}
func readCuckoo(r *Reader) {
	const filterBytes, subFilterBytes = 40, 16 // CuckooFilter, SubCF
	head := "nnnnnnn"
	if r.version < 4 {
		head = "nnn"
	}
	r.expect(head, func(r *Reader, f []field) {
		r.value.Elements = f[2].n
		r.note("sub-filters", f[0].n)
		r.allocate(filterBytes)
		r.allocate(subFilterBytes * f[0].n)
		layout := "s"
		if r.version >= 4 {
			layout = "ns"
			r.note("deleted", f[3].n)
		}
		r.repeat(f[0].n, layout, func(r *Reader, f []field) {
			slots := f[len(f)-1].n
			r.value.Capacity += slots
			r.allocate(slots)
		}, nil)
	})
}

// readValkeyBloom reads valkey-bloom's filter. All but the last sub-filter are full:
//
//	filters expansion error_rate tightening random_seed
//	filters*{capacity [items, of the last] bitmap}
func readValkeyBloom(r *Reader) {
	const objectBytes = 48 // BloomObject
	r.value.Measured = false
	r.expect("nnffn", func(r *Reader, f []field) {
		r.note("sub-filters", f[0].n)
		r.noteFloat("error rate", f[2].f)
		r.allocate(objectBytes)
		room := int64(1)
		if f[0].n > 1 { // a Vec grows to 4, then doubles
			room = max(4, int64(1)<<bits.Len64(uint64(f[0].n-1)))
		}
		r.allocate(pointerBytes * room)
		r.repeat(f[0].n-1, "ns", takeValkeySubFilter, func(r *Reader) { r.expect("nns", takeValkeySubFilter) })
	})
}

func takeValkeySubFilter(r *Reader, f []field) {
	const filterBytes, bloomBytes = 24, 184 // BloomFilter, and the Bloom of its crate
	r.value.Capacity += f[0].n
	r.value.Elements += f[len(f)-2].n
	r.allocate(filterBytes)
	r.allocate(bloomBytes)
	r.allocate(f[len(f)-1].n)
}
