package cli

import (
	"errors"
	"fmt"
	"io"
	"os"
	"sync"

	"github.com/purlin-iac/purlin/internal/diag"
)

// stdout is standard output for every command. A display cannot stop an apply, so a failed
// write is remembered here, and fails the command at its end.
var stdout = &watchedWriter{out: os.Stdout}

// watchedWriter keeps the first error of a writer.
type watchedWriter struct {
	out io.Writer
	mu  sync.Mutex
	err error
}

func (w *watchedWriter) Write(data []byte) (int, error) {
	n, err := w.out.Write(data)
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.err == nil {
		w.err = err
	}
	return n, err
}

func (w *watchedWriter) failure() error {
	w.mu.Lock()
	defer w.mu.Unlock()
	return w.err
}

// withOutputFailure adds to a command's error that its output was lost, unless it says so itself.
func withOutputFailure(err error) error {
	failure := stdout.failure()
	if failure == nil || errors.Is(err, failure) {
		return err
	}
	return errors.Join(err, &diag.Error{
		Cause: fmt.Errorf("the output could not be written: %w", failure),
		Next:  "check where the output goes; whatever the command changed is saved, and `purlin history` shows it",
	})
}
