package formats

import (
	"bytes"
	"crypto/sha256"
	"embed"
	"encoding/base64"
	"errors"
	"html/template"
	"io"
	"strings"

	"github.com/rdblens/rdblens/report/internal/text"
	"github.com/rdblens/rdblens/report/internal/view"
)

//go:embed assets
var assets embed.FS

// scripts are joined into one module. The last starts the others.
var scripts = []string{"units.js", "squarify.js", "treemap.js", "tables.js", "page.js"}

const (
	mostBytes = 2_900_000 // small enough to mail
	mostRows  = 1000
)

// HTML writes a page of under 3 MB that loads nothing. It calls build with the most rows that a table may have,
// and since escaping makes the size of a row hard to foresee, again with fewer until the page fits.
func HTML(w io.Writer, build func(rows int) *view.Document) error {
	markup, err := template.New("page.html").
		Funcs(template.FuncMap{"printable": text.Printable, "capitalized": text.Capitalized, "sparkPoints": sparkPoints}).
		ParseFS(assets, "assets/page.html")
	if err != nil {
		return err
	}
	for rows := mostRows; ; rows /= 2 {
		var text boundedBuffer
		err := markup.Execute(&text, newPage(build(rows)))
		if errors.Is(err, errTooLarge) && rows > 0 {
			continue
		}
		if err == nil {
			_, err = w.Write(text.Bytes())
		}
		return err
	}
}

var errTooLarge = errors.New("the page would exceed 3 MB")

// A boundedBuffer refuses to grow past mostBytes.
type boundedBuffer struct{ bytes.Buffer }

func (b *boundedBuffer) Write(p []byte) (int, error) {
	if b.Len()+len(p) > mostBytes {
		return 0, errTooLarge
	}
	return b.Buffer.Write(p)
}

// A page is what page.html reads.
type page struct {
	*view.Document
	Groups []group
	Style  template.CSS
	Script template.JS
	Policy string // admits the style and the script, and nothing else
}

func newPage(d *view.Document) *page {
	style, script := source("page.css"), source(scripts...)
	return &page{
		Document: d,
		Groups:   groupsOf(d.Sections),
		Style:    template.CSS(style),
		Script:   template.JS(script),
		Policy: "default-src 'none'; style-src " + hashSource(style) + "; script-src " + hashSource(script) +
			"; img-src data:; base-uri 'none'; form-action 'none'; require-trusted-types-for 'script'",
	}
}

// source joins assets. A browser hashes them after it has turned CRLF, as a Windows checkout has, into LF.
func source(names ...string) string {
	var joined strings.Builder
	for _, name := range names {
		text, _ := assets.ReadFile("assets/" + name) // they are embedded
		joined.Write(text)
	}
	return strings.ReplaceAll(joined.String(), "\r", "")
}

func hashSource(text string) string {
	sum := sha256.Sum256([]byte(text))
	return "'sha256-" + base64.StdEncoding.EncodeToString(sum[:]) + "'"
}
