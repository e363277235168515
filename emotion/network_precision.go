package emotion

import (
	"context"

	"github.com/affect/affect/internal/kernel"
	"github.com/affect/affect/nn"
)

var precisions = map[string]nn.Precision{"float32": nn.Float32, "bfloat16": nn.BFloat16, "int8": nn.Int8}

func (net *network) usePrecision(name string) {
	net.options.Precision, net.precision = name, precisions[name]
	net.params.Changed()
}

// choosePrecision settles "auto" on the fastest precision that, on a sample of
// the rows, agrees with float32 on 99.5% of labels and loses at most 0.2 points of accuracy.
func (net *network) choosePrecision(ctx context.Context, task *Task) error {
	const fewestRows, mostRows, mostBytes = 200, 2000, 3 << 20
	if net.options.Precision != "auto" {
		net.usePrecision(net.options.Precision)
		return nil
	}
	chosen := "float32"
	defer func() { net.usePrecision(chosen) }()

	sample, rows, bytes := task.Validation.Concat(task.Train), 0, 0
	for ; rows < min(len(sample.Docs), mostRows) && bytes < mostBytes; rows++ {
		bytes += sample.Docs[rows].size()
	}
	if rows < fewestRows {
		return nil
	}
	logitsAt := func(name string) ([]float32, error) {
		net.usePrecision(name)
		return task.Logits(ctx, net, sample.Docs[:rows])
	}
	exact, err := logitsAt("float32")
	if err != nil {
		return err
	}
	for _, name := range []string{"int8", "bfloat16"} {
		if precisions[name].Supported() == nn.Float32 {
			continue
		}
		rounded, err := logitsAt(name)
		if err != nil {
			return err
		}
		if changed, lost := task.compare(exact, rounded, sample.Answers[:rows]); changed <= 0.005 && lost <= 0.002 {
			chosen = name
			break
		}
	}
	return nil
}

// compare returns the share of rows whose labels differ, and the accuracy that the second logits lose.
func (t Target) compare(exact, rounded []float32, answers [][]float32) (changed, lost float64) {
	width := len(t.Labels)
	for i, answer := range answers {
		a, b := exact[i*width:][:width], rounded[i*width:][:width]
		differ := kernel.Argmax(a) != kernel.Argmax(b)
		for label := range a {
			differ = differ || t.Kind == MultiLabel && a[label] > 0 != (b[label] > 0)
		}
		if differ {
			changed++
			lost += float64(answer[kernel.Argmax(a)] - answer[kernel.Argmax(b)])
		}
	}
	return changed / float64(len(answers)), lost / float64(len(answers))
}
