package hub_test

import (
	"bytes"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/affect/affect/checkpoint"
	"github.com/affect/affect/checkpoint/checkpointtest"
	"github.com/affect/affect/checkpoint/hub"
)

const name, weights = "hf:org/tiny", "model.safetensors"

var first, second = strings.Repeat("1", 40), strings.Repeat("2", 40)

// fake is a hub with one repository, and the store that it redirects to for weights.
type fake struct {
	root string // of the repository in the cache

	sync.Mutex
	commit    string
	files     map[string][]byte
	intercept func(w http.ResponseWriter, r *http.Request) bool // true if it has answered
	requests  []string                                          // "SERVER METHOD PATH AUTHORIZATION"
}

func newFake(t *testing.T) *fake {
	for _, variable := range os.Environ() {
		if key, _, _ := strings.Cut(variable, "="); strings.HasPrefix(key, "HF_") || strings.HasPrefix(key, "HUGGING") || key == "TRANSFORMERS_OFFLINE" {
			t.Setenv(key, "")
		}
	}
	home := t.TempDir()
	f := &fake{root: filepath.Join(home, "hub", "models--org--tiny"), commit: first, files: checkpointtest.Spec{}.Files()}
	f.files["pytorch_model.bin"], f.files["README.md"] = []byte("not needed"), []byte("not needed")
	store := f.serve(t, "store", func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("ETag", `"not-the-hash"`)
		http.ServeContent(w, r, "", time.Time{}, bytes.NewReader(f.files[weights]))
	})
	t.Setenv("HF_HOME", home)
	t.Setenv("HF_ENDPOINT", f.serve(t, "hub", func(w http.ResponseWriter, r *http.Request) { f.resolve(w, r, store) })+"/")
	return f
}

func (f *fake) serve(t *testing.T, server string, handle http.HandlerFunc) string {
	s := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		f.Lock()
		defer f.Unlock()
		f.requests = append(f.requests, strings.Join([]string{server, r.Method, r.URL.EscapedPath(), r.Header.Get("Authorization")}, " "))
		if f.intercept == nil || !f.intercept(w, r) {
			handle(w, r)
		}
	}))
	t.Cleanup(s.Close)
	return s.URL
}

func (f *fake) resolve(w http.ResponseWriter, r *http.Request, store string) {
	rest, known := strings.CutPrefix(r.URL.EscapedPath(), "/org/tiny/resolve/")
	revision, file, _ := strings.Cut(rest, "/")
	data, ok := f.files[file]
	etag := fmt.Sprintf(`"%x"`, sha256.Sum256(data))
	refuse := func(status int, code string) {
		w.Header().Set("X-Error-Code", code)
		w.WriteHeader(status)
	}
	w.Header().Set("X-Repo-Commit", f.commit)
	switch {
	case !known:
		refuse(http.StatusUnauthorized, "RepoNotFound")
	case !slices.Contains([]string{"main", "refs%2Fpr%2F1", f.commit}, revision):
		refuse(http.StatusNotFound, "RevisionNotFound")
	case !ok:
		refuse(http.StatusNotFound, "EntryNotFound")
	case file == weights:
		w.Header().Set("X-Linked-Etag", etag)
		w.Header().Set("X-Linked-Size", fmt.Sprint(len(data)))
		http.Redirect(w, r, store+"/blob", http.StatusFound)
	default:
		w.Header().Set("ETag", "W/"+etag)
		http.ServeContent(w, r, "", time.Time{}, bytes.NewReader(data))
	}
}

func (f *fake) change(change func()) {
	f.Lock()
	defer f.Unlock()
	change()
}

// took returns the requests since the last call that start so.
func (f *fake) took(prefix string) (requests []string) {
	f.change(func() { requests, f.requests = f.requests, nil })
	return slices.DeleteFunc(requests, func(r string) bool { return !strings.HasPrefix(r, prefix) })
}

// cutWeights sends half of the weights and then calls end, for requests from
// the first byte, or for all.
func (f *fake) cutWeights(all bool, end func(*http.Request)) {
	f.change(func() {
		f.intercept = func(w http.ResponseWriter, r *http.Request) bool {
			if r.URL.Path != "/blob" || !all && r.Header.Get("Range") != "" {
				return false
			}
			data := f.files[weights]
			w.Header().Set("Content-Length", fmt.Sprint(len(data)))
			_, _ = w.Write(data[:len(data)/2])
			w.(http.Flusher).Flush()
			end(r)
			return true
		}
	})
}

func hangUp(*http.Request)  { panic(http.ErrAbortHandler) }
func stall(r *http.Request) { <-r.Context().Done() }

func (f *fake) goDown() {
	f.change(func() { f.intercept = func(http.ResponseWriter, *http.Request) bool { panic(http.ErrAbortHandler) } })
}

func (f *fake) wantSnapshot(t *testing.T, name, commit string) {
	t.Helper()
	if got, err := hub.Resolve(t.Context(), name); err != nil || got != filepath.Join(f.root, "snapshots", commit) {
		t.Errorf("%s is %q, want the snapshot %s; error %v", name, got, commit, err)
	}
}

// wantNoWeights fails if the cache has any part of the weights.
func (f *fake) wantNoWeights(t *testing.T) {
	t.Helper()
	blobs, _ := os.ReadDir(filepath.Join(f.root, "blobs"))
	if _, err := os.Lstat(filepath.Join(f.root, "snapshots", first, weights)); !errors.Is(err, fs.ErrNotExist) || len(blobs) > 2 {
		t.Errorf("the cache has %v, want only the config and the vocabulary", blobs)
	}
}

func wantError(t *testing.T, name, want string) {
	t.Helper()
	if _, err := checkpoint.Open(t.Context(), name); err == nil || !strings.Contains(err.Error(), want) {
		t.Errorf("%s: error %v, want %q", name, err, want)
	}
}

func TestDownloadsWhatIsNeededOnce(t *testing.T) {
	f := newFake(t)
	last := map[string]hub.Progress{}
	c, err := checkpoint.Open(hub.WithProgress(t.Context(), func(p hub.Progress) { last[p.File] = p }), name)
	if err != nil {
		t.Fatal(err)
	}
	defer c.Close()
	needed := []string{"config.json", "vocab.txt", weights}
	if got := f.took("hub GET"); len(got) != len(needed) {
		t.Errorf("downloaded %q, want %q", got, needed)
	}
	for _, file := range needed {
		want := f.files[file]
		if got, _ := os.ReadFile(filepath.Join(f.root, "snapshots", first, file)); !bytes.Equal(got, want) {
			t.Errorf("the snapshot's %s differs", file)
		}
		if size := int64(len(want)); last[file] != (hub.Progress{File: file, Done: size, Total: size}) {
			t.Errorf("progress ended at %+v, want %d bytes", last[file], size)
		}
	}
	if ref, _ := os.ReadFile(filepath.Join(f.root, "refs", "main")); string(ref) != first {
		t.Errorf("refs/main is %q", ref)
	}
	f.wantSnapshot(t, name, first)
	if got := f.took(""); len(got) != 1 {
		t.Errorf("a cached model took the requests %q, want one", got)
	}
}

func TestCacheServesWithNoNetwork(t *testing.T) {
	f := newFake(t)
	names := []string{name, name + "@" + first, name + "@refs/pr/1"}
	for _, name := range names {
		f.wantSnapshot(t, name, first)
	}
	f.goDown()
	for _, name := range names {
		f.wantSnapshot(t, name, first)
	}
	wantError(t, "hf:org/other", "not in the cache, and the hub cannot be reached")

	t.Setenv("HF_HUB_OFFLINE", "1")
	f.took("")
	f.wantSnapshot(t, name, first)
	wantError(t, name+"@v2", "not in the cache, and HF_HUB_OFFLINE")
	if err := os.Remove(filepath.Join(f.root, "snapshots", first, weights)); err != nil {
		t.Fatal(err)
	}
	wantError(t, name, "only the cache was read")
	if got := f.took(""); len(got) > 0 {
		t.Errorf("offline mode made the requests %q", got)
	}
}

func TestFailedUpdateKeepsTheOlderSnapshot(t *testing.T) {
	f := newFake(t)
	f.wantSnapshot(t, name, first)
	f.change(func() { f.commit, f.files = second, checkpointtest.Spec{Seed: 1}.Files() })
	f.cutWeights(true, hangUp)
	wantError(t, name, "it was cut")
	f.goDown()
	f.wantSnapshot(t, name, first)

	f.change(func() { f.intercept = nil })
	f.took("")
	f.wantSnapshot(t, name, second)
	if got := f.took("hub GET"); len(got) != 1 {
		t.Errorf("downloaded %q, want only the weights", got)
	}
}

func TestCutDownloadLeavesNothing(t *testing.T) {
	f := newFake(t)
	f.cutWeights(true, hangUp)
	wantError(t, name, fmt.Sprintf("downloading model.safetensors: it was cut after %d bytes", len(f.files[weights])/2))
	f.wantNoWeights(t)
}

func TestCutOrStalledDownloadResumes(t *testing.T) {
	for _, end := range []func(*http.Request){hangUp, stall} {
		f := newFake(t)
		t.Setenv("HF_HUB_DOWNLOAD_TIMEOUT", "2")
		f.cutWeights(false, end)
		f.wantSnapshot(t, name, first)
	}
}

func TestCancelledDownloadLeavesNothing(t *testing.T) {
	f := newFake(t)
	f.cutWeights(true, stall)
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	ctx = hub.WithProgress(ctx, func(p hub.Progress) {
		if p.File == weights {
			cancel()
		}
	})
	if _, err := hub.Resolve(ctx, name); !errors.Is(err, context.Canceled) {
		t.Errorf("error %v, want Canceled", err)
	}
	f.wantNoWeights(t)
}

func TestWrongAnswersAreNotKept(t *testing.T) {
	for _, c := range []struct {
		request, want string
		answer        func(w http.ResponseWriter, size int)
	}{
		{"GET /blob", "arrived damaged", func(w http.ResponseWriter, size int) { _, _ = w.Write(make([]byte, size)) }},
		{"GET vocab.txt", "arrived damaged", func(w http.ResponseWriter, _ int) { _, _ = w.Write([]byte("[UNK]")) }},
		{"GET /blob", "503 Service Unavailable", func(w http.ResponseWriter, _ int) { w.WriteHeader(http.StatusServiceUnavailable) }},
		{"HEAD tokenizer_config.json", "429 Too Many", func(w http.ResponseWriter, _ int) { w.WriteHeader(http.StatusTooManyRequests) }},
		{"HEAD config.json", "does not answer as a Hugging Face hub", func(http.ResponseWriter, int) {}},
		{"HEAD vocab.txt", "does not answer as a Hugging Face hub", func(w http.ResponseWriter, _ int) {
			w.Header().Set("X-Repo-Commit", first)
			w.Header().Set("ETag", "../outside")
		}},
		{"HEAD vocab.txt", "larger than 64 MiB", func(w http.ResponseWriter, _ int) {
			w.Header().Set("X-Repo-Commit", first)
			w.Header().Set("ETag", "large")
			w.Header().Set("Content-Length", "5000000000")
		}},
	} {
		f := newFake(t)
		method, file, _ := strings.Cut(c.request, " ")
		f.change(func() {
			f.intercept = func(w http.ResponseWriter, r *http.Request) bool {
				hit := r.Method == method && strings.HasSuffix(r.URL.Path, file)
				if hit {
					c.answer(w, len(f.files[weights]))
				}
				return hit
			}
		})
		wantError(t, name, c.want)
		f.wantNoWeights(t)
	}
}

func TestUnsupportedModelIsRefusedBeforeItsWeights(t *testing.T) {
	f := newFake(t)
	f.change(func() { f.files["config.json"] = []byte(`{"model_type": "gpt2"}`) })
	wantError(t, name, `"gpt2" is not supported`)
	f.wantNoWeights(t)
}

func TestBadNames(t *testing.T) {
	f := newFake(t)
	for _, name := range []string{"hf:", "hf:../a", "hf:a/b/c", "hf:a--b/c", "hf:a/b@", "hf:a/b@x/../../y", "hf:a/b?c"} {
		wantError(t, name, "hf:ORG/NAME")
	}
	if got := f.took(""); len(got) > 0 {
		t.Errorf("bad names made the requests %q", got)
	}
	wantError(t, "hf:org/other", "check the name")
	wantError(t, name+"@v2", "no such revision")
	if got, err := hub.Resolve(t.Context(), "some/folder"); got != "some/folder" || err != nil {
		t.Errorf("a folder became %q; error %v", got, err)
	}
}

func TestTokenGoesToTheHubAlone(t *testing.T) {
	for variable, want := range map[string]string{"HF_TOKEN": "Bearer 1", "HF_HUB_DISABLE_IMPLICIT_TOKEN": "", "UNRELATED": "Bearer saved"} {
		f := newFake(t)
		t.Setenv(variable, "1")
		if err := os.WriteFile(filepath.Join(os.Getenv("HF_HOME"), "token"), []byte("saved\n"), 0o600); err != nil {
			t.Fatal(err)
		}
		f.wantSnapshot(t, name, first)
		for _, request := range f.took("") {
			if parts := strings.SplitN(request, " ", 4); parts[3] != map[string]string{"hub": want}[parts[0]] {
				t.Errorf("with %s: %q", variable, request)
			}
		}
	}
}

func TestPlaceOfTheCache(t *testing.T) {
	f, home := newFake(t), t.TempDir()
	t.Setenv("HOME", home)
	t.Setenv("USERPROFILE", home)
	t.Setenv("HF_HOME", "")
	for _, c := range [][3]string{ // each outranks those before it
		{"XDG_CACHE_HOME", "", ".cache/huggingface/hub"},
		{"XDG_CACHE_HOME", "~/a", "a/huggingface/hub"},
		{"HF_HOME", "~/b", "b/hub"},
		{"HF_HUB_CACHE", "~/c", "c"},
	} {
		t.Setenv(c[0], c[1])
		f.root = filepath.Join(home, c[2], "models--org--tiny")
		f.wantSnapshot(t, name, first)
	}
}

func TestSeveralDownloadsAtOnce(t *testing.T) {
	f := newFake(t)
	var group sync.WaitGroup
	for range 4 {
		group.Go(func() { f.wantSnapshot(t, name, first) })
	}
	group.Wait()
}
