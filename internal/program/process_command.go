package program

import (
	"context"
	"fmt"
	"os"

	"github.com/purlin-iac/purlin/internal/diag"
	"github.com/purlin-iac/purlin/internal/goal"
)

// Command is a program on another SDK, which reaches the engine by means of its own.
type Command struct {
	Path string
	Args []string
	Dir  string
	Env  []string // on top of this process's
}

// Run runs the command as Binary.Run does a program, and passes on what it prints.
func (c Command) Run(ctx context.Context, monitor goal.Monitor) error {
	printed, theirOutput, err := os.Pipe()
	if err != nil {
		return err
	}
	p := &process{printed: printed}
	err = p.launch(c.command(theirOutput))
	closeAll(theirOutput)
	if err != nil {
		closeAll(printed)
		return fmt.Errorf("starting the program: %w", err)
	}
	defer context.AfterFunc(ctx, p.kill)()
	drain := p.relayTo(monitor.Print)
	<-p.exited
	switch crashLine := drain(); {
	case ctx.Err() != nil:
		return context.Cause(ctx)
	case p.state.Success():
		return nil
	case crashLine != "" || !p.state.Exited():
		return exitError(p.state, crashLine)
	}
	return &diag.Error{Cause: fmt.Errorf("the program exited with status %d", p.state.ExitCode()), Next: "see what it printed"}
}
