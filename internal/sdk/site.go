package sdk

import (
	"fmt"
	"runtime"
	"strconv"
	"strings"

	"github.com/purlin-iac/purlin/internal/sdk/wire"
)

// site is a place in the user's source. It is cheap to take, and worded only on need.
type site uintptr

// callSite returns the site of a caller: 0 is the function that calls callSite.
func callSite(skip int) site {
	var pc [1]uintptr
	runtime.Callers(skip+2, pc[:])
	return site(pc[0])
}

// source words a site as file:line.
func (c *Context) source(s site) string {
	frame, _ := runtime.CallersFrames([]uintptr{uintptr(s)}).Next()
	return c.position(frame)
}

func (c *Context) position(frame runtime.Frame) string {
	file := frame.File
	if c.dir != "" {
		file = strings.TrimPrefix(file, c.dir+"/")
	}
	return file + ":" + strconv.Itoa(frame.Line)
}

const guardName = "/sdk.(*Context).guard"

// guard runs the user's code, and turns a panic into an error.
func (c *Context) guard(call func() error) (err error) {
	defer func() {
		switch cause := recover().(type) {
		case nil:
		case aborted:
			err = cause
		default:
			err = c.panicked(cause)
		}
	}()
	return call()
}

// panicked describes a panic by the frames between it and this package.
func (c *Context) panicked(cause any) *wire.Problem {
	const module = "github.com/purlin-iac/purlin"
	problem := &wire.Problem{Cause: fmt.Sprintf("panic: %v", cause)}
	var pcs [24]uintptr
	frames := runtime.CallersFrames(pcs[:runtime.Callers(3, pcs[:])])
	for more := true; more; {
		var frame runtime.Frame
		frame, more = frames.Next()
		switch name := frame.Function; {
		case strings.HasSuffix(name, guardName):
			return problem
		case strings.HasPrefix(name, "runtime."), strings.HasPrefix(name, "internal/"),
			strings.HasPrefix(name, module+"."), strings.HasPrefix(name, module+"/internal/sdk."):
		case problem.Source == "":
			problem.Source = c.position(frame)
		default:
			problem.Cause += "\n  called from " + c.position(frame)
		}
	}
	return problem
}
