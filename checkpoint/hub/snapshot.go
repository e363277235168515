package hub

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/affect/affect/checkpoint"
	"github.com/affect/affect/internal/atomicfile"
)

// snapshot is one commit of a repository, as a folder that downloads each file
// when it is first opened. The cache holds, under models--ORG--NAME:
//
//	refs/REVISION          the commit that a branch or tag was last seen at
//	blobs/ETAG             a file's content
//	snapshots/COMMIT/FILE  a link to a blob
//	.no_exist/COMMIT/FILE  a note that the commit has no such file
//
// Each appears whole or not at all, so that processes need no lock.
type snapshot struct {
	ctx context.Context // which fs.FS has no place for
	environment
	repository, revision, commit string
	offline                      error // why the hub is not asked, if it is not
}

// All three become parts of paths.
var (
	namePattern   = regexp.MustCompile(`^((?:\w[\w.-]*/)?\w[\w.-]*)(?:@(\w[\w.+-]*(?:/\w[\w.+-]*)*))?$`)
	commitPattern = regexp.MustCompile(`^[0-9a-f]{40}$`)
	etagPattern   = regexp.MustCompile(`^[\w-]{1,128}$`)
)

func newSnapshot(ctx context.Context, name string) (*snapshot, error) {
	parts := namePattern.FindStringSubmatch(strings.TrimPrefix(name, checkpoint.HubPrefix))
	if parts == nil || strings.Contains(parts[1], "--") {
		return nil, errors.New("a name on the hub is hf:ORG/NAME or hf:ORG/NAME@REVISION")
	}
	e, err := readEnvironment()
	if err != nil {
		return nil, err
	}
	s := &snapshot{ctx: ctx, environment: e, repository: parts[1], revision: cmp.Or(parts[2], "main")}
	if s.commit, s.offline = s.latestCommit(); s.offline == nil {
		return s, nil
	} else if ctx.Err() != nil {
		return nil, ctx.Err()
	}
	if s.commit = s.cachedCommit(); s.commit == "" {
		return nil, fmt.Errorf("it is not in the cache, and %w", s.offline)
	}
	return s, nil
}

func (s *snapshot) latestCommit() (string, error) {
	if s.cacheOnly {
		return "", errors.New("HF_HUB_OFFLINE or TRANSFORMERS_OFFLINE is set")
	}
	d, err := s.describe(s.revision, "config.json")
	return d.commit, err
}

func (s *snapshot) path(parts ...string) string {
	return filepath.Join(s.cache, "models--"+strings.ReplaceAll(s.repository, "/", "--"), filepath.Join(parts...))
}

func (s *snapshot) folder() string { return s.path("snapshots", s.commit) }

func (s *snapshot) cachedCommit() string {
	ref, _ := os.ReadFile(s.path("refs", s.revision)) // empty if there is none
	for _, commit := range []string{s.revision, strings.TrimSpace(string(ref))} {
		if commitPattern.MatchString(commit) && exists(s.path("snapshots", commit)) {
			return commit
		}
	}
	return ""
}

// remember points the revision at the commit. It comes last, so that an update
// which fails leaves the older snapshot in use.
func (s *snapshot) remember() {
	if s.cachedCommit() != s.commit {
		note(s.path("refs", s.revision), s.commit)
	}
}

// Open implements [fs.FS].
func (s *snapshot) Open(name string) (fs.File, error) {
	if s.offline == nil && !exists(s.path("snapshots", s.commit, name)) && !exists(s.path(".no_exist", s.commit, name)) {
		if err := s.fetch(name); err != nil {
			return nil, fmt.Errorf("downloading %s: %w", name, opaque(err))
		}
	}
	return os.DirFS(s.folder()).Open(name)
}

// fetch puts a file in the snapshot's folder, if the commit has it.
func (s *snapshot) fetch(name string) error {
	d, err := s.describe(s.commit, name)
	if refusal, ok := errors.AsType[*refusal](err); ok && refusal.notFound() {
		if refusal.code == "EntryNotFound" { // a mirror's bare 404 may not last
			note(s.path(".no_exist", s.commit, name), "")
		}
		return nil
	} else if err != nil {
		return err
	}
	blob, link := s.path("blobs", d.etag), s.path("snapshots", s.commit, name)
	if !exists(blob) {
		if err := write(blob, func(w io.Writer) error { return s.download(w, name, d) }); err != nil {
			return err
		}
	}
	if err := os.MkdirAll(s.folder(), 0o777); err != nil {
		return err
	}
	if err := os.Symlink(filepath.Join("..", "..", "blobs", d.etag), link); err == nil || errors.Is(err, fs.ErrExist) {
		return nil
	}
	return os.Rename(blob, link) // as Python does where there are no links, as on Windows
}

// opaque keeps a fault of the cache from passing for a file that the commit lacks.
func opaque(err error) error {
	if errors.Is(err, fs.ErrNotExist) {
		return errors.New(err.Error())
	}
	return err
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}

func write(path string, content func(io.Writer) error) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		return err
	}
	return atomicfile.Write(path, content)
}

// note writes a file that only saves requests, unless the cache is read-only.
func note(path, content string) {
	_ = write(path, func(w io.Writer) error {
		_, err := io.WriteString(w, content)
		return err
	})
}
