package hub

import (
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"math"
	"net/http"
	"path/filepath"
	"strings"

	"github.com/affect/affect/checkpoint/internal/files"
)

// maxResumes is how often a download goes on after it is cut.
const maxResumes = 5

// download is a file on its way from the hub.
type download struct {
	from     *snapshot
	answer   *answer
	etag     string
	progress Progress
}

func (s *snapshot) startDownload(name string) (*download, error) {
	a, err := s.request(http.MethodGet, s.commit, name, 0, s.downloadTimeout)
	if err != nil {
		return nil, err
	}
	if !etagPattern.MatchString(a.etag) {
		a.close()
		return nil, errNotHub
	}
	return &download{s, a, a.etag, Progress{File: name, Total: max(a.ContentLength, 0)}}, nil
}

func (d *download) close() { d.answer.close() }

// copyTo fails unless it has written the whole file.
func (d *download) copyTo(w io.Writer) error {
	sum := sha256.New()
	w = io.MultiWriter(d, w, sum)
	for resumes := 0; ; resumes++ {
		_, err := io.Copy(w, d.answer)
		if err == nil {
			break
		} else if _, ok := errors.AsType[*cut](err); !ok {
			return err
		} else if resumes == maxResumes || !d.resume() {
			return fmt.Errorf("it was cut after %d bytes, and nothing was kept; try again: %w", d.progress.Done, err)
		}
	}
	// The tag of a large file is its SHA-256.
	if len(d.etag) == 2*sha256.Size && hex.EncodeToString(sum.Sum(nil)) != d.etag || d.progress.Done < d.progress.Total {
		return errors.New("it arrived damaged, and nothing was kept; try again")
	}
	return nil
}

// resume reports whether the hub sends the rest of the file.
func (d *download) resume() bool {
	done := d.progress.Done
	a, err := d.from.request(http.MethodGet, d.from.commit, d.progress.File, done, d.from.downloadTimeout)
	if err != nil {
		return false
	}
	d.answer.close()
	d.answer = a
	return done == 0 || strings.HasPrefix(a.Header.Get("Content-Range"), fmt.Sprintf("bytes %d-", done))
}

// Write counts what arrives, and stops a text file that could not be read anyway.
func (d *download) Write(p []byte) (int, error) {
	limit := int64(math.MaxInt64)
	if kind := filepath.Ext(d.progress.File); kind == ".json" || kind == ".txt" {
		limit = files.MaxVocabulary
	}
	if d.progress.Done += int64(len(p)); max(d.progress.Done, d.progress.Total) > limit {
		return 0, fmt.Errorf("it is larger than %d MiB", limit>>20)
	}
	report(d.from.ctx, d.progress)
	return len(p), nil
}
