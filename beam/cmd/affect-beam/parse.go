package main

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/apache/beam/sdks/v2/go/pkg/beam/io/filesystem"
	"github.com/apache/beam/sdks/v2/go/pkg/beam/register"

	affectbeam "github.com/affect/affect/beam"
	"github.com/affect/affect/dataset"
	"github.com/affect/affect/dataset/textfile"
	"github.com/affect/affect/emotion"
)

func init() {
	register.DoFn5x1[context.Context, string, string, func(emotion.Document), func(affectbeam.Rejected), error](&parseFn{})
	register.Emitter1[emotion.Document]()
}

// parseFn reads a line as the affect command would read a file of it alone, but for the order of dates.
type parseFn struct {
	Format    dataset.Format
	Fields    []string // those that the job reads; nil is all
	DateOrder dataset.DateOrder

	orders map[string]dataset.DateOrder // that each file shows
}

func (f *parseFn) ProcessElement(ctx context.Context, file, line string, emit func(emotion.Document), reject func(affectbeam.Rejected)) error {
	if strings.TrimSpace(line) == "" {
		return nil
	}
	order := f.DateOrder
	if order == "" && f.needsOrder(line) {
		var err error
		if order, err = f.orderOf(ctx, file); err != nil {
			return err
		}
	}
	docs, fault := f.parse(line, order)
	for _, doc := range docs {
		emit(doc)
	}
	if fault != nil {
		reject(affectbeam.Rejected{Document: emotion.Document{Text: line}, Reason: reason(fault)})
	}
	return nil
}

func (f *parseFn) options(order dataset.DateOrder) dataset.Options {
	return dataset.Options{Format: f.Format, Fields: f.Fields, DateOrder: order, Unlabeled: true}
}

func (f *parseFn) parse(line string, order dataset.DateOrder) (docs []emotion.Document, _ error) {
	for row, err := range dataset.RowsFrom(strings.NewReader(line), "input", f.options(order)) {
		if err != nil {
			return docs, err
		}
		docs = append(docs, row.Document)
	}
	return docs, nil
}

// needsOrder reports whether the job reads a date in the line that depends on the order.
func (f *parseFn) needsOrder(line string) bool {
	if f.Fields != nil && !slices.Contains(f.Fields, "time") {
		return false
	}
	dayFirst, _ := f.parse(line, dataset.DayFirst)
	monthFirst, _ := f.parse(line, dataset.MonthFirst)
	return !slices.EqualFunc(dayFirst, monthFirst, func(a, b emotion.Document) bool { return a.Time.Equal(b.Time) })
}

// orderOf reads a file from its start, as far as the first date that shows the order.
func (f *parseFn) orderOf(ctx context.Context, file string) (dataset.DateOrder, error) {
	if order, ok := f.orders[file]; ok {
		return order, nil
	}
	files, err := filesystem.New(ctx, file)
	if err != nil {
		return "", err
	}
	defer files.Close()
	content, err := files.OpenRead(ctx, file)
	if err != nil {
		return "", err
	}
	defer content.Close()
	order, err := dataset.DateOrderOf(content, file, f.options(""))
	if err != nil && !errors.Is(err, textfile.ErrEncoding) && !errors.Is(err, textfile.ErrLongRow) { // those only reject their line
		return "", err
	}
	if f.orders == nil {
		f.orders = map[string]dataset.DateOrder{}
	}
	f.orders[file] = order
	return order, nil
}

// reason words a fault without its line number, which is not the file's, and with only the flags that there are.
func reason(fault error) string {
	text := fault.Error()
	if at := textfile.PositionOf(fault); at.File != "" {
		text = strings.TrimPrefix(text, fmt.Sprint(at, ": "))
	} else if bad, ok := errors.AsType[*dataset.RowError](fault); ok {
		text = bad.Err.Error()
	}
	mendable, ok := errors.AsType[*dataset.OptionError](fault)
	if !ok {
		return text
	}
	advice := ""
	if slices.Contains(mendable.Options, "DateOrder") {
		advice = "; give --date_order"
	}
	return strings.Replace(text, mendable.Error(), mendable.Err.Error()+advice, 1)
}
