// Package cli is the purlin command: it reads flags, calls the workspace and the
// engine, and hands what they report to the display. It decides nothing about
// resources.
package cli

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/purlin-iac/purlin/internal/engine"
	"github.com/purlin-iac/purlin/internal/provider/builtin/withpulumi"
	"github.com/purlin-iac/purlin/internal/provider/registry"
	"github.com/purlin-iac/purlin/internal/pulumi"
	"github.com/purlin-iac/purlin/internal/ui/display"
	"github.com/purlin-iac/purlin/internal/workspace"
)

// The exit statuses.
const (
	exitDone    = 0
	exitFailed  = 1
	exitChanges = 2
	exitPartial = 3
)

var errChanges = errors.New("--expect-no-changes was given, and the plan has changes")

// app is one run of the command, with the flags that all its subcommands take.
type app struct {
	packages registry.Registry

	dir, stack      string
	sandbox, json   bool
	debug, markdown bool
	lockTimeout     time.Duration
	// parallel, force and policyDirs are flags of the commands that plan.
	policyDirs []string
	parallel   int
	force      bool
	// command is the one that runs, such as "state import".
	command string

	// stop is closed by the first interrupt, which also cancels ctx.
	stop <-chan struct{}
	ctx  context.Context

	stderr aside
}

// Main runs the command in os.Args and returns its exit status.
func Main() int { return MainWith(withpulumi.Registry()) }

// MainWith is Main for other packages than the built-in ones.
func MainWith(packages registry.Registry) int {
	spareSmallHeap()
	a := &app{packages: packages}
	a.ctx = a.watchSignals()
	a.stop = a.ctx.Done()
	err := withOutputFailure(a.root().Execute())
	if err == nil {
		return exitDone
	}
	display.Error(os.Stderr, withoutPasswords(err, os.Args[1:]), colored(os.Stderr))
	if flags := flagsToRepeat(err.Error(), a.stack, a.sandbox); flags != "" {
		fmt.Fprintf(os.Stderr, "note: a command for this stack needs %s\n", display.Clean(flags))
	}
	switch {
	case stdout.failure() != nil:
	case errors.Is(err, errChanges), errors.Is(err, errUnmanaged):
		return exitChanges
	case errors.Is(err, errIncomplete):
		return exitPartial
	}
	return exitFailed
}

func (a *app) root() *cobra.Command {
	root := &cobra.Command{
		Use:              "purlin",
		Short:            "Manage Google Cloud and Kubernetes from Go programs",
		Example:          examples("purlin new hello && cd hello", "purlin up --sandbox"),
		SilenceUsage:     true,
		SilenceErrors:    true,
		PersistentPreRun: func(cmd *cobra.Command, _ []string) { a.command = strings.TrimPrefix(cmd.CommandPath(), "purlin ") },
	}
	root.SetOut(stdout)
	flags := root.PersistentFlags()
	flags.StringVarP(&a.dir, "dir", "C", ".", "run as if started in this folder")
	flags.StringVarP(&a.stack, "stack", "s", workspace.DefaultStack, "the stack; purlin stack new makes one")
	flags.BoolVar(&a.sandbox, "sandbox", false, "use a separate stack on the emulator and a local cluster; nothing real is reached")
	flags.BoolVar(&a.json, "json", false, "write JSON, one value a line")
	flags.BoolVar(&a.debug, "debug", false, "log each HTTP exchange to standard error, less credentials and secrets")
	flags.DurationVar(&a.lockTimeout, "lock-timeout", 5*time.Minute, "how long to wait for another run on the same stack")
	section(root, "Write a program", a.newCommand(), a.typesCommand(), a.explainCommand(), a.addCommand(), a.sdkCommand())
	section(root, "Run it", a.previewCommand(), a.upCommand(), a.refreshCommand(), a.destroyCommand(), a.outputCommand(), a.graphCommand())
	section(root, "Manage stacks", a.configCommand(), a.stackCommand(), a.stateCommand(), a.historyCommand(),
		a.importCommand(), a.adoptCommand(), a.unmanagedCommand())
	root.AddCommand(a.doctorCommand(), a.emulatorCommand(), a.versionCommand(root))
	addBuiltIns(root)
	adviseOnMisuse(root)
	a.addCompletions(root)
	return root
}

// inWorkspace makes a command's function from work on the chosen stack.
func (a *app) inWorkspace(work func(w *workspace.Workspace, args []string) error) func(*cobra.Command, []string) error {
	return func(_ *cobra.Command, args []string) error {
		notices := &display.Text{Out: os.Stderr, Color: colored(os.Stderr)}
		return a.open(notices, func(w *workspace.Workspace) error { return work(w, args) })
	}
}

func (a *app) workspaceOptions() workspace.Options {
	options := workspace.Options{
		Dir: a.dir, Stack: a.stack, Sandbox: a.sandbox, Packages: a.packages, Getenv: os.Getenv, OpenForeign: pulumi.Open,
		PolicyDirs: a.policyDirs,
		Run:        workspace.RunOptions{Parallel: a.parallel, LockTimeout: a.lockTimeout, Force: func() bool { return a.force }},
	}
	if a.debug {
		options.Debug = func(entry string) { fmt.Fprintln(&a.stderr, "debug:", display.Clean(entry)) }
	}
	return options
}

func (a *app) open(show display.Display, work func(*workspace.Workspace) error) error {
	options := a.workspaceOptions()
	options.Notice = func(text string) { show.Event(engine.Event{Type: engine.Notice, Text: text}) }
	options.Run.Events = show.Event
	w, err := workspace.Open(a.ctx, options)
	if err != nil {
		return err
	}
	err = a.checkStack(w)
	if err == nil {
		err = work(w)
	}
	if refused, ok := errors.AsType[*engine.RefusedError](err); ok {
		err = refused.Cause // without any advice for a stack that is merely new
	}
	return errors.Join(err, w.Close())
}

// path returns where a path on the command line leads, given --dir.
func (a *app) path(given string) string {
	if filepath.IsAbs(given) {
		return given
	}
	return filepath.Join(a.dir, given)
}
