package helm

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"net"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/gofrs/flock"

	"github.com/purlin-iac/purlin/internal/conda"
	"github.com/purlin-iac/purlin/internal/diag"
	"github.com/purlin-iac/purlin/internal/textfile"
)

func digestOf(archive []byte) string { return fmt.Sprintf("sha256:%x", sha256.Sum256(archive)) }

func archivePath(cache, digest string) string {
	return filepath.Join(cache, strings.TrimPrefix(digest, "sha256:")+".tgz")
}

func userCache() (string, error) {
	dir, err := os.UserCacheDir()
	return filepath.Join(dir, "purlin", "charts"), err
}

// readFrom returns what is pinned, if the cache has it whole.
func (p pin) readFrom(cache string) ([]byte, bool) {
	content, err := readArchiveFile(archivePath(cache, p.Digest))
	return content, err == nil && digestOf(content) == p.Digest
}

// pinnedArchive returns the archive that the project has pinned for a source. Where there is no pin, it makes one.
func (h *Helm) pinnedArchive(ctx context.Context, project string, source Source) ([]byte, error) {
	cache := h.Archives
	if cache == "" {
		var err error
		if cache, err = userCache(); err != nil {
			return nil, err
		}
	}
	known, err := readPins(project)
	if err != nil {
		return nil, err
	}
	wanted := source
	if pinned, found := known.find(source); found {
		if archive, ok := pinned.readFrom(cache); ok {
			return archive, nil
		}
		if !isExact(source.Version) && !strings.Contains(source.Chart, "@") {
			wanted.Version = pinned.Version
		}
	}
	archive, err := h.download(ctx, wanted)
	if err != nil {
		return nil, &diag.Error{
			Cause: fmt.Errorf("cannot download the chart %s: %w", strings.TrimSpace(source.String()+" "+wanted.Version), err),
			Next:  "check Chart, Repo, Version and the network; a private source needs `helm registry login` or `helm repo add`",
		}
	}
	content, err := readArchive(archive, newBudget(), 0)
	if err != nil {
		return nil, err
	}
	about, err := content.metadata("Chart.yaml")
	if err != nil {
		return nil, err
	}
	got := pin{Chart: source.String(), Requested: source.Version, Version: about.Version, Digest: digestOf(archive)}
	return archive, keep(ctx, project, cache, got, archive)
}

// keep checks a download against the pins, and stores it and its pin. Processes take turns, so that no pin is lost.
func keep(ctx context.Context, project, cache string, got pin, archive []byte) error {
	if err := os.MkdirAll(cache, 0o700); err != nil {
		return err
	}
	lock := flock.New(filepath.Join(cache, "lock"))
	if _, err := lock.TryLockContext(ctx, 20*time.Millisecond); err != nil {
		return err
	}
	defer lock.Close()
	known, err := readPins(project)
	if err != nil {
		return err
	}
	if err := known.admit(got); err != nil {
		return err
	}
	if err := textfile.Write(archivePath(cache, got.Digest), archive, 0o600); err != nil {
		return err
	}
	if _, found := known.find(Source{Chart: got.Chart, Version: got.Requested}); found {
		return nil
	}
	known.Charts = append(known.Charts, got)
	return known.write(project)
}

func (h *Helm) download(ctx context.Context, source Source) ([]byte, error) {
	if address, err := url.Parse(source.String()); err == nil && address.Host != "" && source.Login != (Login{}) {
		return h.downloadWithLogin(ctx, source, address)
	}
	return h.pull(ctx, source, h.downloadEnv())
}

func (h *Helm) downloadEnv() []string {
	return conda.Inherit(h.getenv, append(conda.NetworkSettings(), "DOCKER_CONFIG",
		"HELM_CACHE_HOME", "HELM_CONFIG_HOME", "HELM_REGISTRY_CONFIG", "HELM_REPOSITORY_CACHE", "HELM_REPOSITORY_CONFIG")...)
}

func (h *Helm) pull(ctx context.Context, source Source, env []string) ([]byte, error) {
	work, err := os.MkdirTemp("", "purlin-helm-")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(work)
	if _, err := h.run(ctx, work, env, nil, pullArguments(source)...); err != nil {
		return nil, err
	}
	written, err := os.ReadDir(work)
	if err != nil {
		return nil, err
	}
	if len(written) != 1 {
		return nil, errors.New("helm did not fetch exactly one file")
	}
	return readArchiveFile(filepath.Join(work, written[0].Name()))
}

func pullArguments(source Source) []string {
	args, reference := []string{"pull", "--version=" + source.Version}, source.String()
	address, err := url.Parse(reference)
	switch {
	case err != nil || address.Scheme == "": // Chart.yaml writes a repository's name as @NAME or alias:NAME
		reference = strings.TrimPrefix(reference, "@")
	case address.Scheme == "alias":
		reference = strings.TrimPrefix(reference, "alias:")
	case address.Scheme == "oci":
		if address.Hostname() == "localhost" || net.ParseIP(address.Hostname()).IsLoopback() {
			args = append(args, "--plain-http") // as Docker does
		}
	case source.Repo != "":
		args, reference = append(args, "--repo="+source.Repo), source.Chart
	}
	return append(args, "--", reference)
}
