package advice

import (
	"bytes"
	"slices"
	"strings"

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
	layout := p.libraries.OfFamily(&p.report.Families[row])
	return layout != nil && layout.Cached || p.holdsOwnValues(row)
}

// holdsOwnValues reports whether the application chooses what a family's keys hold, as far as a dump tells.
func (p *pricing) holdsOwnValues(row int) bool {
	layout := p.libraries.OfFamily(&p.report.Families[row])
	switch {
	case layout == nil:
		return !p.holdsJobs(row)
	case layout.Library == library.Laravel:
		return len(p.sampled[row].Contents.Where(isLaravelSession)) == 0
	}
	return layout.NamedByApp
}

// isOwn reports whether a family shows no sign of a library, known or not.
func (p *pricing) isOwn(row int) bool {
	return p.report.Families[row].Library == "" && !p.holdsJobs(row)
}

// holdsJobs reports whether a family is named like work, and starts as a queue does. A queue's IDs then point to it.
func (p *pricing) holdsJobs(row int) bool {
	pattern, separator := p.report.Families[row].Pattern, p.report.Settings.Separator
	prefix, _, _ := strings.Cut(string(pattern), separator)
	return (namesQueue.MatchString(string(pattern)) || namesWork.MatchString(string(pattern))) &&
		slices.ContainsFunc(p.queues, func(q report.Queue) bool { return strings.HasPrefix(q.Key, prefix+separator) })
}

// isLaravelSession goes by the CSRF token, since sessions have the cache's prefix.
func isLaravelSession(c *values.Contents) bool {
	return isString(c.Key) && bytes.Contains(c.Elements[0].Head, []byte(`"_token"`))
}

// runsJobs reports whether a library is a job queue, whose keys point to each other, so that only it may delete them.
func runsJobs(name string) bool {
	return slices.Contains([]library.Name{library.Asynq, library.Bull, library.BullMQ, library.RQ, library.Sidekiq}, library.Name(name))
}
