package sdk

import (
	"errors"
	"fmt"
	"os"
	"runtime"
	"slices"
	"strings"
	"sync/atomic"

	"github.com/purlin-iac/purlin/internal/sdk/wire"
)

// aborted is the panic that carries the error of purlin.Must up to guard.
type aborted struct {
	error
	site site
}

func (a aborted) Unwrap() error { return a.error }

// isProgram is set once Main has taken over the process.
var isProgram atomic.Bool

// Abort ends the user's code with an error, for purlin.Must. It does not return.
func Abort(err error) {
	cause := aborted{err, callSite(2)}
	c := runOf(err)
	if c != nil { // reported first, so that the run fails even if the program recovers
		if problem, isNew := c.describe(cause); isNew {
			cause.error = c.report(problem)
		}
	}
	var problem *wire.Problem
	switch {
	case isGuarded():
		panic(cause)
	case c != nil: // the program may be waiting for this goroutine, so the run ends here
		c.finish(nil)
		runtime.Goexit()
	case isProgram.Load(), os.Getenv(wire.PipesVariable) != "": // before Run, or in a handler's goroutine
		problem, _ = (&Context{dir: workingDir()}).describe(cause)
		fmt.Fprintln(os.Stderr, problem)
		os.Exit(1)
	case errors.As(err, &problem): // a goroutine has outlived its run; other runs in the process go on
		fmt.Fprintln(os.Stderr, err)
		runtime.Goexit()
	}
	panic(err)
}

// runOf returns the run that the calling goroutine works for, or nil.
func runOf(err error) *Context {
	if c := processRun.Load(); c != nil {
		return c
	}
	var problem *wire.Problem
	var reporter *Context
	if errors.As(err, &problem) {
		runs.Range(func(_, run any) bool {
			if c := run.(*Context); slices.Contains(c.reported(), problem) {
				reporter = c
			}
			return reporter == nil
		})
	}
	if reporter != nil {
		return reporter
	}
	return runOfGoroutine()
}

// isGuarded reports whether a panic on this goroutine would reach guard.
func isGuarded() bool {
	var pcs [64]uintptr
	for skip := 0; ; skip += len(pcs) {
		n := runtime.Callers(skip, pcs[:])
		if n == 0 {
			return false
		}
		frames := runtime.CallersFrames(pcs[:n])
		for more := true; more; {
			var frame runtime.Frame
			frame, more = frames.Next()
			if strings.HasSuffix(frame.Function, guardName) {
				return true
			}
		}
	}
}
