//go:build !linux

package atomicfile

import "os"

func keepACL(*os.File, string) {}
