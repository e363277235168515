// Package hub downloads checkpoints from the Hugging Face hub. A program that
// imports it can give [checkpoint.Open] a name such as hf:ORG/NAME[@REVISION]:
//
//	import _ "github.com/affect/affect/checkpoint/hub"
//
// Only the files that are needed are downloaded, into the cache that Python's
// huggingface_hub uses too. When the hub cannot be reached, the cache serves
// alone. These variables have their usual meanings:
//
//	HF_HOME, HF_HUB_CACHE, XDG_CACHE_HOME
//	HF_ENDPOINT
//	HF_TOKEN, HF_TOKEN_PATH, HF_HUB_DISABLE_IMPLICIT_TOKEN
//	HF_HUB_OFFLINE, TRANSFORMERS_OFFLINE
//	HF_HUB_ETAG_TIMEOUT, HF_HUB_DOWNLOAD_TIMEOUT
//	HTTPS_PROXY, NO_PROXY
//
// The client is our own because gomlx/go-huggingface neither reads nor writes
// the cache's refs, so that offline it cannot share models with Python, and it
// prints its progress and warnings.
package hub

import (
	"context"
	"fmt"
	"strings"

	"github.com/affect/affect/checkpoint"
)

func init() {
	checkpoint.RegisterHub(func(ctx context.Context, name string) (*checkpoint.Checkpoint, error) {
		c, _, err := open(ctx, name)
		return c, err
	})
}

// Resolve returns the folder of hf:ORG/NAME[@REVISION], after downloading what
// the cache lacks. Any other name is taken for a folder, and returned as it is.
func Resolve(ctx context.Context, name string) (folder string, err error) {
	if !strings.HasPrefix(name, checkpoint.HubPrefix) {
		return name, nil
	}
	c, folder, err := open(ctx, name)
	if err != nil {
		return "", err
	}
	return folder, c.Close()
}

func open(ctx context.Context, name string) (c *checkpoint.Checkpoint, folder string, err error) {
	s, err := newSnapshot(ctx, name)
	if err != nil {
		return nil, "", fmt.Errorf("checkpoint %s: %w", name, err)
	}
	if c, err = checkpoint.OpenFS(s, name); err != nil {
		if s.offline != nil {
			err = fmt.Errorf("%w (only the cache was read, because %w)", err, s.offline)
		}
		return nil, "", err
	}
	s.remember()
	return c, s.folder(), nil
}

// Progress says how much of a file has arrived.
type Progress struct {
	File        string
	Done, Total int64 // in bytes; Total is 0 if it is unknown
}

type progressKey struct{}

// WithProgress returns a context under which downloads call report, in the
// goroutine that opens the checkpoint.
func WithProgress(ctx context.Context, report func(Progress)) context.Context {
	return context.WithValue(ctx, progressKey{}, report)
}

func report(ctx context.Context, p Progress) {
	if report, _ := ctx.Value(progressKey{}).(func(Progress)); report != nil {
		report(p)
	}
}
