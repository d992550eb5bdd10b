package keyname

import (
	"testing"
)

func TestShapes(t *testing.T) {
	for _, c := range []struct{ name, want string }{
		{"user:10086:cart", "user:*:cart"},
		{"user:-5:cart", "user:*:cart"},
		{"session:6f1c2a9e-3b7d-4c58-9e21-0a4b5c6d7e8f", "session:*"},
		{"cache:page:9f86d081884c7d659a2feaa0c55ad015", "cache:page:*"},
		{"rate:10.0.3.77:login", "rate:*:login"},
		{"rate:2001:db8::ff00:42:login", "rate:[*]:login"},
		{"rate:::ffff:10.0.3.77", "rate:[*]"},
		{"feed:42:2001:db8:1:2:3:4:5:6", "feed:*:[*]"},
		{"rate:::1", "rate:[*]"},
		{"device:00:1A:2B:3C:4D:5E:seen", "device:[*]:seen"},
		{"grid:1:20:300:4:5:6:7:8", "grid:*:*:*:*:*:*:*:*"},
		{"tokenSession6f1c2a9e-3b7d-4c58-9e21-0a4b5c6d7e8f", "tokenSession*"},
		{"stats:2026-12-25:views", "stats:*:views"},
		{"stats:2026-12-25T10:15:00.123Z", "stats:[*]"},
		{"stats:2026-12-25 10:15:00+01:00:views", "stats:[*]:views"},
		{"stats:2026-12-25T10:views", "stats:*:views"},
		{"stats:2026-W52", "stats:*"},
		{"otp:ann.lee+shop@example.co.uk", "otp:*"},
		{"login_ann@example.com", "login_*"},
		{"token_9f3a11c0de45b7aa01f2e3d4", "token_*"},
		{"order12345", "order*"},
		{"img/2026/12/4411.png", "img/*/*/*.png"},
		{"feed|991|home", "feed|*|home"},
		{"{user:42}:cart", "{user:*}:cart"},
		{"cart:{8812}", "cart:{*}"},
		{"pay:cus_N8x2LqT5vB7kWm", "pay:cus_*"},
		{"event:01JFX3Q9ZK8M4T6V2B7N5R1C0D", "event:*"},
		{"用户:1:购物车", "用户:*:购物车"},
		{"订单_20261225001", "订单_*"},

		// Words that look a little like identifiers.
		{"api:v2:s3:oauth2:feed", "api:v2:s3:oauth2:feed"},
		{"ec2:sha256:i18n:k8s:face:decade:utf8mb4", "ec2:sha256:i18n:k8s:face:decade:utf8mb4"},
		{"UserProfileCache:getOrderByIdV2:ACTIVE_USERS", "UserProfileCache:getOrderByIdV2:ACTIVE_USERS"},

		// The values of a query string.
		{"GET:/list?category=shoes&page=&sort=asc:gzip", `GET:/list\?category=*&page=*&sort=*:gzip`},
		{"search:lang=en&q=red+shoes", "search:lang=*&q=*"},
		{"go:/login?next=/cart?step=pay", `go:/login\?next=*`},
		{"metric:region=eu", "metric:region=eu"},
		{"sql:a = ? AND b = c", `sql:a = \? AND b = c`},

		// Binary identifiers, and text that is none.
		{"user:\x00\x01\x02A:cart", "user:*:cart"},
		{"user:\x00\x01\x02::cart", "user:[*]:cart"},
		{"user::A\x01\x00:cart", "user:[*]:cart"},
		{"u\x00\x00\x00\x00\x00:AB", "u[*]"},
		{"msga\x85\x01\x00", "msg*"},
		{"user_\x00\x85AB_cart", "user_*_cart"},
		{"edge:A\x01\x02\x00:B\x01\x02\x00", "edge:*:*"},
		{"celery\x06\x163", `celery\x06\x16*`},
		{"nul\x00byte", `nul\x00byte`},
		{"app:\xb6\xa9\xb5\xa5:123", `app:\xb6\xa9\xb5\xa5:*`}, // GBK
		{"user:1:cart\x00", `user:*:cart\x00`},

		// Spring
		{"spring:session:sessions:expires:33fdd1b6-b496-4b33-9f7d-df96679d32fe", "spring:session:sessions:expires:*"},
		{"spring:session:expirations:1798193700000", "spring:session:expirations:*"},
		{"products::4711", "products::*"},
		{"products::SimpleKey [12,5]", `products::SimpleKey \[*,*]`},
		{"\xac\xed\x00\x05t\x00\x0auser:12345", `\xac\xed\x00\x05t*user:*`},
		// Django
		{":1:django.contrib.sessions.cachex7k2m9q4w1z8r5t3y6u0p2a4s7d9f1gh", ":*:django.contrib.sessions.*"},
		{":1:views.decorators.cache.cache_page..GET.0b8a1f3c5d7e9f2a4c6e8b0d1f3a5c7e.d41d8cd98f00b204e9800998ecf8427e.en-us.UTC",
			":*:views.decorators.cache.cache_page..GET.*.en-us.UTC"},
		// Rails and Sidekiq
		{"_session_id:2::5d41402abc4b2a76b9719d911017c5925d41402abc4b2a76b9719d911017c592", "_session_id:*::*"},
		{"views/products/show:7a1156131a6928cb0026877f8b749ac9/products/23-20261225101500123456", "views/products/show:*/products/*"},
		{"stat:processed:2026-12-25", "stat:processed:*"},
		{"queue:default", "queue:default"},
		// Laravel and PHP
		{"laravel_database_laravel_cache_:Xq3vT8nRk1LmZp7WcY5bHs2JdF9gAe4UoN6iKt0B", "laravel_database_laravel_cache_:*"},
		{"laravel_database_queues:default:notify", "laravel_database_queues:default:notify"},
		{"PHPREDIS_SESSION:k5m2r8t1v7c3n9q4b6d0f2h8j1", "PHPREDIS_SESSION:*"},
		// Celery and BullMQ
		{"celery-task-meta-0d5e7c1a-8f3b-4a62-b9c4-1e2f3a4b5c6d", "celery-task-meta-*"},
		{"_kombu.binding.celery.pidbox", "_kombu.binding.celery.pidbox"},
		{"bull:emails:18231:logs", "bull:emails:*:logs"},
		{"bull:emails:stalled-check", "bull:emails:stalled-check"},

		{"", ""},
		{"a::b:", "a::b:"},
		{`star:*?[\`, `star:\*\?\[\\`},
		{"tab\there", `tab\x09here`},
	} {
		if got := string(NewShaper(":").Shape([]byte(c.name))); got != c.want {
			t.Errorf("%q has the shape %s, want %s", c.name, got, c.want)
		}
	}
}
