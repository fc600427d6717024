// Command pulumi-resource-google-native is Purlin's Google provider as a plugin for
// the Pulumi CLI, in place of the upstream one. Pulumi starts and stops it.
package main

import (
	"context"
	"fmt"
	"os"
	"os/signal"
	"syscall"

	"github.com/purlin-iac/purlin/internal/google"
	"github.com/purlin-iac/purlin/internal/pulumi/plugin"
	"github.com/purlin-iac/purlin/internal/schema/catalog"
)

func main() {
	// Ctrl-C reaches the whole process group. Pulumi then waits for the steps under way.
	signal.Ignore(os.Interrupt)
	ctx, stop := signal.NotifyContext(context.Background(), syscall.SIGTERM)
	err := plugin.Serve(ctx, plugin.New(google.Options{Schemas: catalog.Source()}), os.Args[1:], os.Stdout)
	stop()
	if err != nil {
		fmt.Fprintln(os.Stderr, "error:", err)
		os.Exit(1)
	}
}
