package sdk

import (
	"runtime"
	"strings"
	"sync"
)

// runs holds the runs under way, by the number of the goroutine that serves each. Must takes no
// Context, so where several runs share a process, as under auto, this is how it finds its own.
var runs sync.Map

// enroll makes c the run of this goroutine, and of those that it starts, until leave is called.
func (c *Context) enroll() (leave func()) {
	var header [64]byte
	id := goroutineOf(string(header[:runtime.Stack(header[:], false)]))
	runs.Store(id, c)
	return func() { runs.Delete(id) }
}

// runOfGoroutine returns the run that started this goroutine, directly or through others that still run, or nil.
func runOfGoroutine() *Context {
	traces := strings.Split(allTraces(), "\n\n") // the caller's is first
	creators := map[string]string{}
	for _, trace := range traces {
		creators[goroutineOf(trace)] = creatorOf(trace)
	}
	for id := goroutineOf(traces[0]); id != ""; id = creators[id] {
		if c, ok := runs.Load(id); ok {
			return c.(*Context)
		}
	}
	return nil
}

func allTraces() string {
	for size := 1 << 16; ; size *= 4 {
		buffer := make([]byte, size)
		if n := runtime.Stack(buffer, true); n < size {
			return string(buffer[:n])
		}
	}
}

// goroutineOf reads the number in "goroutine 7 [running]:".
func goroutineOf(trace string) string {
	id, _, _ := strings.Cut(strings.TrimPrefix(trace, "goroutine "), " ")
	return id
}

// creatorOf reads the number in "created by main.program in goroutine 1".
func creatorOf(trace string) string {
	_, rest, _ := strings.Cut(trace, "\ncreated by ")
	line, _, _ := strings.Cut(rest, "\n")
	_, id, _ := strings.Cut(line, " in goroutine ")
	return id
}
