package main

import (
	"context"
	"os"
	"os/signal"
	"syscall"
	"time"

	"github.com/affect/affect/internal/atomicfile"
)

// signalEcho is how long a repeated signal counts as the first: timeout(1) sends each twice.
const signalEcho = 500 * time.Millisecond

// interruptible returns a context that a signal ends. A second signal quits at once.
func interruptible() context.Context {
	signal.Ignore(syscall.SIGPIPE) // losing the reader of the progress must not lose the model
	signals := make(chan os.Signal, 1)
	signal.Notify(signals, os.Interrupt, syscall.SIGTERM)
	if !signal.Ignored(syscall.SIGHUP) { // as it is under nohup
		signal.Notify(signals, syscall.SIGHUP)
	}
	ctx, cancel := context.WithCancel(context.Background())
	go func() {
		<-signals
		cancel()
		first := time.Now()
		for next := range signals {
			if time.Since(first) >= signalEcho {
				quit(next)
			}
		}
	}()
	return ctx
}

// quit dies of the signal where it can, which tells a shell to stop its loop too.
func quit(s os.Signal) {
	atomicfile.DiscardAll()
	signal.Reset(s)
	if self, err := os.FindProcess(os.Getpid()); err == nil && self.Signal(s) == nil {
		time.Sleep(signalEcho)
	}
	os.Exit(exitFailure)
}
