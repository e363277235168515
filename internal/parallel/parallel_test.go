package parallel_test

import (
	"context"
	"errors"
	"fmt"
	"runtime"
	"testing"

	"github.com/affect/affect/internal/parallel"
)

func TestTheEarliestErrorWinsAndStopsTheRest(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(2))
	first, later := errors.New("first"), make(chan struct{})
	err := parallel.For(t.Context(), 100, func(_, job int) error {
		if job == 0 {
			<-later
			return first
		}
		close(later) // panics if a third job starts
		return errors.New("later")
	})
	if !errors.Is(err, first) {
		t.Errorf("got %v", err)
	}
}

func TestWorkersStayAsTheyWereFixed(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(2))
	for asked, want := range map[int]int{0: 2, 1: 1, 8: 2} {
		runtime.GOMAXPROCS(2)
		ctx := parallel.WithWorkers(t.Context(), asked)
		if runtime.GOMAXPROCS(4); parallel.Workers(ctx) != want {
			t.Errorf("asked for %d: %d workers, want %d", asked, parallel.Workers(ctx), want)
		}
	}
}

func ExampleFor() {
	squares := make([]int, 5)
	err := parallel.For(context.Background(), len(squares), func(_, job int) error {
		squares[job] = job * job
		return nil
	})
	fmt.Println(squares, err)
	// Output: [0 1 4 9 16] <nil>
}
