package hub

import (
	"cmp"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"
)

// environment is what Hugging Face's variables say.
type environment struct {
	cache, endpoint, token       string
	cacheOnly                    bool
	etagTimeout, downloadTimeout time.Duration
}

func readEnvironment() (environment, error) {
	home := cmp.Or(path("HF_HOME"), inside(cmp.Or(path("XDG_CACHE_HOME"), inside(userHome(), ".cache")), "huggingface"))
	e := environment{
		cache:           cmp.Or(path("HF_HUB_CACHE"), path("HUGGINGFACE_HUB_CACHE"), inside(home, "hub")),
		endpoint:        strings.TrimRight(cmp.Or(os.Getenv("HF_ENDPOINT"), "https://huggingface.co"), "/"),
		cacheOnly:       isTrue(cmp.Or(os.Getenv("HF_HUB_OFFLINE"), os.Getenv("TRANSFORMERS_OFFLINE"))),
		etagTimeout:     seconds("HF_HUB_ETAG_TIMEOUT", 10),
		downloadTimeout: seconds("HF_HUB_DOWNLOAD_TIMEOUT", 30),
	}
	if e.cache == "" {
		return e, errors.New("there is no home folder for the cache; set HF_HOME")
	}
	if !isTrue(os.Getenv("HF_HUB_DISABLE_IMPLICIT_TOKEN")) {
		saved, _ := os.ReadFile(cmp.Or(path("HF_TOKEN_PATH"), inside(home, "token"))) // public models need none
		e.token = strings.TrimSpace(cmp.Or(os.Getenv("HF_TOKEN"), os.Getenv("HUGGING_FACE_HUB_TOKEN"), string(saved)))
	}
	return e, nil
}

func userHome() string {
	home, _ := os.UserHomeDir()
	return home
}

// inside is empty if folder is.
func inside(folder, name string) string {
	if folder == "" {
		return ""
	}
	return filepath.Join(folder, name)
}

// path expands a leading ~, as Python does for values that no shell has seen.
func path(variable string) string {
	value := os.Getenv(variable)
	if rest, ok := strings.CutPrefix(filepath.ToSlash(value), "~/"); ok {
		return inside(userHome(), rest)
	}
	return value
}

func isTrue(value string) bool {
	return slices.Contains([]string{"1", "ON", "YES", "TRUE"}, strings.ToUpper(value))
}

func seconds(variable string, fallback uint64) time.Duration {
	n, _ := strconv.ParseUint(os.Getenv(variable), 10, 32) // 0 unless it is a number
	return time.Duration(cmp.Or(n, fallback)) * time.Second
}
