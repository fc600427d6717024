package helm

import (
	"bytes"
	"context"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"strings"

	"github.com/purlin-iac/purlin/internal/kubernetes/manifest"
	"github.com/purlin-iac/purlin/internal/plugin/fetch"
)

// Login is one that a program gives for a chart's repository or registry.
type Login struct{ Username, Password string }

func (l Login) basic() string {
	return base64.StdEncoding.EncodeToString([]byte(l.Username + ":" + l.Password))
}

// loginRepo is the name by which helm knows a repository that has a Login.
const loginRepo = "given"

// downloadWithLogin keeps the login off the command line. Helm reads it from a file in a private
// folder, which is there only for the download.
func (h *Helm) downloadWithLogin(ctx context.Context, source Source, address *url.URL) ([]byte, error) {
	if address.Scheme != "oci" && source.Repo == "" { // helm has no file for the login of an archive's address
		client := fetch.Client{Origin: address, Header: http.Header{"Authorization": {"Basic " + source.Login.basic()}}}
		archive, _, err := client.Bytes(ctx, address, manifest.MaxBytes)
		return archive, err
	}
	home, err := os.MkdirTemp("", "purlin-helm-")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(home)
	file := filepath.Join(home, "login.json")
	if address.Scheme == "oci" {
		auths := map[string]map[string]string{address.Host: {"auth": source.Login.basic()}}
		if err := writePrivate(file, map[string]any{"auths": auths}); err != nil {
			return nil, err
		}
		return h.pull(ctx, source, append(h.downloadEnv(), "HELM_REGISTRY_CONFIG="+file))
	}
	repository := map[string]string{
		"name": loginRepo, "url": strings.TrimRight(source.Repo, "/"), "username": source.Login.Username, "password": source.Login.Password,
	}
	if err := writePrivate(file, map[string]any{"repositories": []any{repository}}); err != nil {
		return nil, err
	}
	env := append(h.downloadEnv(), "HELM_REPOSITORY_CONFIG="+file, "HELM_REPOSITORY_CACHE="+home)
	if printed, err := h.run(ctx, home, env, nil, "repo", "update"); err != nil {
		return nil, fmt.Errorf("%w\n%s", err, bytes.TrimSpace(printed)) // the server's answer is in what it printed
	}
	source.Repo = loginRepo
	return h.pull(ctx, source, env)
}

func writePrivate(path string, content any) error {
	text, err := json.Marshal(content)
	if err != nil {
		return err
	}
	return os.WriteFile(path, text, 0o600)
}
