package kustomize

import (
	"context"
	"encoding/json"
	"errors"
	"net/url"
	"os"
	"path/filepath"
	"slices"

	"github.com/purlin-iac/purlin/internal/diag"
	"github.com/purlin-iac/purlin/internal/kubernetes/manifest"
	"github.com/purlin-iac/purlin/internal/lazy"
)

// pageOfFolder matches the address at which GitHub shows a folder.
var pageOfFolder = lazy.Regexp(`^(https://github\.com/[^/]+/[^/]+)/tree/([^/?]+)/?([^?]*)$`)

// BuildRemote builds a folder of a Git repository, as a remote base.
func BuildRemote(ctx context.Context, from string) ([]manifest.Object, error) {
	if address, err := url.Parse(from); err != nil || !isSafe(address) {
		return nil, &diag.Error{
			Cause: errors.New("the folder's URL is not an https, ssh or file URL, or holds a login"),
			Next:  "correct it, and leave the login to Git's credential helper or to SSH",
		}
	}
	dir, err := os.MkdirTemp("", "purlin-kustomize-")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(dir)
	text, err := json.Marshal(map[string][]string{"resources": {pageOfFolder().ReplaceAllString(from, "$1//$3?ref=$2")}})
	if err != nil {
		return nil, err
	}
	if err := os.WriteFile(filepath.Join(dir, "kustomization.yaml"), text, 0o600); err != nil {
		return nil, err
	}
	return build(ctx, dir, from)
}

func isSafe(address *url.URL) bool {
	_, hasPassword := address.User.Password()
	hasLogin := hasPassword || address.User != nil && address.Scheme != "ssh"
	return !hasLogin && slices.Contains([]string{"https", "ssh", "file"}, address.Scheme)
}
