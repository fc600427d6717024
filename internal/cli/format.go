package cli

import (
	"fmt"
	"os"
	"sync/atomic"

	"github.com/purlin-iac/purlin/internal/diag"
	"github.com/purlin-iac/purlin/internal/ui/display"
	"github.com/purlin-iac/purlin/internal/ui/live"
)

// aside is standard error for whole lines, which it keeps clear of a live view.
type aside struct{ view atomic.Pointer[live.View] }

func (a *aside) Write(lines []byte) (int, error) {
	if view := a.view.Load(); view != nil && isTerminal(os.Stderr) {
		return view.Above(os.Stderr).Write(lines)
	}
	return os.Stderr.Write(lines)
}

// chooseDisplay sets the run's display, and returns where that takes the stack's title.
func (r *run) chooseDisplay() (title *string, err error) {
	switch {
	case r.json && r.format != "" && r.format != "json":
		return nil, &diag.Error{Cause: fmt.Errorf("--json and --format %s ask for different things", r.format), Next: "leave one out"}
	case r.json || r.format == "json":
		r.json, r.display = true, &display.JSON{Out: stdout}
		return new(string), nil
	case r.format == "markdown":
		markdown := &display.Markdown{Out: stdout, Log: &display.Text{Out: os.Stderr, Color: colored(os.Stderr)}, Verbose: r.verbose}
		r.markdown, r.display = true, markdown
		return &markdown.Title, nil
	case r.format == "document":
		r.document = &display.Document{Out: stdout, Log: &display.Text{Out: os.Stderr, Color: colored(os.Stderr)}, Stack: r.stack}
		r.markdown, r.display, r.request.Describe = true, r.document, true // like markdown, it has standard output to itself
		return new(string), nil
	case r.format == "" || r.format == "text":
		text := &display.Text{Out: stdout, Color: colored(os.Stdout), Verbose: r.verbose}
		r.display = text
		if live.Suits(os.Stdout, os.Getenv) {
			r.view = live.Start(text, func() live.Size { return live.SizeOf(os.Stdout) }, r.stop)
			r.display = r.view
			r.stderr.view.Store(r.view)
		}
		return &text.Title, nil
	}
	return nil, &diag.Error{Cause: fmt.Errorf("there is no format %q", r.format), Next: "use text, json, markdown or document"}
}
