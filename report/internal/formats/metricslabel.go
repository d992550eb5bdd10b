package formats

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// ownLabels are those that our series use. A series with a label twice would spoil its whole file.
var ownLabels = strings.Fields("family type encoding db ttl size idle shard projected_shard rule level owner pattern kind group key library")

var labelName = regexp.MustCompile(`^[a-zA-Z_][a-zA-Z0-9_]*$`)

// checkLabel says why a label cannot go on every series.
func checkLabel(name, value string) error {
	switch {
	case !labelName.MatchString(name):
		return errors.New("a label's name has only letters, digits and _, and does not start with a digit")
	case strings.HasPrefix(name, "__"):
		return errors.New("names that start with __ are Prometheus's own")
	case slices.Contains(ownLabels, name):
		return fmt.Errorf("some series have a label %s of their own; choose another name, such as dataset", name)
	case value == "":
		return errors.New("the value is empty, which Prometheus takes for no label at all")
	case !utf8.ValidString(value) || strings.ContainsFunc(value, unicode.IsControl):
		return errors.New("the value is not plain text")
	}
	return nil
}
