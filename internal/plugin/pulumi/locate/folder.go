package locate

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"

	"github.com/purlin-iac/purlin/internal/diag"
	"github.com/purlin-iac/purlin/internal/pulumi/files"
)

// inFolder returns the plugin in a folder: an executable, or source with a PulumiPlugin.yaml.
func inFolder(folder string, k kind, want Request) (Found, error) {
	if info, err := os.Stat(folder); err == nil && !info.IsDir() {
		return Found{Path: folder, Version: want.Version}, nil // `packages:` may name the executable itself
	}
	var manifest struct{ Runtime files.Runtime }
	if err := readManifest(folder, &manifest); err != nil {
		return Found{}, err
	}
	found := Found{Path: executable(folder, k.command(want.Name))}
	var err error
	switch runtime := manifest.Runtime.Name; {
	case runtime == "nodejs":
		found, err = nodePlugin(folder, found)
	case found.Path != "":
	case runtime == "":
		err = fmt.Errorf("there is no executable %s and no PulumiPlugin.yaml", k.command(want.Name))
	default:
		err = fmt.Errorf("it is source for the runtime %q with no executable %s, which is not supported", runtime, k.command(want.Name))
	}
	if err != nil {
		problem := diag.Parts(err)
		problem.Source, problem.Cause = folder, fmt.Errorf("plugin %s cannot be run: %w", want, problem.Cause)
		if problem.Next == "" {
			problem.Next = "put the executable there, or a script of that name which starts the plugin"
		}
		return Found{}, &problem
	}
	found.Version = want.Version
	return found, nil
}

func readManifest(folder string, into any) error {
	for _, name := range []string{"PulumiPlugin.yaml", "PulumiPlugin.yml"} {
		if path := filepath.Join(folder, name); exists(path) {
			return readYAML(path, into)
		}
	}
	return nil
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}

// nodePlugin returns the launcher if there is one, and else the runner of the plugin's own SDK.
func nodePlugin(folder string, launcher Found) (Found, error) {
	sdk := findNodeSDK(folder)
	if sdk == "" {
		return Found{}, &diag.Error{
			Cause: errors.New("it is Node source whose dependencies are not installed"),
			Next:  "if it is your own, run `npm install` there; get a released one with `pulumi plugin install`",
		}
	}
	if launcher.Path != "" {
		return launcher, nil
	}
	node, err := exec.LookPath("node")
	if err != nil {
		return Found{}, &diag.Error{Cause: errors.New("there is no node command on the PATH"), Next: "install Node.js"}
	}
	runner := filepath.Join(sdk, "cmd", "run-plugin")
	if !exists(runner) {
		return Found{}, &diag.Error{Cause: errors.New("its @pulumi/pulumi is too old to run it from source"), Next: "upgrade that package"}
	}
	return Found{Path: node, Args: []string{runner, folder}, Env: []string{"PULUMI_NODEJS_TYPESCRIPT=true"}}, nil
}

// findNodeSDK looks as Node does, from a folder upwards.
func findNodeSDK(folder string) string {
	for at := folder; ; at = filepath.Dir(at) {
		if sdk := filepath.Join(at, "node_modules", "@pulumi", "pulumi"); exists(sdk) {
			return sdk
		}
		if at == filepath.Dir(at) {
			return ""
		}
	}
}
