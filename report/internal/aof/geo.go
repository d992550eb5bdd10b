package aof

import (
	"cmp"
	"math"
	"slices"
	"strings"
)

// A place is a member of a sorted set. Its score is a geohash: 26 bits of longitude interleaved
// with 26 of latitude. GEOADD is logged as ZADD, so only the searches that store are replayed.

const (
	geoBits      = 26
	maxLatitude  = 85.05112878
	earthRadius  = 6372797.560856 // in metres
	mercatorSpan = 20037726.37
	radians      = math.Pi / 180
)

type point struct{ lon, lat float64 }

// A cell is one of a grid that has 2^bits columns and as many rows.
type cell struct {
	x, y int64
	bits int
}

func cellAt(p point, bits int) cell {
	side := float64(int64(1) << bits)
	return cell{int64((p.lon + 180) / 360 * side), int64((p.lat + maxLatitude) / (2 * maxLatitude) * side), bits}
}

// moved wraps around the edges of the grid.
func (c cell) moved(dx, dy int64) cell {
	mask := int64(1)<<c.bits - 1
	return cell{(c.x + dx) & mask, (c.y + dy) & mask, c.bits}
}

func (c cell) corners() (southWest, northEast point) {
	corner := func(x, y int64) point {
		side := float64(int64(1) << c.bits)
		return point{-180 + float64(float64(x)/side*360), -maxLatitude + float64(float64(y)/side*(2*maxLatitude))}
	}
	return corner(c.x, c.y), corner(c.x+1, c.y+1)
}

// scores returns the range of the places in the cell, without its end.
func (c cell) scores() (from, to float64) {
	var hash int64
	for i := range c.bits {
		hash |= (c.x>>i&1<<1 | c.y>>i&1) << (2 * i)
	}
	shift := 2 * (geoBits - c.bits)
	return float64(hash << shift), float64((hash + 1) << shift)
}

func pointOf(score float64) point {
	c := cell{bits: geoBits}
	for i, hash := 0, int64(score); i < geoBits; i, hash = i+1, hash>>2 {
		c.x, c.y = c.x|hash>>1&1<<i, c.y|hash&1<<i
	}
	low, high := c.corners()
	return point{(low.lon + high.lon) / 2, (low.lat + high.lat) / 2}
}

// distance is the haversine formula.
func distance(a, b point) float64 {
	across, up := math.Sin((b.lon*radians-a.lon*radians)/2), b.lat*radians-a.lat*radians
	if across == 0 {
		return earthRadius * math.Abs(up)
	}
	up = math.Sin(up / 2)
	return 2 * earthRadius * math.Asin(math.Sqrt(float64(up*up)+float64(math.Cos(a.lat*radians)*math.Cos(b.lat*radians)*across*across)))
}

// A geoSearch is a circle, a box or a polygon, and what to store of the places in it.
type geoSearch struct {
	*call
	places *zset
	centre point
	// Half the width and height of a box, in metres. Both are the radius of a circle.
	halfWidth, halfHeight float64
	isBox                 bool
	polygon               []point
	unit                  float64 // in metres

	count          int64
	takesAny       bool
	farthestFirst  bool
	storesDistance bool
	refused        bool
}

func (g *geoSearch) fromPoint() { g.centre = point{g.float(), g.float()} }

func (g *geoSearch) fromMember() {
	score, ok := g.places.scores[g.word()]
	g.centre, g.refused = pointOf(score), !ok && g.places.len() > 0
}

var geoUnits = map[string]float64{"m": 1, "km": 1000, "ft": 0.3048, "mi": 1609.34}

func (g *geoSearch) setSize(halfWidth, halfHeight float64) {
	if g.unit = geoUnits[strings.ToLower(g.word())]; g.unit == 0 {
		g.fail()
	}
	g.halfWidth, g.halfHeight = halfWidth*g.unit, halfHeight*g.unit
}

func (g *geoSearch) byRadius() {
	radius := g.float()
	g.setSize(radius, radius)
}

// byPolygon measures distances from the mean of the corners.
func (g *geoSearch) byPolygon() {
	var x, y, z float64
	for n := g.call.count(); n > 0 && !g.failed; n-- {
		p := point{g.float(), g.float()}
		g.polygon = append(g.polygon, p)
		x += math.Cos(p.lat*radians) * math.Cos(p.lon*radians)
		y += math.Cos(p.lat*radians) * math.Sin(p.lon*radians)
		z += math.Sin(p.lat * radians)
	}
	g.centre, g.unit = point{math.Atan2(y, x) / radians, math.Atan2(z, math.Hypot(x, y)) / radians}, 1
}

// commonOption takes an option that all the searches have, or fails.
func (g *geoSearch) commonOption() {
	switch option := g.oneOf("ASC", "DESC", "COUNT", "ANY"); option {
	case "ASC", "DESC":
		g.farthestFirst = option == "DESC"
	case "COUNT":
		g.count = g.call.count()
	case "ANY":
		g.takesAny = true
	default:
		g.fail()
	}
}

func geoSearchStore(c *call) {
	target := c.key()
	g := &geoSearch{call: c, places: c.zsetOrEmpty()}
	for g.places != nil && c.more() {
		switch c.oneOf("FROMMEMBER", "FROMLONLAT", "BYRADIUS", "BYBOX", "BYPOLYGON", "STOREDIST") {
		case "FROMMEMBER":
			g.fromMember()
		case "FROMLONLAT":
			g.fromPoint()
		case "BYRADIUS":
			g.byRadius()
		case "BYBOX":
			g.isBox = true
			g.setSize(c.float()/2, c.float()/2)
		case "BYPOLYGON":
			g.byPolygon()
		case "STOREDIST":
			g.storesDistance = true
		default:
			g.commonOption()
		}
	}
	g.storeIn(target)
}

// geoRadiusKeys finds the key after the last STORE among the options, which begin at a given word.
func geoRadiusKeys(options int) func(dst, words []string) []string {
	return func(dst, words []string) []string {
		first := len(dst) + 1
		dst = append(dst, words[1])
		for c := (call{rest: words[options:]}); c.more(); c.word() {
			if c.oneOf("STORE", "STOREDIST") != "" && c.more() {
				dst = append(dst[:first], c.rest[0])
			}
		}
		return dst
	}
}

func geoRadius(from func(*geoSearch)) func(*call) {
	return func(c *call) {
		g := &geoSearch{call: c, places: c.zsetOrEmpty()}
		if g.places == nil {
			return
		}
		from(g)
		g.byRadius()
		var target *slot
		for c.more() {
			if option := c.oneOf("STORE", "STOREDIST"); option != "" {
				target, g.storesDistance = c.key(), option == "STOREDIST"
			} else {
				g.commonOption()
			}
		}
		g.storeIn(target)
	}
}

func (g *geoSearch) storeIn(target *slot) {
	if g.places == nil || target == nil || g.refused || g.failed {
		return
	}
	found := g.find()
	if g.count > 0 && g.count < int64(len(found)) {
		if g.takesAny && g.polygon != nil {
			g.fail() // which places Valkey meets first is not known
		} else if !g.takesAny {
			slices.SortStableFunc(found, func(a, b scored) int { return cmp.Compare(a.score, b.score) })
		}
		if g.farthestFirst && !g.takesAny {
			slices.Reverse(found)
		}
		found = found[:g.count]
	}
	result := newZSet()
	for _, place := range found {
		if g.storesDistance {
			result.set(place.member, place.score/g.unit)
		} else {
			result.set(place.member, g.places.scores[place.member])
		}
	}
	g.store(target, result)
}

// find returns the places in the shape with their distances, in the order in which a server meets them.
func (g *geoSearch) find() (found []scored) {
	for _, c := range g.cells() {
		from, to := c.scores()
		for rank := g.places.search(func(s scored) bool { return s.score >= from }); rank < g.places.len(); rank++ {
			place := g.places.at(rank)
			if place.score >= to {
				break
			}
			if p := pointOf(place.score); g.contains(p) {
				found = append(found, scored{distance(g.centre, p), place.member})
			}
		}
	}
	return found
}

func (g *geoSearch) contains(p point) bool {
	switch {
	case g.isBox:
		corner := point{g.centre.lon, p.lat}
		return distance(corner, g.centre) <= g.halfHeight && distance(p, corner) <= g.halfWidth
	case g.polygon == nil:
		return distance(g.centre, p) <= g.halfWidth
	}
	isInside := false // if a line to the east crosses an odd number of edges
	for i, a := range g.polygon {
		b := g.polygon[(i+len(g.polygon)-1)%len(g.polygon)]
		if (a.lat > p.lat) != (b.lat > p.lat) && p.lon < (b.lon-a.lon)*(p.lat-a.lat)/(b.lat-a.lat)+a.lon {
			isInside = !isInside
		}
	}
	return isInside
}

// cells returns the cell of the centre, and those of its neighbours that the shape reaches into. A server
// looks nowhere else, so it misses some places of a very large shape, and a replay must miss the same.
func (g *geoSearch) cells() (cells []cell) {
	if g.polygon != nil {
		return []cell{{}}
	}
	up := g.halfHeight / earthRadius / radians
	across := g.halfWidth / earthRadius / math.Cos((math.Abs(g.centre.lat)+up)*radians) / radians
	low, high := point{g.centre.lon - across, g.centre.lat - up}, point{g.centre.lon + across, g.centre.lat + up}

	middle := cellAt(g.centre, g.gridBits())
	_, north := middle.moved(0, 1).corners()
	_, east := middle.moved(1, 0).corners()
	south, _ := middle.moved(0, -1).corners()
	west, _ := middle.moved(-1, 0).corners()
	isTooFine := north.lat < high.lat || south.lat > low.lat || east.lon < high.lon || west.lon > low.lon
	if g.decoder.checksGeoDistance { // up to Redis 6.2.6
		edges := []point{{g.centre.lon, north.lat}, {g.centre.lon, south.lat}, {east.lon, g.centre.lat}, {west.lon, g.centre.lat}}
		isTooFine = slices.ContainsFunc(edges, func(edge point) bool { return distance(g.centre, edge) < g.reach() })
	}
	if middle.bits > 1 && isTooFine {
		middle = cellAt(g.centre, middle.bits-1)
	}
	southWest, northEast := middle.corners()
	for _, step := range [][2]int64{{0, 0}, {0, 1}, {0, -1}, {1, 0}, {-1, 0}, {1, 1}, {-1, 1}, {1, -1}, {-1, -1}} {
		dx, dy := step[0], step[1]
		isBeyond := dy < 0 && southWest.lat < low.lat || dy > 0 && northEast.lat > high.lat ||
			dx < 0 && southWest.lon < low.lon || dx > 0 && northEast.lon > high.lon
		if c := middle.moved(dx, dy); (!isBeyond || middle.bits < 2) && !slices.Contains(cells, c) {
			cells = append(cells, c)
		}
	}
	return cells
}

// reach is the distance from the centre to the farthest point of the shape.
func (g *geoSearch) reach() float64 {
	if g.isBox {
		return math.Hypot(g.halfWidth, g.halfHeight)
	}
	return g.halfWidth
}

// gridBits picks cells that are somewhat larger than the shape.
func (g *geoSearch) gridBits() int {
	reach, bits := g.reach(), -1
	if reach <= 0 {
		return geoBits
	}
	for ; reach < mercatorSpan; reach *= 2 {
		bits++
	}
	for _, latitude := range []float64{66, 80} { // cells are narrower near the poles
		if math.Abs(g.centre.lat) > latitude {
			bits--
		}
	}
	return min(max(bits, 1), geoBits)
}
