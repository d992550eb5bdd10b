package formats

import (
	"io"
	"strings"

	"github.com/rdblens/rdblens/report"
	"github.com/rdblens/rdblens/report/internal/text"
	"github.com/rdblens/rdblens/report/internal/view"
)

const (
	// Slack takes 3,000 characters in a section and 50 blocks, which is more than
	// there are groups. It has been seen to refuse blocks of over 13,000 characters in all.
	slackSectionBytes = 3000
	slackMessageBytes = 12_000
	// WeCom takes 4,096 bytes of Markdown.
	weComBytes = 4096

	mostChatRows = 10
)

type slackMessage struct {
	Text   string       `json:"text"` // for notifications
	Blocks []slackBlock `json:"blocks"`
}

type slackBlock struct {
	Type string    `json:"type"`
	Text slackText `json:"text"`
}

type slackText struct {
	Type     string `json:"type"`
	Text     string `json:"text"`
	Verbatim bool   `json:"verbatim"` // find no mentions or links in the text
}

// CheckSlack writes the body of a request to a Slack incoming webhook.
func CheckSlack(w io.Writer, f *report.Findings) error {
	const bold, between = "*", "\n\n"
	groups := view.GroupFindings(f)
	text := view.WithinBytes(slackMessageBytes, mostChatRows, func(rows int) string {
		sections := []string{heading(f, bold)}
		for _, group := range groups {
			sections = append(sections, view.WithinBytes(slackSectionBytes, rows, func(rows int) string {
				return findings(group, rows, bold)
			}))
		}
		return strings.Join(sections, between)
	})
	message := slackMessage{Text: "rdblens check " + view.Verdict(f)}
	for section := range strings.SplitSeq(text, between) {
		message.Blocks = append(message.Blocks, slackBlock{"section", slackText{"mrkdwn", section, true}})
	}
	return JSON(w, message)
}

type weComMessage struct {
	Type     string `json:"msgtype"`
	Markdown struct {
		Content string `json:"content"`
	} `json:"markdown"`
}

// CheckWeCom writes the body of a request to a WeCom group robot.
func CheckWeCom(w io.Writer, f *report.Findings) error {
	const bold = "**"
	groups := view.GroupFindings(f)
	message := weComMessage{Type: "markdown"}
	message.Markdown.Content = view.WithinBytes(weComBytes, mostChatRows+1, func(detail int) string {
		sections := []string{heading(f, bold)}
		for i, group := range groups {
			// With many rules broken, only the first can afford its findings and advice.
			if rows := detail - i; rows > 0 {
				sections = append(sections, findings(group, min(rows, mostChatRows), bold))
			} else {
				sections = append(sections, title(group, bold))
			}
		}
		return strings.Join(sections, "\n\n")
	})
	return JSON(w, message)
}

func heading(f *report.Findings, bold string) string {
	return bold + "rdblens check " + view.Verdict(f) + bold + "\n" + chatCode(view.CheckSubject(f)) + ": " + chatProse(view.CheckScope(f))
}

func title(group view.FindingGroup, bold string) string {
	return strings.TrimSpace(bold + group.Title() + bold + " " + group.Extent())
}

func findings(group view.FindingGroup, rows int, bold string) string {
	lines := []string{title(group, bold)}
	shown, rest := group.Head(rows)
	for i := range shown {
		finding := &shown[i]
		line := "• " + chatCode(view.Place(finding))
		if finding.Library != "" {
			line += " (" + chatProse(finding.Library) + ")"
		}
		if finding.Owner != "" {
			line += " of " + chatProse(finding.Owner)
		}
		line += ": " + chatProse(finding.Problem)
		if example := view.Examples(finding, 1, chatCode); example != "" {
			line += " See " + example
		}
		lines = append(lines, line)
	}
	if rest != "" && rows > 0 {
		lines = append(lines, "• "+rest)
	}
	return strings.Join(append(lines, "To do: "+chatProse(group.Advice())), "\n")
}

// chatCode shows a name as code. Both services act on <…> even there, so
// whatever could start a mention or a link becomes a byte escape.
func chatCode(name string) string {
	const longest = 80
	return "`" + chatCodeEscaper.Replace(text.Clip(name, longest)) + "`"
}

var chatCodeEscaper = strings.NewReplacer(
	"`", `\x60`, "<", `\x3c`, ">", `\x3e`, "&", `\x26`, "@", `\x40`, "](", `]\x28`, "://", `:\x2f/`,
)

// chatProse makes a sentence inert. WeCom has no escapes, so look-alikes stand in for markup.
func chatProse(s string) string {
	const longest = 200
	return chatProseEscaper.Replace(text.Clip(s, longest))
}

var chatProseEscaper = strings.NewReplacer(
	"`", "'", "<", "‹", ">", "›", "&", "＆", "@", "＠", "*", "∗", "~", "∼", "](", "] (",
)
