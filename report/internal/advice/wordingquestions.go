package advice

import (
	"fmt"
	"strings"

	"github.com/rdblens/rdblens/report"
	"github.com/rdblens/rdblens/report/internal/library"
	"github.com/rdblens/rdblens/report/internal/text"
)

// A question's lines get pasted too. So its commands only look, and a comment names the step that deletes.

func idleKeys(it item) wording {
	return wording{
		effort:  report.EffortCommand,
		summary: fmt.Sprintf("In %s, %s gone unused for over %d days.", it.Pattern, text.Counted(it.Keys, "key")+text.Plural(it.Keys, " has", " have"), idleDays),
		condition: "Nothing needs them. A key also looks idle if a quarterly job reads it, if clients only test it with EXISTS, TYPE or TTL, " +
			"or if it is read on a replica or primary other than the one that saved the dump.",
		how:  []string{it.look(fmt.Sprintf("--idle-over %dd", idleDays)), "# Once the owner agrees, rdblens plan delete takes the same selection."},
		cost: "The keys are gone.",
	}
}

func shortenTTL(it item) wording {
	return wording{
		effort: report.EffortCode,
		summary: fmt.Sprintf("In %s, %s over a week to live, the longest %s. The price is what a TTL of a week would have freed a week from now.",
			it.Pattern, text.Counted(it.Keys, "key")+text.Plural(it.Keys, " has", " have"), text.Seconds(it.Facts.TTLSeconds)),
		condition: "A key that is gone early can be made again, or is not missed. That is not so of revoked tokens, or of records that stop a repeat.",
		how: []string{it.look(), "# Once the owner has chosen a TTL, set it in the code that writes the keys.",
			"# For those that are there, rdblens plan expire has the option --shorten."},
		cost: "The keys are gone sooner, so a cache misses more often, and a session ends earlier.",
	}
}

func stuckGroup(it item) wording {
	f := &it.Facts
	t := wording{
		effort: report.EffortCommand,
		summary: fmt.Sprintf("The group %s of %s has %s pending, the oldest delivered %s before the save.",
			f.Group, it.Pattern, text.Elements(f.Pending, "stream"), text.Seconds(f.PendingSeconds)),
		condition: "Nothing will read with this group again. If something should, restart its consumers: acknowledging the entries frees as much, and loses nothing.",
		how:       []string{it.redisCLI("XINFO CONSUMERS", f.Key, f.Group)},
		cost:      "The group loses its place, and its pending entries are never delivered again.",
	}
	if f.Key == "" {
		t.how = []string{it.look("--type stream"), "# For each of those streams:", it.redisCLI("XINFO CONSUMERS KEY", f.Group)}
	}
	t.how = append(t.how, "# Once its owner agrees, the group can be destroyed.")
	return t
}

func trim(it item) wording {
	f := &it.Facts
	if f.JobState != "" {
		return trimJobs(it)
	}
	noun, elements := strings.Replace(f.Type, "zset", "sorted set", 1), strings.TrimPrefix(text.Elements(2, f.Type), "2 ")
	subject, kept := "The "+noun+" "+string(it.Pattern)+" has", text.Count(f.Keep)
	if f.Key == "" {
		subject, kept = "The "+text.Counted(it.Keys, "long "+noun)+" of "+string(it.Pattern)+" have", kept+" of each"
	}
	t := wording{
		effort:    report.EffortCommand,
		summary:   fmt.Sprintf("%s %s and no TTL. As an example, the price is that of keeping %s.", subject, text.Elements(f.Elements, f.Type), kept),
		condition: "It is a log whose old " + elements + " nobody needs, and not a queue, an index or the only record of something.",
		how: []string{it.look("--type "+f.Type, "--no-ttl", fmt.Sprint("--min-elements ", trimAbove+1)),
			"# Once the owner has said how much to keep, rdblens plan trim drops the rest."},
		cost: "The older " + elements + " are gone. It grows again unless the code that writes it caps it.",
	}
	switch {
	case f.Type == "list":
		t.how = append(t.how, "# The owner must also say which end is the newer, since a dump does not.")
	case it.library() == library.BullMQ:
		t.effort, t.condition = report.EffortConfig, "No QueueEvents listener falls further behind than the new length."
		t.how[1] = "# The length is streams.events.maxLen, in the options of every BullMQ Queue of that name: one without it restores 10,000."
	case f.Group != "":
		t.summary += " It stops short of what the group " + f.Group + " has yet to read or acknowledge."
	}
	return t
}
