// Package gomodule gets one version of a Go module through the go command, so with the
// user's proxy, credentials and module cache. Go checks it against sums that the caller gives.
package gomodule

import (
	"archive/zip"
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"time"

	"github.com/purlin-iac/purlin/internal/child"
	"github.com/purlin-iac/purlin/internal/diag"
)

// ErrUnavailable is wrapped by the error for a module that is not in the cache and cannot be downloaded.
var ErrUnavailable = errors.New("cannot be downloaded")

// Pin is one version of a module, with its two hashes as go.sum has them.
type Pin struct {
	Path, Version string
	Sum, GoModSum string
}

func (p Pin) String() string { return p.Path + "@" + p.Version }

// Options say how far to go for a module that the cache lacks.
type Options struct {
	Offline bool
	// Notice, if set, is told before a download.
	Notice func(string)
}

// Copy is where a module lies in the cache.
type Copy struct{ Dir, Zip string }

// Get returns the module's copy in the cache, and downloads it if need be.
func (p Pin) Get(ctx context.Context, options Options) (Copy, error) {
	found, err := p.download(ctx, "GOPROXY=off", "GONOPROXY=none")
	if options.Offline || !errors.Is(err, ErrUnavailable) {
		return found, err
	}
	if options.Notice != nil {
		options.Notice(fmt.Sprintf("Asking Go for %s, which its module cache lacks.", p))
	}
	return p.download(ctx)
}

// ReadFile returns a file of the module. It reads the archive, since an editor can change the unpacked files.
func (p Pin) ReadFile(ctx context.Context, name string, options Options) ([]byte, error) {
	found, err := p.Get(ctx, options)
	if err != nil {
		return nil, err
	}
	archive, err := zip.OpenReader(found.Zip)
	if err != nil {
		return nil, p.damaged(err)
	}
	defer archive.Close()
	data, err := fs.ReadFile(archive, p.String()+"/"+name)
	if err != nil {
		return nil, p.damaged(err)
	}
	return data, nil
}

func (p Pin) damaged(cause error) error {
	return &diag.Error{
		Cause: fmt.Errorf("the copy of %s is not the pinned one: %w", p, cause),
		Next:  "run `go clean -modcache` and try again; if that does not help, check your GOPROXY",
	}
}

// download runs go in a module of its own, so that no go.mod or go.sum of the user's changes.
func (p Pin) download(ctx context.Context, env ...string) (Copy, error) {
	dir, err := os.MkdirTemp("", "purlin-module-")
	if err != nil {
		return Copy{}, err
	}
	defer os.RemoveAll(dir)
	sums := fmt.Sprintf("%s %s %s\n%[1]s %[2]s/go.mod %[4]s\n", p.Path, p.Version, p.Sum, p.GoModSum)
	for name, text := range map[string]string{"go.mod": "module download\n", "go.sum": sums} {
		if err := os.WriteFile(filepath.Join(dir, name), []byte(text), 0o600); err != nil {
			return Copy{}, err
		}
	}
	var complaint bytes.Buffer
	cmd := exec.CommandContext(ctx, "go", "mod", "download", "-json", p.String())
	cmd.Dir, cmd.Stderr, cmd.WaitDelay = dir, &complaint, time.Second
	cmd.Env = append(append(child.WithoutKeys(cmd.Environ()), "GOWORK=off", "GO111MODULE=on"), env...)
	out, err := cmd.Output()
	var answer struct {
		Copy
		Error string
	}
	err = cmp.Or(err, json.Unmarshal(out, &answer))
	if err == nil {
		return answer.Copy, nil
	}
	if ctx.Err() != nil {
		return Copy{}, context.Cause(ctx)
	}
	reason := cmp.Or(answer.Error, strings.TrimSpace(complaint.String()), err.Error())
	firstLine, _, _ := strings.Cut(strings.TrimPrefix(reason, p.String()+": "), "\n")
	if strings.Contains(reason, "checksum mismatch") {
		return Copy{}, p.damaged(errors.New(firstLine))
	}
	return Copy{}, fmt.Errorf("%s %w: %s", p, ErrUnavailable, firstLine)
}
