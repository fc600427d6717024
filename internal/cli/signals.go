package cli

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"strings"
	"syscall"
	"time"

	"github.com/purlin-iac/purlin/internal/diag"
	"github.com/purlin-iac/purlin/internal/engine"
	"github.com/purlin-iac/purlin/internal/ui/display"
)

// watchSignals returns a context that the first interrupt cancels. The second ends
// the process, which is safe: every call under way has its intent on disk.
func (a *app) watchSignals() context.Context {
	ctx, cancel := context.WithCancel(context.Background())
	interrupts := make(chan os.Signal, 2)
	signal.Notify(interrupts, os.Interrupt, syscall.SIGTERM)
	// A reader such as head that closes our output must not end a run.
	signal.Notify(make(chan os.Signal, 1), syscall.SIGPIPE)
	go func() {
		<-interrupts
		cancel()
		fmt.Fprintln(&a.stderr, "\nStopping once the running steps have finished. Interrupt again to leave at once; nothing is lost either way.")
		<-interrupts
		if view := a.stderr.view.Load(); view != nil {
			// A terminal that has stopped taking output must not keep the process alive.
			time.AfterFunc(time.Second, func() { os.Exit(exitFailed) })
			view.Close()
		}
		fmt.Fprintln(os.Stderr, "\nLeaving. The next run settles the steps that were under way.")
		os.Exit(exitFailed)
	}()
	return ctx
}

// canAsk fails if a question would be needed and there is nobody to answer it.
func canAsk(command string, yes bool) error {
	if yes || isTerminal(os.Stdin) {
		return nil
	}
	return &diag.Error{
		Cause: fmt.Errorf("%s needs your approval, and there is no terminal to ask on; nothing was changed", command), Next: "add --yes",
	}
}

var errDeclined = errors.New("not approved; nothing was changed")

// confirm asks a question on the terminal, and fails unless the answer is yes.
func (a *app) confirm(question string) error {
	line, err := a.ask(question + " Type yes to go on:")
	if err == nil && !isYes(line) {
		return errDeclined
	}
	return err
}

func isYes(line string) bool { return strings.EqualFold(line, "yes") || strings.EqualFold(line, "y") }

// ask returns a line that the user types. A terminal hands over one line at a time, so no later answer is read with it.
func (a *app) ask(question string) (string, error) {
	if err := stdout.failure(); err != nil {
		return "", fmt.Errorf("the plan could not be shown, so nothing was changed: %w", err)
	}
	fmt.Fprintf(os.Stderr, "\n%s ", display.Clean(question))
	answer := make(chan string, 1)
	go func() {
		line, _ := bufio.NewReader(os.Stdin).ReadString('\n') // the end of input is a no
		answer <- strings.TrimSpace(line)
	}()
	select {
	case <-a.stop:
		return "", engine.ErrInterrupted
	case line := <-answer:
		return line, nil
	}
}
