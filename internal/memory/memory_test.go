package memory

import (
	"runtime/debug"
	"strings"
	"testing"
)

func TestCheck(t *testing.T) {
	if err := Check("a little", 1e6); err != nil {
		t.Error(err)
	}
	if Check("a petabyte", 1e15) == nil {
		t.Error("a petabyte fits")
	}
	defer debug.SetMemoryLimit(debug.SetMemoryLimit(2e8))
	if err := Check("the job", 3e8); err == nil || !strings.Contains(err.Error(), "the job would take about 0.3 GB of memory, and this process may use 0.2 GB") {
		t.Errorf("under a limit of 0.2 GB: %v", err)
	}
}
