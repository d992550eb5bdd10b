package sample

import (
	"fmt"
	"slices"
	"strings"
	"time"
)

// A value is the commands that make it, with no name for the key.
type value = [][]string

func command(name string, words ...string) value { return value{append([]string{name, ""}, words...)} }

func scored(n int, member, score func() int) value {
	var pairs []string
	for range n {
		m := member()
		pairs = append(pairs, itoa(score()), itoa(m))
	}
	return command("ZADD", pairs...)
}

func (s *shop) session(int) value {
	return command("SET", fmt.Sprintf(`{"user":%d,"csrf":"%s","locale":"en","login":%d,"trail":[%s]}`,
		s.userID(), s.hex(16), s.moment(), joined(s.few(40), ",", func() string { return `"/products/` + itoa(s.productID()) + `"` })))
}

func (s *shop) profile(n int) value {
	name := s.oneOf(firstNames)
	return command("HSET", "name", name, "email", strings.ToLower(name)+itoa(n)+"@example.com", "city", s.oneOf(cities),
		"level", itoa(s.few(10)), "joined", itoa(s.moment()), "avatar", "https://images.shop.example.com/avatars/"+s.hex(32)+".jpg")
}

func (s *shop) cart(int) value {
	var pairs []string
	for range s.few(20) {
		pairs = append(pairs, "sku:"+itoa(s.productID()), itoa(s.few(5)))
	}
	return command("HSET", pairs...)
}

func (s *shop) viewed(int) value {
	return scored(s.few(50), s.rising(firstProduct, 30), s.rising(s.moment(), 3600))
}

func (s *shop) wishlist(int) value {
	id := s.rising(firstProduct, 40)
	return command("SADD", drawn(s.few(30), func() string { return itoa(id()) })...)
}

func (s *shop) inbox(int) value {
	return command("RPUSH", drawn(s.few(20), func() string { return "Your " + s.title() + " was " + s.oneOf(states) })...)
}

func (s *shop) order(int) value {
	lines := joined(s.few(8), ",", func() string {
		return fmt.Sprintf(`{"sku":%d,"quantity":%d,"price":%s}`, s.productID(), s.few(4), s.price())
	})
	return command("SET", fmt.Sprintf(`{"user":%d,"state":"%s","lines":[%s]}`, s.userID(), s.oneOf(states), lines))
}

func (s *shop) product(int) value {
	return command("HSET", "title", s.title(), "price", s.price(), "category", s.oneOf(categories), "about", s.remarks(s.few(6)))
}

func (s *shop) tags(int) value {
	return command("SADD", s.oneOf(categories), s.oneOf(adjectives), s.oneOf(nouns))
}

func (s *shop) reviews(int) value {
	return command("RPUSH", drawn(s.few(150), func() string { return fmt.Sprintf(`{"stars":%d,"text":"%s"}`, s.between(1, 5), s.remarks(s.few(4))) })...)
}

func (s *shop) remarks(n int) string {
	return joined(n, " ", func() string { return s.oneOf(remarks) })
}

func (s *shop) counter(int) value { return command("SET", itoa(s.few(20_000))) }

func (s *shop) cachedPrice(int) value { return command("SET", s.price()) }

func (s *shop) lock(int) value { return command("SET", s.hex(16)) }

func (s *shop) results(int) value {
	return command("SET", "["+joined(s.few(60), ",", func() string { return itoa(s.productID()) })+"]")
}

func (s *shop) page(int) value {
	return command("SET", `<ul class="product-grid">`+joined(2+s.few(50), "\n", func() string {
		return `<li class="product-card"><h3 class="product-card__title">` + s.title() + `</h3><button class="button button--primary">Add to cart</button></li>`
	})+"</ul>")
}

// recommendations are a vector of small signed numbers, which does not compress.
func (s *shop) recommendations(int) value {
	vector := make([]byte, 128)
	for i := range vector {
		vector[i] = byte(s.Uint32()%64 - 32)
	}
	return command("SET", string(vector))
}

func (s *shop) flags(int) value {
	return command("HSET", "new_checkout", "on", "free_shipping_over", "49", "search_backend", "v2", "maintenance", "off")
}

func (s *shop) catalog(int) value {
	return command("SET", "["+joined(s.many(2400), ",", func() string {
		return fmt.Sprintf(`{"title":"%s","category":"%s","currency":"EUR","in_stock":true,"ships_from":"central warehouse"}`, s.title(), s.oneOf(categories))
	})+"]")
}

func (s *shop) stock(int) value {
	var pairs []string
	for i := range s.many(5100) {
		pairs = append(pairs, itoa(firstProduct+i), itoa(s.few(120)))
	}
	return command("HSET", pairs...)
}

func (s *shop) salesRank(int) value {
	return scored(s.many(5100), s.rising(firstProduct, 2), s.rising(0, 3))
}

func (s *shop) failedJobs(int) value {
	return command("RPUSH", drawn(s.many(6000), func() string {
		return fmt.Sprintf(`{"template":"order_%s","attempts":5,"error":"mailbox unavailable"}`, s.oneOf(states))
	})...)
}

func (s *shop) claims(int) value {
	id := s.rising(firstUser, 4)
	return command("SADD", drawn(s.many(5100), func() string { return itoa(id()) })...)
}

func (s *shop) orderEvents(int) (events value) {
	second := s.rising(epoch, 90)
	for i := range s.many(5100) {
		events = append(events, command("XADD", itoa(second())+"000-0", "order", itoa(firstOrder+i/len(states)), "state", states[i%len(states)])...)
	}
	return events
}

// waitingJobs have had no worker for three hours. The newest is at the head.
func (s *shop) waitingJobs(int) value {
	const jobs, stopped = 1200, 3 * time.Hour
	n := 0
	return command("RPUSH", drawn(jobs, func() string {
		n++
		return fmt.Sprintf(`{"job":"SendInvoice","args":[%d],"enqueued_at":%d}`, firstOrder+jobs-n, s.savedAt.Add(-stopped/jobs*time.Duration(n)).Unix())
	})...)
}

// paymentEvents come one a minute. One group keeps up, and the other has acknowledged nothing, and then stopped.
func (s *shop) paymentEvents(int) value {
	const entries, delivered = 1500, 1100
	events := value{{"XGROUP", "CREATE", "", "analytics", "0", "MKSTREAM"}, {"XGROUP", "CREATE", "", "billing", "0"}}
	for i := range entries {
		id := fmt.Sprint(s.savedAt.Add(time.Duration(i-entries) * time.Minute).UnixMilli())
		read := func(group string) value { // as a server logs XREADGROUP
			return command("XCLAIM", group, group+"-1", "0", id, "TIME", id, "RETRYCOUNT", "1", "FORCE", "LASTID", id)
		}
		events = append(events, slices.Concat(command("XADD", id, "order", itoa(firstOrder+i), "amount", s.price()), read("billing"), command("XACK", "billing", id))...)
		if i < delivered {
			events = append(events, read("analytics")...)
		}
	}
	return events
}
