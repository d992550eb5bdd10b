package sample

import (
	"fmt"
	"strings"
	"time"

	"github.com/hdt3213/rdb/model"
)

func (s *shop) session(int) value {
	return stringValue(fmt.Sprintf(`{"user":%d,"csrf":"%s","locale":"en","login":%d,"trail":[%s]}`,
		s.userID(), s.hex(16), s.moment(), joined(s.few(40), ",", func() string { return `"/products/` + itoa(s.productID()) + `"` })))
}

func (s *shop) profile(n int) value {
	name := s.oneOf(firstNames)
	return fields("name", name, "email", strings.ToLower(name)+itoa(n)+"@example.com", "city", s.oneOf(cities),
		"level", itoa(s.few(10)), "joined", itoa(s.moment()), "avatar", "https://images.shop.example.com/avatars/"+s.hex(32)+".jpg")
}

func (s *shop) cart(int) value {
	cart := hashValue{}
	for range s.few(20) {
		cart["sku:"+itoa(s.productID())] = []byte(itoa(s.few(5)))
	}
	return cart
}

func (s *shop) viewed(int) value {
	return scored(s.few(50), s.rising(firstProduct, 30), s.rising(s.moment(), 3600))
}

func (s *shop) wishlist(int) value {
	id := s.rising(firstProduct, 40)
	return setValue(items(s.few(30), func() string { return itoa(id()) }))
}

func (s *shop) inbox(int) value {
	return listValue(items(s.few(20), func() string { return "Your " + s.title() + " was " + s.oneOf(states) }))
}

func (s *shop) order(int) value {
	lines := joined(s.few(8), ",", func() string {
		return fmt.Sprintf(`{"sku":%d,"quantity":%d,"price":%s}`, s.productID(), s.few(4), s.price())
	})
	return stringValue(fmt.Sprintf(`{"user":%d,"state":"%s","lines":[%s]}`, s.userID(), s.oneOf(states), lines))
}

func (s *shop) product(int) value {
	return fields("title", s.title(), "price", s.price(), "category", s.oneOf(categories), "about", s.remarks(s.few(6)))
}

func (s *shop) tags(int) value {
	return setValue{[]byte(s.oneOf(categories)), []byte(s.oneOf(adjectives)), []byte(s.oneOf(nouns))}
}

func (s *shop) reviews(int) value {
	return listValue(items(s.few(150), func() string { return fmt.Sprintf(`{"stars":%d,"text":"%s"}`, s.between(1, 5), s.remarks(s.few(4))) }))
}

func (s *shop) remarks(n int) string {
	return joined(n, " ", func() string { return s.oneOf(remarks) })
}

func (s *shop) counter(int) value { return stringValue(itoa(s.few(20_000))) }

func (s *shop) cachedPrice(int) value { return stringValue(s.price()) }

func (s *shop) lock(int) value { return stringValue(s.hex(16)) }

func (s *shop) results(int) value {
	return stringValue("[" + joined(s.few(60), ",", func() string { return itoa(s.productID()) }) + "]")
}

func (s *shop) page(int) value {
	return stringValue(`<ul class="product-grid">` + joined(2+s.few(50), "\n", func() string {
		return `<li class="product-card"><h3 class="product-card__title">` + s.title() + `</h3><button class="button button--primary">Add to cart</button></li>`
	}) + "</ul>")
}

// recommendations are a vector of floats, which does not compress.
func (s *shop) recommendations(int) value {
	vector := make([]byte, 32*4)
	for i := range vector {
		vector[i] = byte(s.Uint32())
	}
	return stringValue(vector)
}

func (s *shop) flags(int) value {
	return fields("new_checkout", "on", "free_shipping_over", "49", "search_backend", "v2", "maintenance", "off")
}

func (s *shop) catalog(int) value {
	return stringValue("[" + joined(s.many(2400), ",", func() string {
		return fmt.Sprintf(`{"title":"%s","category":"%s","currency":"EUR","in_stock":true,"ships_from":"central warehouse"}`, s.title(), s.oneOf(categories))
	}) + "]")
}

func (s *shop) stock(int) value {
	stock := hashValue{}
	for i := range s.many(5100) {
		stock[itoa(firstProduct+i)] = []byte(itoa(s.few(120)))
	}
	return stock
}

func (s *shop) salesRank(int) value {
	return scored(s.many(5100), s.rising(firstProduct, 2), s.rising(0, 3))
}

func (s *shop) failedJobs(int) value {
	return listValue(items(s.many(6000), func() string {
		return fmt.Sprintf(`{"template":"order_%s","attempts":5,"error":"mailbox unavailable"}`, s.oneOf(states))
	}))
}

func (s *shop) claims(int) value {
	id := s.rising(firstUser, 4)
	return setValue(items(s.many(5100), func() string { return itoa(id()) }))
}

func (s *shop) orderEvents(int) value {
	events := streamValue{fields: []string{"order", "state"}, entries: make([]streamEntry, s.many(5100))}
	second := s.rising(epoch, 90)
	for i := range events.entries {
		events.entries[i] = streamEntry{ms: int64(second()) * 1000, values: []string{itoa(firstOrder + i/len(states)), states[i%len(states)]}}
	}
	return events
}

// waitingJobs have had no worker for three hours. The newest is at the head.
func (s *shop) waitingJobs(int) value {
	const jobs, stopped = 1200, 3 * time.Hour
	n := 0
	return listValue(items(jobs, func() string {
		n++
		return fmt.Sprintf(`{"job":"SendInvoice","args":[%d],"enqueued_at":%d}`, firstOrder+jobs-n, s.savedAt.Add(-stopped/jobs*time.Duration(n)).Unix())
	}))
}

// paymentEvents come one a minute. One group keeps up, and the other has acknowledged nothing, and then stopped.
func (s *shop) paymentEvents(int) value {
	const entries, delivered = 1500, 1100
	events := streamValue{fields: []string{"order", "amount"}}
	for i := range entries {
		at := s.savedAt.Add(time.Duration(i-entries) * time.Minute)
		events.entries = append(events.entries, streamEntry{ms: at.UnixMilli(), values: []string{itoa(firstOrder + i), s.price()}})
	}
	events.groups = []streamGroup{{name: "analytics", read: delivered}, {name: "billing", read: entries, acknowledged: entries}}
	return events
}

func fields(pairs ...string) hashValue {
	h := hashValue{}
	for i := 0; i < len(pairs); i += 2 {
		h[pairs[i]] = []byte(pairs[i+1])
	}
	return h
}

func items(n int, item func() string) [][]byte {
	all := make([][]byte, n)
	for i := range all {
		all[i] = []byte(item())
	}
	return all
}

func scored(n int, member, score func() int) zsetValue {
	all := make(zsetValue, n)
	for i := range all {
		all[i] = &model.ZSetEntry{Member: itoa(member()), Score: float64(score())}
	}
	return all
}
