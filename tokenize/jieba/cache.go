package jieba

import (
	"os"
	"path/filepath"
	"sync/atomic"
)

const cacheVariable = "AFFECT_CACHE"

var chosenDir atomic.Pointer[string]

// SetCacheDir chooses where dictionaries are unpacked for gojieba, which reads
// only files. Each gets a private folder there, named after its content, that
// may be deleted once it is loaded. The default, which "" restores, is
// $AFFECT_CACHE, or else "affect" in [os.UserCacheDir], or else a temporary folder.
func SetCacheDir(dir string) { chosenDir.Store(&dir) }

// cacheDir returns "" if there is no folder to be had.
func cacheDir() (dir string, chosen bool) {
	if dir := chosenDir.Load(); dir != nil && *dir != "" {
		return *dir, true
	}
	if dir := os.Getenv(cacheVariable); dir != "" {
		return dir, true
	}
	if dir, err := os.UserCacheDir(); err == nil {
		return filepath.Join(dir, "affect"), false
	}
	return "", false
}
