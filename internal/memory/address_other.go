//go:build !linux

package memory

import "math"

func addressSpace() float64 { return math.Inf(1) }
