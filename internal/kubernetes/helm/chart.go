package helm

import (
	"archive/tar"
	"bytes"
	"compress/gzip"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"maps"
	"path"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/purlin-iac/purlin/internal/archive"
	"github.com/purlin-iac/purlin/internal/textfile"
)

// The limits on a chart with all its dependencies, unpacked.
const (
	maxChartBytes = 100 << 20
	maxChartFiles = 20_000
	maxChartDepth = 20
)

// Chart is a chart with its dependencies, held in memory. Nothing is ever unpacked onto a disk.
type Chart struct {
	Name, Version, AppVersion string
	// Digest changes with the name or content of any file.
	Digest string

	files files
}

// AsksFor reports whether a template may ask if the cluster serves an API group: it names the group and the API versions.
func (c *Chart) AsksFor(group string) bool {
	for name, data := range c.files {
		isTemplate := strings.HasPrefix(withinOwnChart(name), "templates/")
		if isTemplate && bytes.Contains(data, []byte(group)) && bytes.Contains(bytes.ToLower(data), []byte("apiversions")) {
			return true
		}
	}
	return false
}

// files are those of a chart, by their path from its root. Each dependency is a folder in charts/.
type files map[string][]byte

func (f files) names() []string { return slices.Sorted(maps.Keys(f)) }

func (f files) addUnder(folder string, other files) {
	for name, data := range other {
		f[folder+"/"+name] = data
	}
}

// metadata is what Purlin needs of Chart.yaml, Chart.lock and their forerunners, requirements.yaml and requirements.lock.
type metadata struct {
	Name         string
	Version      string
	AppVersion   string `yaml:"appVersion"`
	Dependencies []dependency
}

type dependency struct{ Name, Version, Repository string }

// metadata reads the named files, each over the one before.
func (f files) metadata(names ...string) (metadata, error) {
	var read metadata
	for _, name := range names {
		if err := yaml.Unmarshal(f[name], &read); err != nil {
			return metadata{}, fmt.Errorf("%s is not valid: %w", name, err)
		}
	}
	return read, nil
}

func newChart(content files) (*Chart, error) {
	about, err := content.metadata("Chart.yaml")
	if err != nil {
		return nil, err
	}
	sum := sha256.New()
	for _, name := range content.names() {
		fmt.Fprintf(sum, "%q %d\n%s", name, len(content[name]), content[name])
	}
	digest := fmt.Sprintf("sha256:%x", sum.Sum(nil))
	return &Chart{Name: about.Name, Version: about.Version, AppVersion: about.AppVersion, Digest: digest, files: content}, nil
}

// budget counts what one chart has used of the limits.
type budget = archive.Budget

func newBudget() *budget { return &budget{MaxBytes: maxChartBytes, MaxFiles: maxChartFiles} }

var errTooDeep = fmt.Errorf("its dependencies or links go round in a circle, or pass the limit of %d levels", maxChartDepth)

// readArchive reads a .tgz, which holds one folder.
func readArchive(archive []byte, used *budget, depth int) (files, error) {
	if depth > maxChartDepth {
		return nil, errTooDeep
	}
	unzipped, err := gzip.NewReader(bytes.NewReader(archive))
	if err != nil {
		return nil, errors.New("it is not a gzipped tar archive, such as `helm package` makes")
	}
	content, entries := files{}, tar.NewReader(unzipped)
	for {
		header, err := entries.Next()
		if errors.Is(err, io.EOF) {
			return content, finish(content, used, depth)
		} else if err != nil {
			return nil, fmt.Errorf("the archive is damaged: %w", err)
		}
		if err := used.Spend(header.Size); err != nil {
			return nil, err
		}
		name, err := entryName(header)
		if err != nil {
			return nil, err
		} else if name == "" {
			continue
		}
		if content[name], err = io.ReadAll(entries); err != nil {
			return nil, fmt.Errorf("the archive is damaged: %w", err)
		}
	}
}

// entryName returns an entry's path from the chart's root, or nothing for one that is no file of the chart.
func entryName(header *tar.Header) (string, error) {
	full := strings.ReplaceAll(header.Name, `\`, "/")
	hasDrive := len(full) > 1 && full[1] == ':'
	if path.IsAbs(full) || hasDrive || slices.Contains(strings.Split(full, "/"), "..") {
		return "", fmt.Errorf("the archive's entry %q leads outside its folder", header.Name)
	}
	if header.Typeflag == tar.TypeDir || header.Typeflag == tar.TypeXGlobalHeader {
		return "", nil
	}
	if header.Typeflag != tar.TypeReg {
		return "", fmt.Errorf("the archive's entry %q is a link or a device, not a file", header.Name)
	}
	if strings.HasPrefix(path.Base(full), "._") { // macOS's tar keeps a file's attributes in these
		return "", nil
	}
	_, name, _ := strings.Cut(path.Clean(full), "/")
	return name, nil
}

// finish checks that the files are a chart's, and opens the archives of dependencies among them.
func finish(content files, used *budget, depth int) error {
	if _, found := content["Chart.yaml"]; !found {
		return errors.New("it has no Chart.yaml")
	}
	for _, name := range content.names() {
		inner := withinOwnChart(name)
		if strings.HasPrefix(inner, "templates/") || path.Ext(inner) == ".yaml" && path.Dir(inner) == "." {
			content[name] = textfile.Decode(content[name])
		}
		if isArchive, _ := path.Match("charts/[^_.]*.tgz", inner); !isArchive {
			continue
		}
		dependency, err := readArchive(content[name], used, depth+1)
		if err != nil {
			return fmt.Errorf("%s: %w", name, err)
		}
		delete(content, name)
		content.addUnder(strings.TrimSuffix(name, ".tgz"), dependency)
	}
	return nil
}

// withinOwnChart turns charts/redis/templates/a.yaml into templates/a.yaml.
func withinOwnChart(name string) string {
	for {
		parts := strings.SplitN(name, "/", 3)
		if len(parts) < 3 || parts[0] != "charts" {
			return name
		}
		name = parts[2]
	}
}

// pack returns the files as an archive for helm.
func (f files) pack() ([]byte, error) {
	var archive bytes.Buffer
	zipped, _ := gzip.NewWriterLevel(&archive, gzip.NoCompression) // the level is valid
	entries := tar.NewWriter(zipped)
	for _, name := range f.names() {
		if err := entries.WriteHeader(&tar.Header{Name: "chart/" + name, Mode: 0o600, Size: int64(len(f[name]))}); err != nil {
			return nil, err
		}
		if _, err := entries.Write(f[name]); err != nil {
			return nil, err
		}
	}
	err := errors.Join(entries.Close(), zipped.Close())
	return archive.Bytes(), err
}
