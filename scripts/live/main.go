// Command live is `make live`: it proves the Google provider in a scratch project, and records the traffic.
package main

import (
	"context"
	"flag"
	"fmt"
	"os"
	"os/signal"
	"strings"
	"syscall"

	"github.com/purlin-iac/purlin/internal/google"
	"github.com/purlin-iac/purlin/internal/google/live"
	"github.com/purlin-iac/purlin/internal/schema/catalog"
)

func main() {
	options := live.Options{Out: os.Stdout, Google: google.Options{Schemas: catalog.Source(), Endpoint: os.Getenv("PURLIN_GOOGLE_ENDPOINT")}}
	flag.StringVar(&options.Project, "project", "", "the scratch project; the environment's is never used")
	flag.StringVar(&options.Dir, "out", "recordings", "the folder for the logs")
	types := flag.String("types", "", "such as pubsub/v1:Topic, with spaces or commas between; all by default")
	flag.Parse()
	options.Types = strings.Fields(strings.ReplaceAll(*types, ",", " "))

	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
	context.AfterFunc(ctx, func() {
		stop()
		fmt.Fprintln(os.Stderr, "Deleting what was made. Another Ctrl-C stops at once, and leaves it.")
	})
	if err := live.Run(ctx, options); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}
