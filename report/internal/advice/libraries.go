package advice

import (
	"slices"

	"github.com/rdblens/rdblens/report/internal/library"
)

// compression has the lines that turn on compression in the libraries that offer it.
var compression = map[library.Name][]string{
	library.Django: {
		"# In the OPTIONS of the django-redis cache:",
		`"COMPRESSOR": "django_redis.compressors.zlib.ZlibCompressor"`,
	},
	library.Laravel: {
		"# In the Redis options of config/database.php, with phpredis:",
		"'compression' => Redis::COMPRESSION_ZSTD",
	},
	library.PHPSession: {
		"# In php.ini, with phpredis 6.1 or later:",
		"redis.session.compression = zstd",
	},
	library.Rails: {
		"# In the options of :redis_cache_store, which by default compresses only from 1 KB:",
		"compress: true, compress_threshold: 256",
	},
}

func (it item) library() library.Name { return library.Name(it.Facts.Library) }

// CanCompress reports whether the values of a family can be compressed, given its library or "".
func CanCompress(name string) bool {
	return name == "" || compression[library.Name(name)] != nil
}

// HoldsOwnValues reports whether the application chooses what the keys of a library hold, as in a cache.
func HoldsOwnValues(name string) bool {
	return slices.Contains([]library.Name{"", library.Django, library.Laravel, library.Rails}, library.Name(name))
}

// RunsJobs reports whether a library is a job queue, whose keys point to each other, so that only it may delete them.
func RunsJobs(name string) bool {
	return slices.Contains([]library.Name{library.Asynq, library.BullMQ, library.RQ, library.Sidekiq}, library.Name(name))
}
