package atomicfile

import (
	"os"

	"golang.org/x/sys/unix"
)

// keepACL gives file the access control list of the older one, or like it none.
func keepACL(file *os.File, older string) {
	const attribute, longest = "system.posix_acl_access", 64 << 10
	list := make([]byte, longest)
	if n, err := unix.Getxattr(older, attribute, list); err == nil {
		_ = unix.Fsetxattr(int(file.Fd()), attribute, list[:n], 0)
	} else {
		_ = unix.Fremovexattr(int(file.Fd()), attribute) // one inherited from the folder
	}
}
