package policy

import (
	"errors"
	"fmt"
	"regexp"
	"strings"

	"github.com/goccy/go-yaml"
	"github.com/goccy/go-yaml/ast"
	"github.com/goccy/go-yaml/lexer"
	"github.com/goccy/go-yaml/parser"
	"github.com/goccy/go-yaml/token"
)

// The node tree of go.yaml.in/yaml would spare most of this file, but that library refuses policies that users
// have stored, such as those that open with %YAML 1.2, and gives some syntax errors no line.

// A node is a YAML value with its line. Scalars stay as they were written, so
// that 010 is not octal and an owner called "no" is not false.
type node struct {
	line   int
	kind   kind
	text   string
	fields []field
	items  []*node
}

type field struct {
	name  string
	line  int
	value *node
}

type kind uint8

const (
	empty kind = iota
	scalar
	mapping
	list
)

// The YAML parser takes quadratic time on deep or wide input, which no policy needs.
const (
	maxNesting = 16
	maxFields  = 64
)

func errorAt(line int, format string, args ...any) error {
	return fmt.Errorf("line %d: %w", line, fmt.Errorf(format, args...))
}

// harmlessTabs indent only a comment or nothing. YAML allows them, but the parser does not.
var harmlessTabs = regexp.MustCompile(`(?m)^ *\t[ \t]*(#|\r?$)`)

// parseYAML returns the one document in text, with its aliases and merges resolved.
func parseYAML(text string) (*node, error) {
	text = harmlessTabs.ReplaceAllString(text, "$1")
	tokens := lexer.Tokenize(text)
	if err := checkNesting(tokens); err != nil {
		return nil, err
	}
	file, err := parser.Parse(tokens, 0)
	if err != nil {
		return nil, explainYAML(text, err)
	}
	root := &node{line: 1}
	for _, document := range file.Docs {
		if _, directive := document.Body.(*ast.DirectiveNode); directive || document.Body == nil {
			continue
		}
		if root.kind != empty {
			return nil, errorAt(lineOf(document.Body), "a second document starts here; a policy is one document")
		}
		root, err = anchors{}.convert(document.Body)
		if err != nil {
			return nil, err
		}
	}
	return root, nil
}

func checkNesting(tokens token.Tokens) error {
	var brackets, dashes, line int
	for _, t := range tokens {
		if t.Position.Line != line {
			line, dashes = t.Position.Line, 0
		}
		switch t.Type {
		case token.SequenceStartType, token.MappingStartType:
			brackets++
		case token.SequenceEndType, token.MappingEndType:
			brackets--
		case token.SequenceEntryType, token.MappingKeyType:
			dashes++
		default:
		}
		if brackets+dashes > maxNesting {
			return errorAt(line, "this is nested too deeply for a policy; is a closing bracket missing above?")
		}
	}
	return nil
}

// explainYAML adds the likely cause to a syntax error, where the line shows it.
func explainYAML(text string, err error) error {
	syntax, ok := errors.AsType[yaml.Error](err)
	if !ok || syntax.GetToken() == nil {
		return fmt.Errorf("not valid YAML: %w", err)
	}
	lines := strings.Split(text, "\n")
	line := min(max(1, syntax.GetToken().Position.Line), len(lines))
	var hint string
	switch source := lines[line-1]; {
	case strings.HasPrefix(strings.TrimLeft(source, " "), "\t"):
		hint = "; indent with spaces, not tabs"
	case strings.ContainsAny(source, "\u00a0\u3000"):
		hint = "; the line holds a no-break or wide space where a plain one may belong"
	case strings.Contains(source, "："):
		hint = `; write ": " in place of the full-width colon`
	case strings.Contains(source, "pattern:"):
		hint = "; put the pattern in single quotes"
	}
	return errorAt(line, "not valid YAML: %.200s%s", syntax.GetMessage(), hint)
}

func lineOf(n ast.Node) int {
	return n.GetToken().Position.Line
}

// anchors holds the values named so far. An alias shares its value, so none can blow up in size.
type anchors map[string]*node

func (a anchors) convert(source ast.Node) (*node, error) {
	if source == nil {
		return &node{}, nil
	}
	line := lineOf(source)
	switch source := source.(type) {
	case *ast.NullNode:
		return &node{line: line}, nil
	case *ast.TagNode:
		if !strings.HasPrefix(source.Start.Value, "!!") {
			return nil, errorAt(line, "a value that starts with ! needs quotes")
		}
		return a.convert(source.Value)
	case *ast.AnchorNode:
		value, err := a.convert(source.Value)
		a[source.Name.GetToken().Value] = value
		return value, err
	case *ast.AliasNode:
		if value := a[source.Value.GetToken().Value]; value != nil {
			return value, nil
		}
		return nil, errorAt(line, "a value that starts with * needs quotes, unless it names an &anchor above it")
	case *ast.LiteralNode:
		return &node{line: line, kind: scalar, text: source.Value.Value}, nil
	case *ast.MappingNode:
		return a.convertMapping(line, source.Values)
	case *ast.SequenceNode:
		result := &node{line: line, kind: list}
		for _, item := range source.Values {
			value, err := a.convert(item)
			if err != nil {
				return nil, err
			}
			result.items = append(result.items, value)
		}
		return result, nil
	case ast.ScalarNode:
		return &node{line: line, kind: scalar, text: source.GetToken().Value}, nil
	default:
		return nil, errorAt(line, "a policy has no use for this YAML form")
	}
}

func (a anchors) convertMapping(line int, pairs []*ast.MappingValueNode) (*node, error) {
	result := &node{line: line, kind: mapping}
	var merged []*node
	for _, pair := range pairs {
		value, err := a.convert(pair.Value)
		switch {
		case err != nil:
			return nil, err
		case !pair.Key.IsMergeKey():
			result.fields = append(result.fields, field{pair.Key.GetToken().Value, lineOf(pair.Key), value})
		case value.kind == list:
			merged = append(merged, value.items...)
		default:
			merged = append(merged, value)
		}
	}
	for _, other := range merged {
		if other.kind != mapping || len(result.fields)+len(other.fields) > maxFields {
			return nil, errorAt(line, "<< takes the alias of a few fields")
		}
		for _, f := range other.fields {
			if result.field(f.name) == nil {
				result.fields = append(result.fields, f)
			}
		}
	}
	return result, nil
}

func (n *node) field(name string) *field {
	for i := range n.fields {
		if n.fields[i].name == name {
			return &n.fields[i]
		}
	}
	return nil
}
