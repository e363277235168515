// Package memory refuses work that cannot fit in the process's memory. Go cannot
// recover from running out, so a job estimates its needs before it starts.
package memory

import (
	"fmt"
	"math"
	"runtime/debug"
	"sync"

	"github.com/KimMachineGun/automemlimit/memlimit"
)

// Check reports an error if what, which takes about so many bytes, needs more than
// the machine, its container, an address-space limit or GOMEMLIMIT allows.
func Check(what string, bytes float64) error {
	limit := min(systemLimit(), float64(debug.SetMemoryLimit(-1)))
	if bytes <= limit {
		return nil
	}
	return fmt.Errorf("%s would take about %.1f GB of memory, and this process may use %.1f GB; choose smaller sizes", what, bytes/1e9, limit/1e9)
}

var systemLimit = sync.OnceValue(func() float64 {
	limit := addressSpace()
	for _, provider := range []memlimit.Provider{memlimit.FromSystem, memlimit.FromCgroup} {
		if bytes, err := provider(); err == nil {
			limit = math.Min(limit, float64(bytes))
		}
	}
	return limit
})
