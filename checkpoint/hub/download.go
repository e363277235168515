package hub

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"net/http"
	"path/filepath"
	"strings"

	"github.com/affect/affect/checkpoint/internal/files"
)

// maxResumes is how often a download goes on after it is cut.
const maxResumes = 5

// download fails unless it has written the whole file.
func (s *snapshot) download(w io.Writer, name string, d description) error {
	sum, m := sha256.New(), &meter{s.ctx, Progress{File: name, Total: d.size}}
	w = io.MultiWriter(m, w, sum)
	for resumes := 0; ; resumes++ {
		err := s.copyFrom(w, name, m.Done)
		if err == nil {
			break
		}
		if _, isCut := errors.AsType[*cut](err); !isCut && resumes == 0 {
			return err
		} else if !isCut || resumes == maxResumes {
			return fmt.Errorf("it was cut after %d bytes, and nothing was kept; try again: %w", m.Done, err)
		}
	}
	// The tag of a large file is its SHA-256.
	if d.size > 0 && m.Done != d.size || len(d.etag) == 2*sha256.Size && hex.EncodeToString(sum.Sum(nil)) != d.etag {
		return errors.New("it arrived damaged, and nothing was kept; try again")
	}
	return nil
}

// copyFrom copies a file from a byte on.
func (s *snapshot) copyFrom(w io.Writer, name string, from int64) error {
	a, err := s.request(http.MethodGet, s.commit, name, from, s.downloadTimeout)
	if err != nil {
		return err
	}
	defer a.close()
	if from > 0 && !strings.HasPrefix(a.Header.Get("Content-Range"), fmt.Sprintf("bytes %d-", from)) {
		return errors.New("the server does not resume")
	}
	_, err = io.Copy(w, a)
	return err
}

// meter reports what arrives, and stops a config or vocabulary that is too large to be read.
type meter struct {
	ctx context.Context
	Progress
}

func (m *meter) Write(p []byte) (int, error) {
	m.Done += int64(len(p))
	if kind := filepath.Ext(m.File); kind != ".safetensors" && kind != ".bin" && max(m.Done, m.Total) > files.MaxVocabulary {
		return 0, fmt.Errorf("it is larger than %d MiB", files.MaxVocabulary>>20)
	}
	report(m.ctx, m.Progress)
	return len(p), nil
}
