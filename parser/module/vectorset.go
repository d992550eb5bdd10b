package module

import (
	"math"

	"github.com/rdblens/rdblens/parser"
)

// A vector set of Redis 8 is a graph of nodes in layers, and a dict from names to nodes. It is saved as:
//
//	dimension count options flags [input_dimension matrix]
//	count*{name [attributes] vector n:params id level layers*{links max_links ids... [worst]} norms}

// Sizes of the module's structs.
const (
	vectorSetBytes  = 112  // vsetObject
	graphBytes      = 1672 // HNSW
	graphNodeBytes  = 312  // hnswNode, without its layers
	graphLayerBytes = 24
	nodeValueBytes  = 16 // vsetNodeVal
)

type vectorState struct {
	nodeLayout               string
	matrixBytes, vectorBytes int64
	nodes, attributes        int64 // so far
	names                    nameSketch
	// latest is a ring of the nodes that MEMORY USAGE samples.
	latest [20]struct{ name, attributes int64 }

	// The current node.
	params        int64 // that are left
	layer, layers int64
	layerTrailer  int64 // params after a layer's links
	bottomLinks   int64 // the room for links in its lowest layer
}

func readVectorSet(r *Reader) {
	const hasMatrix, hasAttributes = 1, 2
	r.detail, r.vectors = parser.Contents, vectorState{nodeLayout: "ssnnn"}
	r.expect("nnnn", func(r *Reader, f []field) {
		r.value.Elements = f[1].n
		r.note("dimension", f[0].n)
		if names, i := [...]string{"f32", "int8", "bin"}, f[2].n&0xff; i < int64(len(names)) { // as VINFO has them
			r.noteWord("quantization", names[i])
		}
		if f[3].n&hasAttributes != 0 {
			r.vectors.nodeLayout = "sssnnn"
		}
		r.repeat(f[3].n&hasMatrix, "ns", func(r *Reader, f []field) { r.vectors.matrixBytes = f[1].n }, nextVector)
	})
}

func nextVector(r *Reader) {
	switch v := &r.vectors; {
	case r.value.Elements < 1:
		r.misfit = true
	case v.nodes < r.value.Elements:
		r.expect(v.nodeLayout, takeVector)
	default:
		dict, _ := r.server.EndDict()
		r.value.Bytes += r.allocation(vectorSetBytes) + r.allocation(graphBytes) + r.allocation(v.matrixBytes) + dict + v.names.dictBytes(r)
		r.value.Usage = v.usage()
	}
}

func takeVector(r *Reader, f []field) {
	v := &r.vectors
	sample := &v.latest[v.nodes%int64(len(v.latest))]
	v.nodes++
	v.names.add(f[0].text, f[0].n)
	sample.name, sample.attributes = r.server.String(f[0].n), 0
	if len(f) == len("sssnnn") && f[1].n > 0 {
		v.attributes++
		sample.attributes = r.server.String(f[1].n)
	}
	f = f[len(f)-4:]
	// From version 1, which the level's number also holds, a layer ends with its worst link.
	v.vectorBytes, v.params, v.layer, v.layers, v.layerTrailer = f[0].n, f[1].n-2, 0, f[3].n&0xff+1, min(f[3].n>>24&0xff, 1)
	r.value.Bytes += nodeValueBytes + sample.name + sample.attributes + r.allocation(v.vectorBytes) + r.allocation(graphNodeBytes+graphLayerBytes*v.layers)
	nextLayer(r)
}

func nextLayer(r *Reader) {
	if v := &r.vectors; v.layer == v.layers {
		r.repeat(v.params, "n", nil, nextVector)
		return
	}
	r.expect("nn", func(r *Reader, f []field) {
		v := &r.vectors
		if v.layer == 0 {
			v.bottomLinks = f[1].n
		}
		v.layer++
		v.params -= 2 + f[0].n + v.layerTrailer
		r.value.Bytes += r.allocation(pointerBytes * f[1].n)
		r.repeat(f[0].n+v.layerTrailer, "n", nil, nextLayer)
	})
}

// usage returns the module's own estimate, which takes a node to have 4/3 layers, and the latest nodes to be typical.
func (v *vectorState) usage() int64 {
	const guessedAttributeBytes, guessedIndexBytes = 64, 16
	var names, attributes, withAttributes int64
	for _, sample := range v.latest {
		names += sample.name
		attributes += sample.attributes
		withAttributes += min(sample.attributes, 1)
	}
	if withAttributes == 0 {
		attributes, withAttributes = guessedAttributeBytes, 1
	}
	perNode := graphNodeBytes + v.vectorBytes + pointerBytes*v.bottomLinks + names/min(v.nodes, int64(len(v.latest))) + guessedIndexBytes
	upperLayers := graphLayerBytes*v.nodes*4/3 + pointerBytes*(v.bottomLinks/2)*v.nodes/3
	return vectorSetBytes + graphBytes + v.matrixBytes + perNode*v.nodes + upperLayers + attributes/withAttributes*v.attributes
}

// A nameSketch sums up names that come in no order, which is all that bounded memory allows of a dict over them.
type nameSketch struct {
	count, bytes int64
	first        [keptText]byte
	shared       int // the length of the prefix that all have
}

func (s *nameSketch) add(start []byte, length int64) {
	if s.count == 0 {
		s.shared = copy(s.first[:], start)
	}
	shared := 0
	for shared < min(s.shared, len(start)) && s.first[shared] == start[shared] {
		shared++
	}
	s.count, s.bytes, s.shared = s.count+1, s.bytes+length, shared
}

// dictBytes is a fit: each name has a leaf, a share of the forks, and a node for what follows the digits that set it apart.
func (s *nameSketch) dictBytes(r *Reader) int64 {
	const leafAndForks, nodeHeader = 29, 12
	perName := int64(leafAndForks)
	if tail := s.bytes/max(s.count, 1) - int64(s.shared) - int64(math.Ceil(math.Log10(float64(s.count)))); tail > 0 {
		perName += r.allocation(nodeHeader+tail) + pointerBytes
	}
	return perName * s.count
}
