package advice

import (
	"github.com/rdblens/rdblens/report"
	"github.com/rdblens/rdblens/report/internal/insight"
	"github.com/rdblens/rdblens/report/internal/scan"
)

// listedQueues is how many queues a report lists.
const listedQueues = 20

// queueOf describes a key that holds waiting work. What is scheduled for later is not waiting yet.
func queueOf(k *scan.Key, elements *elementWatcher) report.Queue {
	row := k.Row()
	return report.Queue{
		DB: row.DB, KeyName: row.KeyName, Source: row.Source, Type: row.Type,
		MemoryBytes: row.MemoryBytes, Waiting: k.Elements - elements.toCome, OldestSeconds: elements.oldestSeconds(),
	}
}

// longest returns the longest of some queues, in order.
func longest(queues []report.Queue, more ...report.Queue) []report.Queue {
	queues = append(queues, more...)
	insight.SortQueues(queues)
	return queues[:min(len(queues), listedQueues)]
}
