package host

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/purlin-iac/purlin/internal/diag"
	"github.com/purlin-iac/purlin/internal/goal"
	"github.com/purlin-iac/purlin/internal/program"
	"github.com/purlin-iac/purlin/internal/pulumi/files"
	"github.com/purlin-iac/purlin/internal/pulumi/monitor"
	"github.com/purlin-iac/purlin/internal/textfile"
)

// script is a JavaScript or TypeScript program, which the SDK's own runner loads.
type script struct {
	node, dir, entry string
	// start is Node's own arguments, and then the runner.
	start []string
	env   []string
}

func findNode(project *files.Project) (launcher, error) {
	dir, entry, err := locate(project)
	if err != nil {
		return nil, err
	}
	node, err := exec.LookPath("node")
	if err != nil {
		return nil, &diag.Error{Cause: errors.New("the program cannot be run: there is no node command on the PATH"), Next: "install Node.js"}
	}
	runner, err := findRunner(dir)
	if err != nil {
		return nil, err
	}
	preload, err := writePreload(filepath.Dir(project.Path))
	if err != nil {
		return nil, err
	}
	options := project.Runtime.Options
	args, closed := words(options.NodeArgs)
	if !closed {
		return nil, &diag.Error{
			Source: project.Path,
			Field:  "runtime.options.nodeargs",
			Cause:  errors.New("a quote is not closed"),
			Next:   "close it",
		}
	}
	s := script{node: node, dir: dir, entry: entry, start: append(args, "--require", preload, runner)}
	s.env = []string{"PULUMI_NODEJS_TYPESCRIPT=" + strconv.FormatBool(options.TypeScript == nil || *options.TypeScript)}
	s.env = append(s.env, "PULUMI_NODEJS_ROOT_DIRECTORY="+filepath.Dir(project.Path))
	if options.TSConfig != "" {
		s.env = append(s.env, "PULUMI_NODEJS_TSCONFIG_PATH="+options.TSConfig)
	}
	return s, nil
}

// plainErrors turns off the colours that the SDK asks for when it describes an error.
// They would be shown escaped, and Node 20 can loop on colouring the SDK's stack frames.
const plainErrors = `const util = require("util");
util.inspect = new Proxy(util.inspect, {
  apply: (inspect, self, [subject, options, ...rest]) =>
    inspect(subject, options && options.colors ? { ...options, colors: false } : options, ...rest),
});
`

func writePreload(home string) (string, error) {
	path := filepath.Join(home, ".purlin", "preload.cjs")
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return "", err
	}
	return path, textfile.Write(path, []byte(plainErrors), 0o600)
}

// findRunner looks for the SDK as Node does, from dir upwards.
func findRunner(dir string) (string, error) {
	for at := dir; ; at = filepath.Dir(at) {
		runner := filepath.Join(at, "node_modules", "@pulumi", "pulumi", "cmd", "run", "index.js")
		if _, err := os.Stat(runner); err == nil {
			return runner, nil
		}
		if at == filepath.Dir(at) {
			return "", &diag.Error{
				Cause: fmt.Errorf("@pulumi/pulumi is not installed in %s or any folder above it", dir),
				Next:  "run `npm install --ignore-scripts` there",
			}
		}
	}
}

// words splits arguments at spaces that are outside quotes.
func words(line string) (split []string, closed bool) {
	var word strings.Builder
	var quote rune
	for _, r := range line + " " {
		switch {
		case r == quote:
			quote = 0
		case quote == 0 && (r == '"' || r == '\''):
			quote = r
		case quote != 0 || !strings.ContainsRune(" \t\n", r):
			word.WriteRune(r)
		case word.Len() > 0:
			split = append(split, word.String())
			word.Reset()
		}
	}
	return split, quote == 0
}

func (s script) command(info goal.Info, address string) program.Command {
	args := slices.Concat(s.start, []string{"--monitor", address, "--engine", address, "--organization", monitor.Organization,
		"--project=" + info.Project, "--stack=" + info.Stack, "--pwd", s.dir, "--parallel", parallel})
	if info.Preview {
		args = append(args, "--dry-run")
	}
	return program.Command{Path: s.node, Args: append(args, s.entry), Dir: s.dir, Env: slices.Clone(s.env)}
}

func (script) Close() error { return nil }
