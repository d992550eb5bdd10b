package advice

import (
	"bytes"
	"slices"

	"github.com/rdblens/rdblens/report"
	"github.com/rdblens/rdblens/report/internal/library"
	"github.com/rdblens/rdblens/report/internal/values"
)

// compression says how to compress what a library's cache holds. Each line has been run: docs/advice.md has the releases.
//
// Neither of phpredis's settings is safe to advise. With redis.session.compression, a worker that does not have
// it yet destroys the sessions that it reads. OPT_COMPRESSION breaks Laravel's counters even on the cache's own connection.
var compression = map[library.Name]wording{
	library.Django: {
		effort: report.EffortConfig,
		how: []string{
			"# This takes two deploys, since a worker without the first fails on what the second writes.",
			"# 1. Make BACKEND django_redis.cache.RedisCache, which reads what Django's own RedisCache wrote but has other OPTIONS.",
			`#    In those, give "COMPRESSOR" the dotted path of this class, which inflates but does not yet deflate:`,
			"from django_redis.compressors.zlib import ZlibCompressor",
			`class InflateOnly(ZlibCompressor): min_length = float("inf")`,
			"# 2. Once every worker has that, change the option to:",
			`"COMPRESSOR": "django_redis.compressors.zlib.ZlibCompressor"`,
		},
	},
	library.Laravel: {
		effort:    report.EffortCode,
		condition: "Your own code puts and gets these values.",
		how: []string{
			"# Put gzcompress(serialize($value)), and get unserialize(gzuncompress($stored)). Have readers accept both forms first.",
			"# Leave phpredis's compression off: it breaks queues, and on the cache's own connection, Cache::increment after Cache::put.",
		},
	},
	library.Rails: {
		effort: report.EffortConfig,
		how:    []string{"# In the options of :redis_cache_store, which by default compresses only from 1 KB:", "compress: true, compress_threshold: 64"},
	},
}

func (it item) library() library.Name { return library.Name(it.Facts.Library) }

// canCompress reports whether the application or a setting can compress a family's values.
func (p *pricing) canCompress(row int) bool {
	return p.holdsOwnValues(row) || p.libraries.OfFamily(&p.report.Families[row]).Cached
}

// holdsOwnValues reports whether the application chooses what a family's keys hold, as far as a dump tells.
func (p *pricing) holdsOwnValues(row int) bool {
	layout := p.libraries.OfFamily(&p.report.Families[row])
	if layout != nil && layout.Library == library.Laravel {
		return len(p.sampled[row].Contents.Where(isLaravelSession)) == 0
	}
	return layout == nil || layout.NamedByApp
}

// isLaravelSession goes by the CSRF token, since sessions have the cache's prefix.
func isLaravelSession(c *values.Contents) bool {
	return isString(c.Key) && bytes.Contains(c.Elements[0].Head, []byte(`"_token"`))
}

// RunsJobs reports whether a library is a job queue, whose keys point to each other, so that only it may delete them.
func RunsJobs(name string) bool {
	return slices.Contains([]library.Name{library.Asynq, library.Bull, library.BullMQ, library.RQ, library.Sidekiq}, library.Name(name))
}
