package textfile

import (
	"errors"
	"fmt"
	"io"
	"strconv"
	"strings"
)

// Position is the place where a row starts.
type Position struct {
	File string
	Line int // from 1; zero if the row is the whole file
}

func (p Position) String() string {
	if p.Line == 0 {
		return p.File
	}
	return fmt.Sprintf("%s:%d", p.File, p.Line)
}

// RowError is a fault of one row. Reading can go on after it.
type RowError struct {
	Position
	Err error
}

func (e *RowError) Error() string { return fmt.Sprintf("%v: %v", e.Position, e.Err) }
func (e *RowError) Unwrap() error { return e.Err }

// BadRow returns a [RowError].
func BadRow(p Position, err error) error { return &RowError{p, err} }

// fileError is a fault that skipping the row where it shows would only hide.
type fileError RowError

func (e *fileError) Error() string { return (*RowError)(e).Error() }
func (e *fileError) Unwrap() error { return e.Err }

// At gives its position to a fault of the whole file. It leaves nil, [io.EOF] and
// an error that has a position as they are.
func At(p Position, err error) error {
	if err == nil || errors.Is(err, io.EOF) || errors.As(err, new(*RowError)) || errors.As(err, new(*fileError)) {
		return err
	}
	return &fileError{p, err}
}

// OptionError is a fault that any one of some options may mend. A program can tell
// its users how to set them.
type OptionError struct {
	Err     error
	Options []string // as the fields of Options are named: "Encoding", "Columns.Text"
}

func (e *OptionError) Error() string {
	return fmt.Sprintf("%v; see Options.%s", e.Err, strings.Join(e.Options, " or Options."))
}
func (e *OptionError) Unwrap() error { return e.Err }

// Needs returns an [OptionError].
func Needs(err error, options ...string) error { return &OptionError{err, options} }

// PositionOf returns the position that [At] gave to an error.
func PositionOf(err error) Position {
	if at, ok := errors.AsType[*fileError](err); ok {
		return at.Position
	}
	return Position{}
}

// Quote shows values in a message: short, and harmless to a terminal.
func Quote(values ...string) string {
	const most = 30
	var quoted []string
	for _, value := range values[:min(len(values), most)] {
		if short := fmt.Sprintf("%.40s", value); len(short) < len(value) {
			value = short + "…"
		}
		quoted = append(quoted, strconv.Quote(value))
	}
	if len(values) > most {
		quoted = append(quoted, "…")
	}
	return strings.Join(quoted, ", ")
}
