package main

import (
	"strings"
	"testing"
)

type result struct {
	out, log string
	status   int
}

// affect runs a command line in this process.
func affect(t *testing.T, stdin string, args ...string) result {
	t.Helper()
	var out, log strings.Builder
	status := run(t.Context(), args, newConsole(strings.NewReader(stdin), &out, &log))
	return result{out.String(), log.String(), status}
}
