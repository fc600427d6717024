// Package locate finds Pulumi's provider plugins and language hosts where Pulumi would, and downloads a provider plugin
// that is nowhere. What it downloads is pinned in the project and checked before every use. What the user installed is
// taken as it is. It starts nothing, and writes nothing into Pulumi's own folder.
package locate

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"

	"golang.org/x/mod/semver"

	"github.com/purlin-iac/purlin/internal/diag"
	"github.com/purlin-iac/purlin/internal/pulumi/files"
)

// kind is the word that Pulumi puts into a plugin's name.
type kind string

const (
	resource kind = "resource"
	language kind = "language"
)

func (k kind) command(name string) string { return "pulumi-" + string(k) + "-" + name }

// Request names a provider plugin as a program does. All but Name may be empty.
type Request struct {
	Name, Version, DownloadURL string
	// Checksums holds the SHA-256 of the plugin's archive by platform, such as linux-amd64.
	Checksums map[string][]byte
}

func (r Request) String() string { return strings.TrimSpace(r.Name + " " + r.Version) }

// Found says how to start a plugin.
type Found struct {
	Path string
	// Args go before the plugin's own arguments, and Env adds NAME=value entries to its environment.
	Args, Env []string
	// Version is empty if the place where the plugin was found does not tell it.
	Version string
}

// Finder finds the plugins of one project.
type Finder struct {
	// Project may be nil. Then nothing is downloaded, since there is nowhere to pin it.
	Project *files.Project
	// Notice, if set, is told of downloads and new pins.
	Notice func(string)
}

// Find returns a provider plugin: the project's own, or the one on the PATH, or one that Pulumi installed, or a download.
func (f Finder) Find(ctx context.Context, want Request) (Found, error) {
	want.Version = strings.TrimPrefix(want.Version, "v")
	want, folder, err := declared(f.Project, resource, want)
	if err != nil {
		return Found{}, err
	}
	if err := want.check(); err != nil {
		return Found{}, err
	}
	if folder != "" {
		return inFolder(folder, resource, want)
	}
	if path := onPath(resource.command(want.Name)); path != "" {
		return Found{Path: path}, nil
	}
	return f.findRelease(ctx, want)
}

// Host returns the language host of the project's runtime. None is downloaded: they come with the pulumi command.
func (f Finder) Host(runtime string) (Found, error) {
	want, folder, err := declared(f.Project, language, Request{Name: runtime})
	if err != nil {
		return Found{}, err
	}
	if err := want.check(); err != nil {
		return Found{}, err
	}
	if folder != "" {
		return inFolder(folder, language, want)
	}
	name := language.command(runtime)
	if path := onPath(name); path != "" {
		return Found{Path: path}, nil
	}
	for _, folder := range commandFolders() {
		if path := executable(folder, name); path != "" {
			return Found{Path: path}, nil
		}
	}
	if folder, version := installed(language, want); folder != "" {
		want.Version = version
		return inFolder(folder, language, want)
	}
	return Found{}, &diag.Error{
		Field: "runtime",
		Cause: fmt.Errorf("the runtime %q needs %s, which is not on the PATH, beside the pulumi command or in PULUMI_HOME", runtime, name),
		Next:  "install the Pulumi CLI, which comes with its language hosts, or put that one file on the PATH",
	}
}

var namePattern = regexp.MustCompile(`^[a-zA-Z0-9][a-zA-Z0-9._-]*$`)

// check makes sure that the name and the version can be part of a path or a URL.
func (r Request) check() error {
	if strings.HasPrefix(r.DownloadURL, "git://") {
		return fromGit(r.Name)
	}
	if !namePattern.MatchString(r.Name) {
		return &diag.Error{Cause: fmt.Errorf("%q is not the name of a plugin", r.Name), Next: "use letters, digits and dashes"}
	}
	if r.Version != "" && !isVersion(r.Version) {
		return &diag.Error{Cause: fmt.Errorf("plugin %s: %q is not a version", r.Name, r.Version), Next: "give one such as 1.2.3"}
	}
	return nil
}

func fromGit(name string) error {
	return &diag.Error{
		Cause: fmt.Errorf("plugin %s comes from a Git repository, which is not supported", name),
		Next:  "clone it, install its dependencies, and name its folder under `packages:` in Pulumi.yaml",
	}
}

func isVersion(version string) bool {
	release, _, _ := strings.Cut(version, "+")
	return semver.IsValid("v"+version) && semver.Canonical("v"+version) == "v"+release
}

// isSet reads a switch as Pulumi does.
func isSet(variable string) bool {
	text := os.Getenv(variable)
	return text == "1" || strings.EqualFold(text, "true")
}

func onPath(name string) string {
	if isSet("PULUMI_IGNORE_AMBIENT_PLUGINS") {
		return ""
	}
	path, err := exec.LookPath(name)
	if err != nil {
		return ""
	}
	return path
}

func executable(folder, name string) string {
	path, err := exec.LookPath(filepath.Join(folder, name))
	if err != nil {
		return ""
	}
	return path
}

// commandFolders returns where the pulumi command is, or is put by its installer.
func commandFolders() (folders []string) {
	if command, err := exec.LookPath("pulumi"); err == nil {
		if target, err := filepath.EvalSymlinks(command); err == nil {
			folders = append(folders, filepath.Dir(target))
		}
	}
	if home := pulumiHome(); home != "" {
		folders = append(folders, filepath.Join(home, "bin"))
	}
	return folders
}

func pulumiHome() string {
	if home := os.Getenv("PULUMI_HOME"); home != "" {
		home, _ = filepath.Abs(home)
		return home
	}
	home, err := os.UserHomeDir()
	if err != nil {
		return ""
	}
	return filepath.Join(home, ".pulumi")
}

// installed looks in Pulumi's folder for the version that is wanted, or else for the best.
func installed(k kind, want Request) (folder, version string) {
	if pulumiHome() == "" {
		return "", ""
	}
	plugins := filepath.Join(pulumiHome(), "plugins")
	entries, _ := os.ReadDir(plugins) // a folder that cannot be read has nothing to run
	for _, entry := range entries {
		candidate, ok := strings.CutPrefix(entry.Name(), string(k)+"-"+want.Name+"-v")
		if !ok || !isVersion(candidate) {
			continue
		}
		if want.Version != "" && semver.Compare("v"+candidate, "v"+want.Version) != 0 {
			continue
		}
		path := filepath.Join(plugins, entry.Name())
		if isWhole(path) && isBetter(candidate, version) {
			folder, version = path, candidate
		}
	}
	return folder, version
}

// isWhole tells a plugin from Pulumi's lock files and from an installation that it has not finished.
func isWhole(folder string) bool {
	if info, err := os.Stat(folder); err != nil || !info.IsDir() {
		return false
	}
	_, err := os.Stat(folder + ".partial")
	return errors.Is(err, os.ErrNotExist)
}

// isBetter prefers any release to a pre-release, and then the newer.
func isBetter(version, than string) bool {
	if than == "" {
		return true
	}
	isRelease, otherIsRelease := semver.Prerelease("v"+version) == "", semver.Prerelease("v"+than) == ""
	if isRelease != otherIsRelease {
		return isRelease
	}
	return semver.Compare("v"+version, "v"+than) > 0
}
