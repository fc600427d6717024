package helm

import (
	"context"
	"errors"
	"fmt"
	"net/url"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/purlin-iac/purlin/internal/diag"
	"github.com/purlin-iac/purlin/internal/lazy"
)

// Source says where a chart comes from.
type Source struct {
	// Chart is a folder, an archive, the URL of an archive, an oci:// reference, or a name in Repo.
	Chart string
	// Repo is a repository's URL, an oci:// prefix, or a name that `helm repo add` gave.
	Repo string
	// Version may be a range. Empty is the latest. Either is settled once, and pinned.
	Version string
	// Login, if set, takes the place of the one that helm has stored.
	Login Login
}

func (s Source) isRemote() bool { return s.Repo != "" || strings.Contains(s.Chart, "://") }

// String names the chart, without its version.
func (s Source) String() string {
	if s.Repo == "" {
		return s.Chart
	}
	return strings.TrimRight(s.Repo, "/") + "/" + s.Chart
}

// check comes before anything quotes the source, since a URL may hold a password.
func (s Source) check() error {
	if s.Chart == "" {
		return &diag.Error{Field: "Chart", Cause: errors.New("it is empty"), Next: "name a folder, an archive, or a chart in Repo"}
	}
	if !strings.Contains(s.String(), "://") {
		return nil
	}
	address, err := url.Parse(s.String())
	if err != nil || !slices.Contains([]string{"http", "https", "oci"}, address.Scheme) {
		return &diag.Error{Cause: errors.New("the chart's address is not an http, https or oci URL"), Next: "correct Chart or Repo"}
	}
	if address.User != nil || address.RawQuery != "" {
		return &diag.Error{
			Cause: errors.New("the chart's address holds a login or a query, which would reach a command line and " + pinFile),
			Next:  "log in with `helm registry login`, or with `helm repo add NAME` and set Repo to NAME",
		}
	}
	return nil
}

// Load reads a chart and its dependencies. Relative paths and the file of pins are in the project's folder, dir.
// It uses the network only for a chart that is not both pinned and in the cache.
func (h *Helm) Load(ctx context.Context, dir string, source Source) (*Chart, error) {
	if err := source.check(); err != nil {
		return nil, err
	}
	l := &loader{helm: h, project: dir, used: newBudget()}
	content, err := l.load(ctx, dir, source, 0)
	var chart *Chart
	if err == nil {
		chart, err = newChart(content)
	}
	if worded, ok := errors.AsType[*diag.Error](err); ok {
		return nil, worded
	} else if err != nil {
		return nil, &diag.Error{Field: "Chart", Cause: fmt.Errorf("cannot read %s: %w", source, err),
			Next: "correct the chart or its path; for a chart in a repository, set Repo"}
	}
	if !source.isRemote() && isExact(source.Version) && !sameVersion(source.Version, chart.Version) {
		return nil, &diag.Error{Field: "Version", Cause: fmt.Errorf("%s is at version %s, not %s", source, chart.Version, source.Version),
			Next: "leave Version out for a folder or an archive"}
	}
	return chart, nil
}

var exactVersion = lazy.Regexp(`^v?\d+\.\d+\.\d+([-+]\S+)?$`)

func isExact(version string) bool { return exactVersion().MatchString(version) }

func sameVersion(a, b string) bool { return strings.TrimPrefix(a, "v") == strings.TrimPrefix(b, "v") }

type loader struct {
	helm    *Helm
	project string
	used    *budget
}

// load takes a relative path from the folder base.
func (l *loader) load(ctx context.Context, base string, source Source, depth int) (files, error) {
	if depth > maxChartDepth {
		return nil, errTooDeep
	}
	if source.isRemote() {
		archive, err := l.helm.pinnedArchive(ctx, l.project, source)
		if err != nil {
			return nil, err
		}
		return readArchive(archive, l.used, depth)
	}
	place := source.Chart
	if !filepath.IsAbs(place) {
		place = filepath.Join(base, place)
	}
	if info, err := os.Stat(place); err != nil {
		return nil, err
	} else if !info.IsDir() {
		archive, err := readArchiveFile(place)
		if err != nil {
			return nil, err
		}
		return readArchive(archive, l.used, depth)
	}
	content, err := readFolder(place, l.used, depth)
	if err != nil {
		return nil, err
	}
	return content, l.addDependencies(ctx, place, content, depth)
}

func readArchiveFile(name string) ([]byte, error) {
	info, err := os.Stat(name)
	if err != nil {
		return nil, err
	}
	if !info.Mode().IsRegular() {
		return nil, errors.New("it is not an ordinary file")
	}
	if err := newBudget().Spend(info.Size()); err != nil {
		return nil, err
	}
	return os.ReadFile(name)
}

// addDependencies does in memory what `helm dependency build` does in charts/.
func (l *loader) addDependencies(ctx context.Context, folder string, content files, depth int) error {
	missing, err := missingDependencies(content)
	if err != nil {
		return err
	}
	for i, needed := range missing {
		source := Source{Chart: needed.Name, Repo: needed.Repository, Version: needed.Version}
		if local, isLocal := strings.CutPrefix(needed.Repository, "file://"); isLocal {
			source = Source{Chart: local}
		} else if needed.Repository == "" {
			return fmt.Errorf("its dependency %s is not in charts/, and names no repository", needed.Name)
		}
		if err := source.check(); err != nil {
			return err
		}
		added, err := l.load(ctx, folder, source, depth+1)
		if err != nil {
			return fmt.Errorf("its dependency %s: %w", needed.Name, err)
		}
		content.addUnder(fmt.Sprintf("charts/dependency-%d", i), added)
	}
	return nil
}

// missingDependencies returns those that charts/ lacks, with a range replaced by the version in the chart's lock file.
func missingDependencies(content files) ([]dependency, error) {
	declared, err := content.metadata("Chart.yaml", "requirements.yaml")
	if err != nil {
		return nil, err
	}
	locked, err := content.metadata("Chart.lock", "requirements.lock")
	if err != nil {
		return nil, err
	}
	present, err := presentDependencies(content)
	if err != nil {
		return nil, err
	}
	var missing []dependency
	for i, needed := range declared.Dependencies {
		if i < len(locked.Dependencies) && locked.Dependencies[i].Name == needed.Name && !isExact(needed.Version) {
			needed.Version = locked.Dependencies[i].Version
		}
		if !present[needed.Name] && !slices.Contains(missing, needed) {
			missing = append(missing, needed)
		}
	}
	return missing, nil
}

func presentDependencies(content files) (map[string]bool, error) {
	present := map[string]bool{}
	for name := range content {
		if matches, _ := path.Match("charts/[^_.]*/Chart.yaml", name); matches {
			about, err := content.metadata(name)
			if err != nil {
				return nil, err
			}
			present[about.Name] = true
		}
	}
	return present, nil
}
