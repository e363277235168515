// Command server answers predictions over HTTP from a model in its own process.
//
//	go run ./examples/server reviews.affect
//	curl localhost:8080/predict -d '[{"text": "The room was tiny"}]'
//
// It has no authentication or TLS, so it listens on loopback unless told otherwise.
package main

import (
	"context"
	"flag"
	"log"
	"net"
	"net/http"
	"os"
	"os/signal"
	"syscall"
	"time"

	"github.com/affect/affect/registry"
)

func main() {
	address := flag.String("listen", "127.0.0.1:8080", "the address to listen on")
	if flag.Parse(); flag.NArg() != 1 {
		log.Fatal("usage: server [-listen ADDRESS] MODEL")
	}
	if err := run(*address, flag.Arg(0)); err != nil {
		log.Fatal(err)
	}
}

func run(address, path string) error {
	model, err := registry.LoadFile(path)
	if err != nil {
		return err
	}
	listener, err := net.Listen("tcp", address)
	if err != nil {
		return err
	}
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	context.AfterFunc(ctx, stop) // a second signal ends the program at once
	log.Printf("listening on http://%s/predict", listener.Addr())
	return serve(ctx, listener, newHandler(model, 10*time.Second))
}

// serve answers requests until ctx ends, and then finishes those under way.
func serve(ctx context.Context, listener net.Listener, handler http.Handler) error {
	server := &http.Server{
		Handler:           handler,
		ReadHeaderTimeout: 5 * time.Second,
		ReadTimeout:       10 * time.Second,
		WriteTimeout:      30 * time.Second,
		IdleTimeout:       time.Minute,
	}
	failed := make(chan error, 1)
	go func() { failed <- server.Serve(listener) }()
	select {
	case err := <-failed:
		return err
	case <-ctx.Done():
	}
	grace, cancel := context.WithTimeout(context.WithoutCancel(ctx), server.WriteTimeout)
	defer cancel()
	return server.Shutdown(grace)
}
