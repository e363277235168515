// Package page is what the HTML reports share: their style, colours and charts.
// A page has no scripts and fetches nothing, so it works offline and can be
// mailed or printed.
package page

import (
	_ "embed" // the template
	"fmt"
	"html/template"
)

//go:embed page.html
var shared string

// Template parses a page that is part of the program. It may use the function percent, the
// template "head" with its title, and "bar" and "key" with a slice of [Part].
func Template(source string, funcs template.FuncMap) *template.Template {
	t := template.New("page").Funcs(template.FuncMap{"percent": Percent}).Funcs(funcs)
	return template.Must(template.Must(t.Parse(shared)).Parse(source))
}

// Part is a coloured share of a whole.
type Part struct {
	Name   string
	Share  float64
	Colour string
}

// Percent rounds a share to two digits.
func Percent(share float64) string {
	if share < 0.095 {
		return fmt.Sprintf("%.1f%%", 100*share)
	}
	return fmt.Sprintf("%.0f%%", 100*share)
}
