package library

// The types, as TYPE replies.
const (
	str     = "string"
	list    = "list"
	set     = "set"
	zset    = "zset"
	hash    = "hash"
	stream  = "stream"
	anyType = ""
)

// distinctive is a layout that shows by itself whose key it is.
func distinctive(pattern, typ string) Layout {
	return Layout{Pattern: pattern, Type: typ, distinctive: true}
}

// ordinary is a layout that any software might have.
func ordinary(pattern, typ string) Layout {
	return Layout{Pattern: pattern, Type: typ}
}

func namedByApp(l Layout) Layout {
	l.NamedByApp = true
	return l
}

func cached(l Layout) Layout {
	l.Cached = true
	return l
}

// libraries is the table of layouts. docs/families.md says how each was confirmed.
var libraries = []library{
	{
		name: BullMQ, defaultName: "bull",
		signs: []Layout{ordinary("<name>:*:meta", hash), ordinary("<name>:*:id", str), ordinary("<name>:*:events", stream)},
		layouts: []Layout{
			distinctive("<name>:*:wait", list),
			distinctive("<name>:*:paused", list),
			distinctive("<name>:*:active", list),
			distinctive("<name>:*:prioritized", zset),
			distinctive("<name>:*:waiting-children", zset),
			distinctive("<name>:*:delayed", zset),
			distinctive("<name>:*:completed", zset),
			distinctive("<name>:*:failed", zset),
			distinctive("<name>:*:events", stream),
			distinctive("<name>:*:meta", hash),
			distinctive("<name>:*:id", str),
			distinctive("<name>:*:pc", str),
			distinctive("<name>:*:marker", zset),
			distinctive("<name>:*:stalled-check", str),
			distinctive("<name>:*:repeat", zset),
			distinctive("<name>:*:repeat:*", hash),
			distinctive("<name>:*:repeat:*:*", hash),
			distinctive("<name>:*:de:**", str),
			distinctive("<name>:*:*:logs", list),
			distinctive("<name>:*:*:lock", str),
			distinctive("<name>:*:*:dependencies", set),
			distinctive("<name>:*:*:processed", hash),
			distinctive("<name>:*:*", hash),
			// A policy's family may take all queues, or all of one.
			distinctive(`<name>:\*\*`, anyType),
			distinctive(`<name>:*:\*\*`, anyType),
			ordinary("<name>:**", anyType),
		},
	},
	{
		name: Asynq,
		layouts: []Layout{
			distinctive("asynq:{*}:t:**", hash),
			distinctive("asynq:{*}:pending", list),
			distinctive("asynq:{*}:active", list),
			distinctive("asynq:{*}:g:**", zset),
			distinctive("asynq:{*}:scheduled", zset),
			distinctive("asynq:{*}:retry", zset),
			distinctive("asynq:{*}:completed", zset),
			distinctive("asynq:{*}:archived", zset),
			distinctive("asynq:**", anyType),
		},
	},
	{
		name: RQ,
		layouts: []Layout{
			distinctive("rq:job:*", hash),
			distinctive("rq:results:*", stream),
			distinctive("rq:queue:**", list),
			distinctive("rq:wip:**", zset),
			distinctive("rq:deferred:**", zset),
			distinctive("rq:scheduled:**", zset),
			distinctive("rq:finished:**", zset),
			distinctive("rq:failed:**", zset),
			distinctive("rq:canceled:**", zset),
			distinctive("rq:queues", set),
			distinctive("rq:worker:*", hash),
			distinctive(`rq:\*\*`, anyType),
			ordinary("rq:**", anyType),
		},
	},
	{
		name: Celery, defaultName: "celery",
		signs: []Layout{ordinary("_kombu.binding.<name>", set)},
		layouts: []Layout{
			distinctive("celery-task-meta-*", str),
			distinctive("celery-taskset-meta-*", anyType),
			distinctive("_kombu.binding.**", set),
			distinctive("*.reply.celery.pidbox*", list),
			distinctive(`*\x06\x16*`, list), // one for each priority
			ordinary("<name>", list),
			ordinary("unacked", hash),
			ordinary("unacked_index", zset),
			ordinary("unacked_mutex", str),
		},
	},
	{
		name:  Sidekiq,
		signs: []Layout{ordinary("queues", set), ordinary("queue:*", list)},
		layouts: []Layout{
			distinctive("stat:processed", str),
			ordinary("stat:failed", str),
			ordinary("stat:processed:*", str),
			ordinary("stat:failed:*", str),
			ordinary("queues", set),
			ordinary("processes", set),
			ordinary("queue:**", list),
			ordinary("schedule", zset),
			ordinary("retry", zset),
			ordinary("dead", zset),
			ordinary("j|**", hash), // the metrics of Sidekiq 7
			ordinary("h|**", str),
		},
	},
	{
		name: Django,
		layouts: []Layout{
			cached(distinctive("*:*:django.contrib.sessions.cache*", str)),
			cached(distinctive("*:*:views.decorators.cache.**", str)),
			cached(distinctive("*:*:template.cache.**", str)),
			// With an empty KEY_PREFIX, the version comes first. In a family's pattern it may be a star.
			namedByApp(distinctive(":1:**", str)),
			namedByApp(distinctive(`:\*:**`, str)),
		},
	},
	{
		name: Rails,
		layouts: []Layout{
			cached(distinctive("_session_id:**", str)),
			cached(distinctive("*:_session_id:**", str)),
			distinctive("rack:session:**", str),
			cached(distinctive("views/**", str)),
			cached(distinctive("*:views/**", str)),
		},
	},
	{
		name: Laravel,
		layouts: []Layout{
			distinctive("*_database_*_cache:**", anyType),
			distinctive("*_database_*_cache_**", anyType),
			distinctive("*-database-*-cache-**", anyType),
			distinctive("laravel_cache**", anyType),
			distinctive("*database*queues:*", list),
			distinctive("*database*queues:*:reserved", zset),
			distinctive("*database*queues:*:delayed", zset),
			distinctive("*database*queues:*:notify", list),
		},
	},
	{
		name: SpringSession, defaultName: "spring:session",
		layouts: []Layout{
			distinctive("<name>:sessions:*", hash),
			distinctive("<name>:**", anyType),
			// With a namespace of the application's own.
			distinctive("*:index:org.springframework.session.**", set),
			distinctive("*:*:index:org.springframework.session.**", set),
		},
	},
	{
		name: Redisson,
		layouts: []Layout{
			distinctive("redisson:tomcat_session:*", hash),
			distinctive("redisson_delay_queue:**", list),
			distinctive("redisson_delay_queue_timeout:**", zset),
			distinctive("redisson_**", anyType),
			distinctive("redisson:**", anyType),
			distinctive("*}:redisson_*", anyType),
			distinctive("*:*}:redisson_*", anyType),
		},
	},
	{name: ExpressSession, layouts: []Layout{distinctive("sess:*", str)}},
	{
		name: PHPSession,
		layouts: []Layout{
			distinctive("PHPREDIS_SESSION:*_LOCK", str),
			distinctive("PHPREDIS_SESSION:*", str),
			distinctive("PHPREDIS_CLUSTER_SESSION:*", str),
		},
	},
}
