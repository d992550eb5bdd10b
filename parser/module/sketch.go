package module

// readCountMin reads: width depth total counters
func readCountMin(r *Reader) {
	const sketchBytes = 32 // CMSketch
	r.expect("nnns", func(r *Reader, f []field) {
		r.value.Elements = f[0].n * f[1].n
		r.note("width", f[0].n)
		r.note("depth", f[1].n)
		r.note("total count", f[2].n)
		r.allocate(sketchBytes)
		r.allocate(f[3].n)
	})
}

// readTopK reads: k width depth decay buckets heap k*{item}. An item ends in a NUL, and an empty place is just that.
func readTopK(r *Reader) {
	const listBytes = 2088 // TopK, with its table of 256 decays
	r.expect("nnnfss", func(r *Reader, f []field) {
		r.value.Capacity = f[0].n
		r.note("width", f[1].n)
		r.note("depth", f[2].n)
		r.allocate(listBytes)
		r.allocate(f[4].n)
		r.allocate(f[5].n)
		r.repeat(f[0].n, "s", func(r *Reader, f []field) {
			if f[0].n > 1 {
				r.value.Elements++
				r.value.Bytes += r.allocation(f[0].n)
			}
		}, nil)
	})
}

// readTDigest reads a digest, which allocates room for all its centroids at once:
//
//	compression min max capacity centroids unmerged compressions weight unmerged_weight
//	centroids*{mean} centroids*{weight}
func readTDigest(r *Reader) {
	const digestBytes, numberBytes = 80, 8 // td_histogram
	r.expect("fffnnnnff", func(r *Reader, f []field) {
		r.value.Capacity, r.value.Elements = f[3].n, f[4].n
		r.noteFloat("compression", f[0].f)
		r.noteFloat("observations", f[7].f)
		r.allocate(digestBytes)
		r.allocate(numberBytes * f[3].n)
		r.allocate(numberBytes * f[3].n)
		r.repeat(f[4].n, "ff", nil, nil)
	})
}
