package emotion_test

import (
	"bytes"
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/affect/affect/emotion"
	"github.com/affect/affect/internal/train"
)

func TestAFinishedRunIsNotRepeatedUntilItsStateIsDiscarded(t *testing.T) {
	defer func(was time.Duration) { train.SaveEvery = was }(train.SaveEvery)
	train.SaveEvery = 0
	net, examples, training := mixedNetwork(), reviews(100, 1), emotion.Training{Epochs: 2, Resume: t.TempDir()}
	want := savedBytes(t, fitNetwork(t, net, examples, training))
	training.Progress = func(p emotion.Progress) {
		if strings.HasPrefix(p.Stage, "epoch") {
			t.Errorf("it runs %s again", p.Stage)
		}
	}
	if !bytes.Equal(savedBytes(t, fitNetwork(t, net, examples, training)), want) {
		t.Error("it gives another model")
	}
}

func TestAStoppedRunResumesToTheSameModel(t *testing.T) {
	defer func(was time.Duration) { train.SaveEvery = was }(train.SaveEvery)
	train.SaveEvery = 0
	net, examples := mixedNetwork(), reviews(200, 1)
	net.Optimizer.Average = true
	want := savedBytes(t, fitNetwork(t, net, examples, emotion.Training{Epochs: 3}))

	for name, c := range map[string]struct {
		between func(folder string, examples []emotion.Example) error
		stage   string // that the second run starts with
	}{
		"as it was": {func(string, []emotion.Example) error { return nil }, "epoch 2/3"},
		"damaged": {func(folder string, _ []emotion.Example) error {
			files, _ := filepath.Glob(filepath.Join(folder, "*"))
			return os.Truncate(files[0], 5000)
		}, "epoch 1/3"},
		"other rows": {func(_ string, examples []emotion.Example) error {
			for i := range examples {
				examples[i].ID = "changed"
			}
			return nil
		}, "epoch 1/3"},
	} {
		folder, examples := filepath.Join(t.TempDir(), "state"), reviews(200, 1)
		ctx, stop := context.WithCancel(t.Context())
		_, err := net.Fit(ctx, examples, emotion.Training{Epochs: 3, Resume: folder, Progress: func(p emotion.Progress) {
			if p.Stage == "epoch 2/3" && p.Done == 3 {
				stop()
			}
		}})
		if stop(); !errors.Is(err, context.Canceled) {
			t.Fatal(err)
		}
		if err := c.between(folder, examples); err != nil {
			t.Fatal(err)
		}
		var stages []string
		model := fitNetwork(t, net, examples, emotion.Training{Epochs: 3, Resume: folder, Progress: func(p emotion.Progress) {
			if strings.HasPrefix(p.Stage, "epoch") {
				stages = append(stages, p.Stage)
			}
		}})
		if stages[0] != c.stage || !bytes.Equal(savedBytes(t, model), want) {
			t.Errorf("%s: it went on from %s, or to another model", name, stages[0])
		}
		(&emotion.Training{Resume: folder}).DiscardState()
		if _, err := os.Stat(folder); !errors.Is(err, fs.ErrNotExist) {
			t.Errorf("%s: the state is still there: %v", name, err)
		}
	}
}
