// Package parallel spreads numbered jobs over the cores.
package parallel

import (
	"context"
	"runtime"
	"sync"
	"sync/atomic"
)

type workersKey struct{}

// WithWorkers caps the goroutines of [For] under the returned context. An n
// below one keeps the present number. Call it before making memory for each
// worker: the runtime changes GOMAXPROCS when a container's limit changes.
func WithWorkers(ctx context.Context, n int) context.Context {
	if n < 1 {
		n = Workers(ctx)
	}
	return context.WithValue(ctx, workersKey{}, min(n, runtime.GOMAXPROCS(0)))
}

// Workers is the most goroutines that [For] uses under ctx.
func Workers(ctx context.Context) int {
	if n, ok := ctx.Value(workersKey{}).(int); ok {
		return n
	}
	return runtime.GOMAXPROCS(0)
}

// For calls do for each job in [0, jobs), starting them in order, and waits.
// worker, below Workers(ctx), names the goroutine, for its scratch memory. An
// error or the end of ctx stops further jobs; the earliest job's error is returned.
func For(ctx context.Context, jobs int, do func(worker, job int) error) error {
	var (
		next     atomic.Int64
		wait     sync.WaitGroup
		mu       sync.Mutex
		first    error
		firstJob = jobs
	)
	work := func(worker int) {
		for job := int(next.Add(1) - 1); job < jobs; job = int(next.Add(1) - 1) {
			err := ctx.Err()
			if err == nil {
				err = do(worker, job)
			}
			if err != nil {
				next.Store(int64(jobs))
				mu.Lock()
				if job < firstJob {
					first, firstJob = err, job
				}
				mu.Unlock()
				return
			}
		}
	}
	for worker := range min(Workers(ctx), jobs) - 1 {
		wait.Go(func() { work(worker + 1) })
	}
	work(0)
	wait.Wait()
	return first
}
