package policy

import (
	"fmt"
	"regexp"
	"strings"

	"github.com/rdblens/rdblens/report/internal/text"
)

// The pieces that YAML leaves of {max:10kb} and of {max: 5,000}.
var (
	missingSpace  = regexp.MustCompile(`^[a-z_-]+[:：]`)
	strayThousand = regexp.MustCompile(`^\d{3}$`)
)

// hintFor says what to write in place of a word that is none of the choices.
func hintFor(word string, choices []string) string {
	switch {
	case missingSpace.MatchString(word):
		return `write a plain colon and a space after a field's name`
	case strayThousand.MatchString(word):
		return "inside { } a comma ends the value, so write 5000 for 5,000"
	}
	if nearest := text.Closest(word, choices); nearest != "" {
		return fmt.Sprintf("did you mean %q?", nearest)
	}
	return "choose from " + strings.Join(choices, ", ")
}
