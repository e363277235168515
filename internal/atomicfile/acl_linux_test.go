package atomicfile

import (
	"testing"

	"golang.org/x/sys/unix"
)

func TestAccessControlListIsKept(t *testing.T) {
	const (
		attribute = "system.posix_acl_access"
		noID      = "\xff\xff\xff\xff"
		// The owner may write, user 4321 may read, and the group and others nothing.
		list = "\x02\x00\x00\x00" + "\x01\x00\x06\x00" + noID + "\x02\x00\x04\x00\xe1\x10\x00\x00" +
			"\x04\x00\x00\x00" + noID + "\x10\x00\x04\x00" + noID + "\x20\x00\x00\x00" + noID
	)
	path := older(t)
	if err := unix.Setxattr(path, attribute, []byte(list), 0); err != nil {
		t.Skip("the file system has no access control lists: ", err)
	}
	must(t, Write(path, text("newer")))
	got := make([]byte, len(list))
	if _, err := unix.Getxattr(path, attribute, got); err != nil || string(got) != list {
		t.Errorf("the list is %q, %v", got, err)
	}
}
