package testserver

import "fmt"

// A Bench is one of the benchmark workloads.
type Bench struct {
	Name     string
	Stresses string // what it makes a reader work at

	size  int // at scale 1, in the unit that write takes
	write func(s *script, size int)
}

// Benches lists the benchmark workloads.
func Benches() []Bench {
	return []Bench{
		{"mixed", "LZF, listpacks, every common type", 800_000, (*script).mixed},
		{"tiny", "the cost per key", 20_000_000, (*script).tiny},
		{"giant", "values of hundreds of megabytes", 10_000_000, (*script).giant},
		{"wild", "names with no structure", 5_000_000, (*script).wild},
	}
}

// Commands returns the workload at a multiple of its usual size. At scale 1 a dump has
// 0.2 to 1 GB, and its server needs a few gigabytes.
func (b Bench) Commands(seed uint64, scale float64) Workload {
	return stream(seed, func(s *script) { b.write(s, int(float64(b.size)*scale)) })
}

const (
	firstUser = 10_000_000
	epoch     = 1_700_000_000
)

// mixed is a web shop: about six keys a user, and a few keys that grow with all of them.
func (s *script) mixed(users int) {
	for n := range s.upTo(users) {
		s.shopper(n)
		if n%500 == 0 {
			s.fill("HSET", "product:"+itoa(n)+":skus", s.between(50, 900), func(i int) []string { return []string{"sku" + itoa(i), s.text(14)} })
		}
	}
	s.fill("ZADD", "followers:1", users, func(i int) []string { return []string{itoa(i), itoa(firstUser + i)} })
	s.fill("RPUSH", "risk:trail:42", users, func(int) []string { return []string{s.text(6)} })
	s.fill("SADD", "index:device", users/2, func(int) []string { return []string{s.token(20)} })
	s.send("SET", "cache:catalog", s.text(users))
	for i := range s.upTo(users / 10) {
		s.send("XADD", "events:orders", fmt.Sprintf("%d-0", epoch*1000+int64(i)), "order", itoa(i), "state", s.text(1))
	}
}

func (s *script) shopper(n int) {
	id := itoa(firstUser + n)
	session := fmt.Sprintf(`{"user":%s,"csrf":"%s","seen":"%s"}`, id, s.token(32), s.text(s.between(10, 80)))
	s.send("SET", "session:"+s.uuid(), session, "EX", itoa(s.between(hour, 2*day)))
	s.send("HSET", "user:"+id+":profile", "name", s.token(10), "email", "user"+id+"@example.com", "city", s.text(1),
		"level", itoa(s.between(1, 60)), "joined", itoa(epoch+n), "bio", s.text(s.between(1, 8)))
	s.send("SET", "order:detail:"+itoa(n*7+1), s.blob(s.between(60, 400)), "EX", itoa(30*day))
	s.send("SET", fmt.Sprintf("rate:10.%d.%d.%d:login", byte(n>>16), byte(n>>8), byte(n)), itoa(s.between(1, 99999)), "EX", itoa(2*hour))
	s.send("SET", "cache:page:"+s.hex(32), s.text(s.between(2, 40)))
	switch n % 3 {
	case 0:
		s.fill("RPUSH", "user:"+id+":feed", s.between(1, 60), func(int) []string { return []string{"post:" + itoa(s.between(1, 1e7))} })
	case 1:
		s.fill("SADD", "user:"+id+":cart", s.between(1, 20), func(int) []string { return []string{itoa(s.IntN(1e6))} })
	case 2:
		s.fill("ZADD", "user:"+id+":recent", s.between(1, 40), func(i int) []string { return []string{itoa(epoch + i), "sku" + itoa(s.between(1, 1e6))} })
	}
}

// tiny is short strings and nothing else.
func (s *script) tiny(keys int) {
	const keysPerCommand = wordsPerCommand / 2
	shapes := [...]string{"user:%d:seen", "order:state:%d", "item:%d:views", "lock:job:%d"}
	for first := 0; first < keys && !s.done; first += keysPerCommand {
		command := []string{"MSET"}
		for n := first; n < min(first+keysPerCommand, keys); n++ {
			command = append(command, fmt.Sprintf(shapes[n%len(shapes)], n), itoa(n*31))
		}
		s.send(command...)
	}
}

// giant is five keys so large that a reader which holds a value whole needs gigabytes.
func (s *script) giant(elements int) {
	s.fill("HSET", "giant:hash", elements, func(i int) []string { return []string{"field:" + itoa(i), "value-" + itoa(i*7919)} })
	s.fill("RPUSH", "giant:list", elements, func(i int) []string { return []string{"event-" + itoa(i)} })
	s.fill("ZADD", "giant:zset", elements/4, func(i int) []string { return []string{itoa(i), "member-" + itoa(i)} })
	prose := s.text(200_000)
	for range s.upTo(max(1, elements/50_000)) {
		s.send("APPEND", "giant:text", prose)
		s.send("APPEND", "giant:blob", s.blob(1<<20))
	}
}

// wild buries three families and one heavy key among names that share no prefix.
func (s *script) wild(keys int) {
	word := func() string {
		const letters = "ghijklmnopqrstuvwxyz" // so that no word is hexadecimal
		w := make([]byte, s.between(5, 9))
		for i := range w {
			w[i] = letters[s.IntN(len(letters))]
		}
		return string(w)
	}
	for range s.upTo(keys / 5) {
		s.send("MSET", s.token(22), "1", word()+":"+word()+":"+word(), "1", "search:"+word()+" "+word()+":hits", "1",
			"profile:"+word()+word()+":avatar", "1", "token_"+s.hex(24), "1")
	}
	s.send("SET", "rare:but:huge", s.blob(keys*8))
}
