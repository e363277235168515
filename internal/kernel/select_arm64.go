//go:build !purego

package kernel

import (
	"os"

	"golang.org/x/sys/cpu"
)

// Every processor that runs Go for arm64 has NEON.
func init() {
	most := os.Getenv("AFFECT_SIMD")
	if most == "portable" {
		return
	}
	active = machine{level: "neon", panel: 16}
	bindNEON()
	if most != "neon" && cpu.ARM64.HasASIMDDP {
		active.level, active.int8, active.signedBytes = "sdot", true, true
		bindSDOT()
	}
}
