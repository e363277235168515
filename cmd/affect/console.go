package main

import (
	"cmp"
	"encoding/json/jsontext"
	"encoding/json/v2"
	"fmt"
	"io"
	"os"
	"strings"
	"sync"
	"sync/atomic"

	"golang.org/x/term"

	"github.com/affect/affect/internal/terminal"
)

// console is the standard streams.
type console struct {
	in  io.Reader
	out *output   // results
	log io.Writer // progress and notices

	screen // of out

	inputs  []string     // the files that no output may replace
	skipped atomic.Int64 // bad rows

	mu    sync.Mutex // guards log and meter
	meter meter
}

// screen is what a stream can show.
type screen struct {
	width  int // zero if it is no terminal
	colour bool
}

func newConsole(in io.Reader, out, log io.Writer) *console {
	c := &console{in: in, out: &output{to: out}, log: log, width: terminalWidth(out)}
	capable := os.Getenv("TERM") != "dumb"
	c.colour = capable && c.width > 0 && os.Getenv("NO_COLOR") == ""
	c.meter.live = capable && terminalWidth(log) > 0
	return c
}

// terminalWidth is zero unless the stream is a terminal.
func terminalWidth(stream any) int {
	file, ok := stream.(interface{ Fd() uintptr })
	if !ok || !term.IsTerminal(int(file.Fd())) {
		return 0
	}
	width, _, _ := term.GetSize(int(file.Fd()))
	return cmp.Or(width, 80)
}

// output remembers the first failed write, which then fails the command.
type output struct {
	to  io.Writer
	err error
}

func (o *output) Write(p []byte) (n int, err error) {
	if o.err == nil {
		n, o.err = o.to.Write(p)
	}
	return n, o.err
}

// printf writes a result. Users' text in it must have been through [plain].
func (c *console) printf(format string, args ...any) { fmt.Fprintf(c.out, format, args...) }

// printJSON writes a result as one line.
func (c *console) printJSON(value any) error {
	line, err := json.Marshal(value, json.Deterministic(true), jsontext.AllowInvalidUTF8(true))
	if err == nil {
		_, err = c.out.Write(append(terminal.EscapeJSON(line), '\n'))
	}
	return err
}

// notice tells the user something that is not a result.
func (c *console) notice(message string) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.meter.erase()
	for line := range strings.SplitSeq(message, "\n") {
		fmt.Fprintln(c.log, plain(line))
	}
}

func (c *console) noticef(format string, args ...any) { c.notice(fmt.Sprintf(format, args...)) }

// plain escapes whatever a terminal would obey rather than show.
func plain(text string) string { return terminal.Escape(text) }
