package redact

import (
	"encoding/base64"
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/rdblens/rdblens/report"
)

func TestMaskHidesTokensAndAddresses(t *testing.T) {
	for name, want := range map[string]string{
		"sess:Zk3-IDabe_x9QpLm2vR7tYw0NcHs8GfU":                             "sess:*",
		"sess:_k3-IDabe_x9QpLm2vR7tYw0NcHs8Gf-":                             "sess:*",
		"PHPREDIS_SESSION:k3j4h5g6f7d8s9a0q1u2e3r4t5":                       "PHPREDIS_SESSION:*",
		"celery-task-meta-a9cd1635-28e7-4db2-a148-4f00ef8e53bd":             "celery-task-meta-*",
		"tokenSessiona9cd1635-28e7-4db2-a148-4f00ef8e53bd":                  "tokenSession*",
		":1:django.contrib.sessions.cachehbzf2hfj0sqnw9kd2oi5ks6vhty7fcgw":  ":1:django.contrib.sessions.*",
		":1:template.cache.sidebar.c32d40f1c1bc5b38c7148f865c67e994":        ":1:template.cache.sidebar.*",
		"order_42_9f3a11c0de45b7aa_items":                                   "order_42_*_items",
		"fails:fay.silva79@example.com_198.51.163.178":                      "fails:*_*",
		"fails:leo@example.org_2001:db8:39c5:5ecc::6a1b":                    "fails:*_*",
		"reset:jos\u00e9+shop%40example.co.uk:code":                         "reset:*:code",
		"rate:2001:0db8:85a3:0000:0000:8a2e:0370:7334:count":                "rate:*:count",
		"rate:64:ff9b::c633:6407":                                           "rate:*",
		"rate:fe80::1:cart":                                                 "rate:*:cart",
		"rate:::ffff:203.0.113.9":                                           "rate:::ffff:*",
		"revoked:eyJhbGciOiJIUzI1NiJ9.eyJzdWIiOiIxMjM0NTYifQ.dBjftJeZ4CVP8": "revoked:*.*.*",
		"GET:/api/v2/files/aGVsbG8+d29y/bGQxMjM0NQ==":                       "GET:/api/v2/files/*",
		"cache:/u?email=ann.lee%2540corp.example":                           "cache:/u?email=*",
		`u:ann.lee\u0040corp.example`:                                       "u:*",
		"cache:/login?user=ann&password=sunshine99&page=2":                  "cache:/login?user=ann&password=*&page=2",
		"conn:redis://admin:hunter2pass@10.0.0.7:6379":                      "conn:redis://admin:*@*:6379",
		"device:ab\x9f\x00:\xfeQ:state":                                     "device:*:state",
		"\xac\xed\x00\x05t\x00\x0auser:12345":                               "*user:12345",
	} {
		if got := maskName(name, nil); got != want {
			t.Errorf("%q is masked as %q, want %q", name, got, want)
		}
	}
}

func TestMaskKeepsWordsAndNumbers(t *testing.T) {
	for name := range strings.FieldsSeq(`
		user:10086:cart users::1 feed::12:34 api:v2:s3:oauth2:i18n:sha256 用户:1:购物车 stats:2024-01-31T12:00:00 order1234
		products::products:detail:blue-lamp-cable-70230 httpcache::GET:https://api.example.com/v2/search?q=eco+lamp&page=282
		rlflx:42 bull:image-resize:stalled-check asynq:{critical}:t celery@worker1 getUserById:7 userID:9 HTTPServer:en-US
		FindByIndexNameSessionRepository.PRINCIPAL_NAME_INDEX_NAME:alice zhongguo:xiaoshou:dingdan thumbnails:640x480
		login_fail_consecutive_username_and_ip laravel_database_laravel_cache_ 1798329600000 ec2-us-east-1:x86_64
		postgresql:healthcheck rabbitmq:jwtblacklist a*b cfg:1 txn:2 vpn:pbx:wfm pbkdf2:3 getUserByIdV2:4`) {
		if got := maskName(name, nil); got != name {
			t.Errorf("%q is masked as %q", name, got)
		}
	}
}

func TestMaskOfPatterns(t *testing.T) {
	for pattern, want := range map[string]string{
		`sess:*-IDabe`:                      `sess:*`,
		`rate:*:db8:2b0:*::*`:               `rate:*`,
		`cache:*:*::*`:                      `cache:*:*::*`,
		`rate:[*]`:                          `rate:[*]`,
		`user:*@example.com:cart`:           `user:*:cart`,
		`cart:9f3a11c0de45b7aa**`:           `cart:**`,
		`cart:9f3a11c0de45b7aa*:items`:      `cart:*:items`,
		`device:a\x9f\x00Q:state`:           `device:*:state`,
		`\xac\xed\x00\x05t*user:*`:          `\xac\xed\x00\x05t*user:*`,
		`tokenSession*`:                     `tokenSession*`,
		`bull:webhooks:order-*-v2`:          `bull:webhooks:order-*-v2`,
		`:*:django.contrib.sessions.cache*`: `:*:django.contrib.sessions.cache*`,
	} {
		if got := MaskPattern(pattern); got != want {
			t.Errorf("%s is masked as %s, want %s", pattern, got, want)
		}
	}
}

// These have no family to go by. A token counts as shown if any of its letters or digits is left. In Base64 that is an end that reads as a word.
func TestMaskOfRandomTokens(t *testing.T) {
	const digits, small, draws = "0123456789", "abcdefghijklmnopqrstuvwxyz", 2000
	capitals := strings.ToUpper(small)
	random := rand.New(rand.NewPCG(1, 2))
	from := func(alphabet string, length int) func() string {
		return func() string {
			token := make([]byte, length)
			for i := range token {
				token[i] = alphabet[random.IntN(len(alphabet))]
			}
			return string(token)
		}
	}
	for _, style := range []struct {
		name      string
		draw      func() string
		mostShown int
	}{
		{"express-session", from(digits+small+capitals+"-_", 32), 20},
		{"nanoid", from(digits+small+capitals+"-_", 21), 20},
		{"Base64", func() string {
			return base64.StdEncoding.EncodeToString([]byte(from(digits+"\x80\xff\x13\xa7\xd9", 20)()))
		}, 20},
		{"Laravel", from(digits+small+capitals, 40), 0},
		{"Django", from(digits+small, 32), 0},
		{"PHP", from(digits+small[:22], 26), 0},
		{"ULID", from(digits+"ABCDEFGHJKMNPQRSTVWXYZ", 26), 0},
		{"16 hex digits", from(digits+"abcdef", 16), 4},
		{"16 of Base62", from(digits+small+capitals, 16), 4},
		{"20 small letters", from(small, 20), 100},
	} {
		var shown []string
		for range draws {
			token := style.draw()
			if got := maskName("key:"+token, nil); strings.Trim(got[len("key:"):], "*-_+/=") != "" {
				shown = append(shown, fmt.Sprint(token, " as ", got))
			}
		}
		if len(shown) > style.mostShown {
			t.Errorf("%s: %d of %d tokens show, such as %q", style.name, len(shown), draws, shown[:min(len(shown), 6)])
		}
	}
}

func TestMaskGoesByTheFamilyToo(t *testing.T) {
	names := newNames(Mask, DataSet{Families: []report.Family{{Pattern: "sess:*"}, {Pattern: "url:*"}, {Pattern: "user:*:cart"}}, Separator: ":"})
	for name, want := range map[string]string{
		"sess:Harp-9uSQDI6ctmlu8wsAmYsjHTzhP_tec": "sess:*",
		"url:kiQo7an":                  "url:*",
		"url:UMSY2RYNUMSYOGAH":         "url:*",
		"url:x548cmenoq7f":             "url:*",
		"url:fflajwtsounxiqoulafkugsm": "url:*",
		"url:iphone15promax":           "url:iphone15promax",
		"url:internationalization":     "url:internationalization",
		"url:SO202401310042":           "url:SO202401310042",
		"url:1798329600000123":         "url:1798329600000123",
		"user:johnSmith:cart":          "user:johnSmith:cart",
		"user:1042:cart":               "user:1042:cart",
	} {
		if got, hidden := names.Name([]byte(name)); got != want || hidden != (name != want) {
			t.Errorf("%s is masked as %s (hidden: %v), want %s", name, got, hidden, want)
		}
	}
}
