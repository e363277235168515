// Package emotiontest checks that a part or a family keeps the promises that
// the rest of affect relies on, much as testing/fstest does for file systems:
//
//	func TestPeak(t *testing.T) {
//		if err := emotiontest.TestSentenceEncoder(Peak{}); err != nil {
//			t.Fatal(err)
//		}
//	}
//
// Each function checks what is particular to its kind, then trains a small
// model around the part and gives it the checks of [TestFamily]. The part must
// be registered, since that model is saved and loaded. The error describes the
// first fault found. Run such tests with -race too, which finds shared state
// that happens to give the right answer.
package emotiontest

import (
	"cmp"
	"fmt"
	"math"
	"runtime/debug"
	"sync"
)

// check is one promise.
type check struct {
	name string
	run  func() error
}

// runChecks stops at the first failure, since later checks build on earlier ones.
func runChecks(checks ...check) error {
	for _, c := range checks {
		if err := guarded(c.run); err != nil {
			return fmt.Errorf("%s: %w", c.name, err)
		}
	}
	return nil
}

// guarded turns a panic into an error.
func guarded(run func() error) (err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("panic: %v\n%s", cause, debug.Stack())
		}
	}()
	return run()
}

// concurrently runs all the jobs on each of several goroutines, which start at different ones.
func concurrently(jobs int, do func(job int) error) error {
	var wait sync.WaitGroup
	errs := make([]error, 4)
	for worker := range errs {
		wait.Go(func() {
			for i := 0; i < jobs && errs[worker] == nil; i++ {
				errs[worker] = guarded(func() error { return do((i + worker) % jobs) })
			}
		})
	}
	wait.Wait()
	return cmp.Or(errs...)
}

// rounding is how far results may differ when sums are taken in another order.
const rounding = 1e-3

func compare(got, want []float32, tolerance float64) error {
	for i := range want {
		if a, b := float64(got[i]), float64(want[i]); !(math.Abs(a-b) <= tolerance*(1+math.Abs(b))) {
			return fmt.Errorf("number %d is %v, and was %v before", i, got[i], want[i])
		}
	}
	return nil
}
