package train

import (
	"cmp"
	"errors"
	"fmt"
	"hash/crc64"
	"io"
	"io/fs"
	"math"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/affect/affect/internal/atomicfile"
	"github.com/affect/affect/internal/modelfile"
	"github.com/affect/affect/store"
)

// SaveEvery is the least time between two saves of a run's state. A run that is
// stopped after a quarter of it saves too; a shorter one is not worth a file.
var SaveEvery = 2 * time.Minute

const stateSuffix = ".training-state"

// Resume lets a run go on where an earlier one of the same job stopped, to the same result.
type Resume struct {
	Folder string // empty keeps no state
	// Describe writes all that decides the run, but for the first weights and the job's own settings.
	Describe func(w io.Writer)
	Notice   func(format string, args ...any)
}

// position is how far a run has come.
type position struct {
	Epoch, Done int // Done counts the epoch's steps
	Loss        float64
	BestEpoch   int
	BestQuality float64
	Finished    bool
}

// stateFile is the file of a run's state.
type stateFile struct {
	path  string
	saved time.Time
	wait  time.Duration
	kept  bool // the file exists
}

// Forget removes the states in a folder, and then the folder if it is empty.
func Forget(folder string) {
	entries, _ := os.ReadDir(folder)
	for _, entry := range entries {
		if strings.Contains(entry.Name(), stateSuffix) { // or what a killed run was writing
			_ = os.Remove(filepath.Join(folder, entry.Name())) // a state that stays only takes room
		}
	}
	if len(entries) > 0 {
		_ = os.Remove(folder)
	}
}

// recall names the run's file, and takes up the state in it if there is one.
func (r *run) recall() {
	if r.Folder == "" {
		return
	}
	hash := crc64.New(crc64.MakeTable(crc64.ECMA))
	r.Describe(hash)
	fmt.Fprint(hash, r.Schedule, r.Length, r.Seed, r.Trust)
	for _, p := range r.Params.List {
		for i := 0; i < len(p.Data); i += len(p.Data)/64 + 1 {
			fmt.Fprint(hash, math.Float32bits(p.Data[i]), "")
		}
	}
	r.file = stateFile{path: filepath.Join(r.Folder, fmt.Sprintf("%016x%s", hash.Sum64(), stateSuffix)), saved: time.Now(), wait: SaveEvery}
	switch err := r.load(); {
	case err == nil:
		r.file.kept = true
		r.Notice("going on from epoch %d, step %d, as saved in %s", r.Epoch, r.Done, r.Folder)
	case !errors.Is(err, fs.ErrNotExist):
		r.Notice("starting anew, since the state in %s cannot be used: %v", r.file.path, err)
	}
}

// tensors names the numbers that make up the state.
func (r *run) tensors(at position) map[string][]float32 {
	all := map[string][]float32{}
	for i, p := range r.Params.List {
		if p.Frozen {
			continue
		}
		if all["now."+p.Name] = p.Data; at.Finished {
			continue
		}
		all["moments."+p.Name] = r.Moments(p)
		for name, own := range map[string]weights{"average.": r.average, "best.": r.best} {
			if own != nil {
				all[name+p.Name] = own[i]
			}
		}
	}
	return all
}

// load changes the run only if the file is whole.
func (r *run) load() error {
	file, err := os.Open(r.file.path)
	if err != nil {
		return err
	}
	defer file.Close()
	_, state, err := modelfile.Read(file)
	if err != nil {
		return err
	}
	var at position
	if err := state.GetJSON("position", &at); err != nil {
		return err
	}
	if at.Epoch < 1 || at.Done < 0 || at.Done > r.stepsPerEpoch {
		return errors.New("its position is out of range")
	}
	if at.BestEpoch > 0 && !at.Finished && r.keepsBest() {
		r.best.take(r.Params)
	}
	tensors, found := r.tensors(at), map[string][]float32{}
	for name, data := range tensors {
		if found[name], err = state.Get[float32](name, len(data)); err != nil {
			return err
		}
	}
	for name, data := range tensors {
		copy(data, found[name])
	}
	r.position = at
	r.Taken = r.steps()
	r.Params.Changed()
	return nil
}

// keep saves the state if enough work has been done since the last time; last says that no more will be.
func (r *run) keep(last bool) {
	const shareOfTime = 20 // saving takes at most one part in so many
	d, began := &r.file, time.Now()
	since := began.Sub(d.saved)
	due := since >= d.wait || last && (d.kept || since >= SaveEvery/4)
	if d.path == "" || !due {
		return
	}
	state := store.New()
	for name, data := range r.tensors(r.position) {
		state.Put(name, data)
	}
	write := func(w io.Writer) error { return modelfile.Write(w, modelfile.Header{}, state) }
	if err := cmp.Or(state.PutJSON("position", r.position), os.MkdirAll(r.Folder, 0o700), atomicfile.Write(d.path, write)); err != nil {
		r.Notice("training goes on, but could not be resumed if it stopped: %v", err)
		d.path = ""
	}
	d.saved, d.wait, d.kept = time.Now(), max(SaveEvery, shareOfTime*time.Since(began)), true
}
