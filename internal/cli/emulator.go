package cli

import (
	"context"
	"errors"
	"fmt"
	"net"
	"net/http"
	"time"

	"github.com/spf13/cobra"

	"github.com/purlin-iac/purlin/internal/diag"
	"github.com/purlin-iac/purlin/internal/gen"
	"github.com/purlin-iac/purlin/internal/gomodule"
	"github.com/purlin-iac/purlin/internal/google/emulator"
	"github.com/purlin-iac/purlin/internal/library"
	"github.com/purlin-iac/purlin/internal/project"
	"github.com/purlin-iac/purlin/internal/schema"
	"github.com/purlin-iac/purlin/internal/workspace"
)

func (a *app) emulatorCommand() *cobra.Command {
	var listen string
	var disabled []string
	options := emulator.Options{LogSize: 10_000}
	cmd := &cobra.Command{
		Use: "emulator", Short: "Serve Google's APIs locally until stopped", Args: cobra.NoArgs,
		Example: examples(
			"purlin emulator --listen 127.0.0.1:8085 &",
			"PURLIN_GOOGLE_ENDPOINT=http://127.0.0.1:8085 GOOGLE_PROJECT=demo purlin up",
			"purlin emulator --op-time 2s --start-disabled pubsub.googleapis.com",
		),
		RunE: func(*cobra.Command, []string) error {
			if options.DataDir != "" {
				options.DataDir = a.path(options.DataDir)
			}
			switch found, err := project.Find(a.dir); {
			case err == nil:
				libraries, err := library.Find(a.ctx, found, gomodule.Options{Notice: notice})
				if err == nil {
					options.Schemas, err = gen.Open(found.Dir, a.packages, libraries...)
				}
				if err != nil {
					return err
				}
				if a.sandbox {
					options.DataDir = workspace.StandInDir(found.Dir, a.packages.Naming(schema.Google).Folder)
				}
			case a.sandbox || !errors.Is(err, project.ErrNotFound):
				return err
			}
			return a.serve(listen, options, disabled)
		},
	}
	cmd.Flags().StringVar(&listen, "listen", "127.0.0.1:8085", "the `address` to serve on; port 0 picks a free one")
	cmd.Flags().DurationVar(&options.OpTime, "op-time", 0, "how long each operation runs")
	cmd.Flags().DurationVar(&options.Latency, "latency", 0, "a delay for every call")
	cmd.Flags().BoolVar(&options.Realistic, "realistic", false, "add the delays and passing errors of a new project on the real cloud")
	cmd.Flags().StringVar(&options.DataDir, "data", "", "keep the data in this `folder` instead of in memory")
	cmd.Flags().StringArrayVar(&disabled, "start-disabled", nil,
		"a `service` that answers 403 in each project until it is enabled there (repeatable)")
	return cmd
}

func (a *app) serve(address string, options emulator.Options, disabled []string) error {
	google, err := emulator.New(options)
	if err != nil {
		return err
	}
	defer google.Close()
	for _, service := range disabled {
		if err := google.StartDisabled(service); err != nil {
			return fmt.Errorf("--start-disabled: %w", err)
		}
	}
	listener, err := net.Listen("tcp", address)
	if err != nil {
		return &diag.Error{Cause: err, Next: "give --listen a free address, such as 127.0.0.1:0"}
	}
	endpoint := "http://" + listener.Addr().String()
	if a.json {
		if err := printJSON(map[string]string{"type": "listening", "endpoint": endpoint}); err != nil {
			return err
		}
	}
	a.say("The emulator is listening. To use it:\n\n  export PURLIN_GOOGLE_ENDPOINT=%s", endpoint)
	if err := stdout.failure(); err != nil { // nobody would learn the address
		return errors.Join(err, listener.Close())
	}
	server := &http.Server{Handler: google, ReadHeaderTimeout: time.Minute}
	context.AfterFunc(a.ctx, func() { _ = server.Close() }) // Serve reports what matters
	if err := server.Serve(listener); !errors.Is(err, http.ErrServerClosed) {
		return err
	}
	return nil
}
