//go:build unix

package atomicfile

import (
	"io/fs"
	"os"
	"syscall"
)

// keepOwner gives file the older one's owner and group, or failing that the group:
// only root may give a file away.
func keepOwner(file *os.File, older fs.FileInfo) {
	if was, ok := older.Sys().(*syscall.Stat_t); ok && file.Chown(int(was.Uid), int(was.Gid)) != nil {
		_ = file.Chown(-1, int(was.Gid))
	}
}
