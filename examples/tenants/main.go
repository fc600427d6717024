// Command tenants is an HTTP service that gives each tenant a bucket, a topic and a key,
// in a stack of its own. It checks nobody's identity, so keep it behind something that does.
//
//	PURLIN_KEY=AGE-SECRET-KEY-… go run . -sandbox
//	curl -X PUT 'localhost:8080/tenants/acme?location=EU'
//	curl localhost:8080/tenants
//	curl -X DELETE localhost:8080/tenants/acme
package main

import (
	"context"
	"flag"
	"log"
	"net"
	"net/http"
	"os"
	"os/signal"
	"path/filepath"
	"syscall"
	"time"

	"github.com/purlin-iac/purlin/auto"
)

func main() {
	listen := flag.String("listen", "127.0.0.1:8080", "the `address` to serve")
	state := flag.String("state", ".purlin/state.db", "a SQLite file, or a postgres:// or gs:// `URL`")
	sandbox := flag.Bool("sandbox", false, "use an emulator and a state that both end with this process")
	flag.Parse()
	if err := run(*listen, auto.Project{Name: "tenants", State: *state, Files: files}, *sandbox); err != nil {
		log.Fatal(err)
	}
}

func run(address string, project auto.Project, sandbox bool) error {
	if sandbox {
		dir, err := os.MkdirTemp("", "tenants")
		if err != nil {
			return err
		}
		defer os.RemoveAll(dir)
		google, err := auto.StartEmulator(files)
		if err != nil {
			return err
		}
		defer google.Close()
		project.State, project.Sandbox = filepath.Join(dir, "state.db"), &auto.Sandbox{GoogleEndpoint: google.URL()}
	}
	return serve(address, service{project}.handler())
}

// serve passes an interrupt on to the runs, and waits until they have saved their steps.
func serve(address string, handler http.Handler) error {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	server := &http.Server{
		Addr: address, Handler: handler, ReadHeaderTimeout: time.Minute, BaseContext: func(net.Listener) context.Context { return ctx },
	}
	failed := make(chan error, 1)
	go func() { failed <- server.ListenAndServe() }()
	select {
	case err := <-failed:
		return err
	case <-ctx.Done():
		return server.Shutdown(context.Background())
	}
}
