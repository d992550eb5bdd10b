package cli

import (
	"io"
	"slices"

	"github.com/spf13/pflag"

	"github.com/rdblens/rdblens/report/internal/formats"
	"github.com/rdblens/rdblens/report/internal/output"
	"github.com/rdblens/rdblens/report/internal/text"
	"github.com/rdblens/rdblens/report/internal/view"
)

// A formatTable lists what a command can write, its default first, each with the function that does it.
type formatTable[F any] []struct {
	format *output.Format
	use    F
}

// A writer writes a command's whole result.
type writer[Result any] func(*output.Output, Result) error

// plain makes a writer of a renderer that has no options.
func plain[Result any](render func(io.Writer, Result) error) writer[Result] {
	return func(out *output.Output, result Result) error { return render(out, result) }
}

// asTable makes a writer for a terminal of the function that lays a result out.
func asTable[Result any](layout func(Result) *view.Document) writer[Result] {
	return func(out *output.Output, result Result) error { return formats.Table(out, layout(result), out.Terminal) }
}

func asMarkdown[Result any](layout func(Result) *view.Document) writer[Result] {
	return func(out *output.Output, result Result) error { return formats.Markdown(out, layout(result)) }
}

func asPage[Result any](layout func(result Result, rows int) *view.Document) writer[Result] {
	return func(out *output.Output, result Result) error {
		return formats.HTML(out, func(rows int) *view.Document { return layout(result, rows) })
	}
}

func asJSON[Result any](out *output.Output, result Result) error { return formats.JSON(out, result) }

func (table formatTable[F]) list() []*output.Format {
	list := make([]*output.Format, len(table))
	for i, row := range table {
		list[i] = row.format
	}
	return list
}

// of returns the function for an output's format.
func (table formatTable[F]) of(out *output.Output) F {
	return table[slices.Index(formatNames(table.list()), out.Format.Name)].use
}

// writeAll writes the result to every output, and commits them.
func writeAll[Result any](outs *output.Set, table formatTable[writer[Result]], result Result) error {
	return outs.Write(func(out *output.Output) error { return table.of(out)(out, result) })
}

// outputFlags defines -o, and also -f if the command has more than one format.
func outputFlags(flags *pflag.FlagSet, r *output.Request, formats ...*output.Format) {
	r.Formats = formats
	if len(formats) == 1 {
		flags.StringArrayVarP(&r.Paths, "output", "o", nil, "write to `FILE`, whole or not at all, in place of standard output")
		return
	}
	names := formatNames(formats)
	parse := func(text string) (*output.Format, error) {
		name, err := choose(text, names)
		if err == nil {
			return formats[slices.Index(names, name)], nil
		}
		if byExtension := output.FormatOf("."+text, formats); byExtension != nil { // md is markdown
			return byExtension, nil
		}
		return nil, err
	}
	flags.VarP(&value[*output.Format]{p: &r.Format, kind: "FORMAT", parse: parse},
		"format", "f", "write `FORMAT`: "+text.Alternatives(names)+" (default "+names[0]+")")
	completeWith(flags, "format", names...)
	flags.StringArrayVarP(&r.Paths, "output", "o", nil, "write to `FILE`, whole or not at all, in the format of its extension; repeatable")
}

func formatNames(formats []*output.Format) []string {
	names := make([]string, len(formats))
	for i, format := range formats {
		names[i] = format.Name
	}
	return names
}
