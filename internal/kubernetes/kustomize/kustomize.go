// Package kustomize builds a folder with the real kustomize program, which gets none of Purlin's keys and runs no plugin.
package kustomize

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"github.com/purlin-iac/purlin/internal/conda"
	"github.com/purlin-iac/purlin/internal/diag"
	"github.com/purlin-iac/purlin/internal/kubernetes/manifest"
	"github.com/purlin-iac/purlin/internal/lazy"
)

// Build returns the objects of a folder, which may be relative to the project's. To build none is an error,
// since all would be deleted.
func Build(ctx context.Context, project, folder string) ([]manifest.Object, error) {
	dir := folder
	if !filepath.IsAbs(dir) {
		dir = filepath.Join(project, dir)
	}
	if info, err := os.Stat(dir); err != nil || !info.IsDir() {
		return nil, &diag.Error{
			Cause: fmt.Errorf("%q in Dir is not a folder", folder),
			Next:  "name the folder that holds kustomization.yaml; paths start at the project's folder",
		}
	}
	return build(ctx, dir, folder)
}

// build calls dir by the name folder in its errors.
func build(ctx context.Context, dir, folder string) ([]manifest.Object, error) {
	program, err := conda.Kustomize().Locate(ctx, conda.LocateOptions{})
	if err != nil {
		return nil, err
	}
	built, err := run(ctx, program, dir)
	if err != nil {
		return nil, &diag.Error{
			Cause: fmt.Errorf("kustomize cannot build %s: %w", folder, err),
			Next:  fmt.Sprintf("correct it; `%s build %s` prints the whole message", program, folder),
		}
	}
	objects, err := manifest.Parse(filepath.ToSlash(folder)+" as built", built)
	if err == nil && len(objects) == 0 {
		err = &diag.Error{Cause: fmt.Errorf("kustomize builds no object from %s", folder), Next: "list its resources, or remove the resource"}
	}
	return objects, err
}

func run(ctx context.Context, program, dir string) ([]byte, error) {
	var stderr strings.Builder
	command := exec.CommandContext(ctx, program, "build", ".")
	command.Dir, command.Stderr = dir, &stderr
	command.Env = conda.Inherit(os.Getenv, append(conda.NetworkSettings(), "SSH_AUTH_SOCK")...) // git fetches remote bases
	stdout, err := command.StdoutPipe()
	if err != nil {
		return nil, err
	}
	if err := command.Start(); err != nil {
		return nil, err
	}
	built, readErr := io.ReadAll(io.LimitReader(stdout, manifest.MaxBytes+1))
	_ = stdout.Close() // past the limit, this ends the program
	err = command.Wait()
	switch {
	case len(built) > manifest.MaxBytes:
		return built, nil // for the parser to refuse
	case err != nil && stderr.Len() > 0:
		return nil, errors.New(withoutContent(stderr.String()))
	}
	return built, errors.Join(err, readErr)
}

// quotedContent matches the ways in which Kustomize's errors quote a file, any of which may hold a secret:
// a generator's literals, a line of an env file, a patch, an object, and a value that the YAML parser refuses.
var quotedContent = lazy.Regexp(`(?s)(literal sources|invalid utf8 bytes:?|\[patch:|patch from|in object) .*|` +
	"`.*`" + `|map\[.*\]|\{.*\}|"[^"]*" is not a valid key name.*|://[^/@\s]+@`)

func withoutContent(stderr string) string {
	if _, message, found := strings.Cut(stderr, "Error: "); found { // warnings come first
		stderr = message
	}
	return quotedContent().ReplaceAllString(strings.TrimSpace(stderr), "$1 …")
}
