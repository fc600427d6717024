package locate

import (
	"cmp"
	"encoding/base64"
	"fmt"
	"path/filepath"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/purlin-iac/purlin/internal/diag"
	"github.com/purlin-iac/purlin/internal/pulumi/files"
	"github.com/purlin-iac/purlin/internal/textfile"
	"github.com/purlin-iac/purlin/internal/value"
)

// declarations is what Pulumi.yaml says of plugins.
type declarations struct {
	Plugins struct {
		Providers, Languages []struct{ Name, Version, Path string }
	}
	Packages map[string]packageEntry
}

type packageEntry struct {
	Source, Version string
	DownloadURL     string `yaml:"pluginDownloadURL"`
	Checksums       map[string]checksum
}

// UnmarshalYAML takes SOURCE@VERSION, too.
func (p *packageEntry) UnmarshalYAML(node *yaml.Node) error {
	type plain packageEntry
	if node.Kind == yaml.ScalarNode {
		p.Source = node.Value
	} else if err := node.Decode((*plain)(p)); err != nil {
		return err
	}
	if source, version, found := strings.Cut(p.Source, "@"); found && !p.isLocal() {
		p.Source, p.Version = source, cmp.Or(p.Version, version)
	}
	return nil
}

func (p *packageEntry) isLocal() bool {
	return strings.HasPrefix(p.Source, ".") || filepath.IsAbs(p.Source)
}

// isGit tells github.com/team/repository from a registry's source/publisher/name.
func (p *packageEntry) isGit() bool {
	host, _, hasPath := strings.Cut(p.Source, "/")
	return hasPath && strings.ContainsAny(host, ".:")
}

// checksum is written as a list of bytes, or in base64.
type checksum []byte

func (c *checksum) UnmarshalYAML(node *yaml.Node) (err error) {
	if node.Kind == yaml.ScalarNode {
		*c, err = base64.StdEncoding.DecodeString(node.Value)
		return err
	}
	return node.Decode((*[]byte)(c))
}

// declared returns the request with what the project adds to it, and the plugin's place if the project names one.
func declared(project *files.Project, k kind, want Request) (Request, string, error) {
	if project == nil {
		return want, "", nil
	}
	var says declarations
	if err := readYAML(project.Path, &says); err != nil {
		return want, "", err
	}
	local := says.Plugins.Providers
	if k == language {
		local, says.Packages = says.Plugins.Languages, nil
	}
	for _, plugin := range local {
		version := strings.TrimPrefix(plugin.Version, "v")
		if plugin.Name == want.Name && (version == "" || want.Version == "" || version == want.Version) {
			return Request{Name: want.Name, Version: version}, project.Resolve(plugin.Path), nil
		}
	}
	entry, found := says.packageOf(want.Name)
	switch {
	case !found:
		return want, "", nil
	case entry.isLocal():
		return Request{Name: want.Name}, project.Resolve(entry.Source), nil
	case entry.isGit():
		return want, "", fromGit(want.Name)
	}
	return entry.complete(want), "", nil
}

// packageOf finds the entry that a plugin serves. A parameterized package has another name than its plugin.
func (d declarations) packageOf(plugin string) (packageEntry, bool) {
	if entry, found := d.Packages[plugin]; found {
		return entry, true
	}
	var best packageEntry
	for _, entry := range d.Packages {
		if filepath.Base(entry.Source) == plugin && (best.Source == "" || entry.Version > best.Version) {
			best = entry
		}
	}
	return best, best.Source != ""
}

// complete fills in what the program left out.
func (p *packageEntry) complete(want Request) Request {
	version := strings.TrimPrefix(p.Version, "v")
	want.Version, want.DownloadURL = cmp.Or(want.Version, version), cmp.Or(want.DownloadURL, p.DownloadURL)
	if len(want.Checksums) == 0 && want.Version == version {
		want.Checksums = map[string][]byte{}
		for platform, sum := range p.Checksums {
			want.Checksums[platform] = sum
		}
	}
	return want
}

func readYAML(path string, into any) error {
	text, err := textfile.Read(path, value.MaxBytes)
	if err != nil {
		return err
	}
	if err := yaml.Unmarshal(textfile.UnixLines(text), into); err != nil {
		return &diag.Error{Source: path, Cause: fmt.Errorf("reading what it says of plugins: %w", err), Next: "correct the file"}
	}
	return nil
}
