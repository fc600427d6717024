package install

import (
	"cmp"
	"context"
	"fmt"
	"io/fs"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/purlin-iac/purlin/internal/diag"
	"github.com/purlin-iac/purlin/internal/lazy"
	"github.com/purlin-iac/purlin/internal/pinfile"
)

// LockFile is the file, in a project's folder, that pins its providers.
const LockFile = "purlin.providers.json"

const lockFormat = 1

type lock struct {
	Format    int   `json:"format"`
	Providers []pin `json:"providers"`
}

// pin is a provider's version, and the hashes of the builds that may be run.
type pin struct {
	Source  string    `json:"source"`
	Version string    `json:"version"`
	Hashes  platforms `json:"hashes"`
}

// platforms holds hashes by platform, such as linux_amd64.
type platforms map[string][]string

func (p platforms) add(platform string, hashes ...string) {
	all := slices.Concat(p[platform], hashes)
	slices.Sort(all)
	p[platform] = slices.Compact(all)
}

var hashForm = lazy.Regexp(`^(zh:[0-9a-f]{64}|h1:[0-9A-Za-z+/]{43}=)$`)

func isHash(text string) bool { return hashForm().MatchString(text) }

func readLock(opts Options) (*lock, error) {
	read := &lock{Format: lockFormat}
	switch {
	case opts.Project != "":
		return read, pinfile.Read(filepath.Join(opts.Project, LockFile), lockFormat, read)
	case opts.Files != nil:
		return read, pinfile.ReadFS(opts.Files, LockFile, lockFormat, read)
	}
	return read, nil
}

func (l *lock) Check() error {
	seen := map[string]bool{}
	for _, pinned := range l.Providers {
		if seen[pinned.Source] {
			return fmt.Errorf("it has two entries for %s", pinned.Source)
		}
		seen[pinned.Source] = true
		if err := pinned.check(); err != nil {
			return err
		}
	}
	return nil
}

func (p pin) address() Address {
	namespace, name, _ := strings.Cut(p.Source, "/")
	return Address{Namespace: namespace, Name: name}
}

func (p pin) check() error {
	if !p.address().valid() {
		return fmt.Errorf("the source %q is not a namespace and a name in lower case, such as hashicorp/tls", p.Source)
	}
	if !isVersion(p.Version) {
		return fmt.Errorf("the version %q of %s is not three numbers, such as 4.3.0", p.Version, p.Source)
	}
	if len(p.Hashes) == 0 {
		return fmt.Errorf("%s has no hashes", p.Source)
	}
	for _, platform := range slices.Sorted(maps.Keys(p.Hashes)) {
		if len(p.Hashes[platform]) == 0 {
			return fmt.Errorf("%s has no hashes for %s", p.Source, platform)
		}
		for _, hash := range p.Hashes[platform] {
			if !isHash(hash) {
				return fmt.Errorf("%q, under %s, is not an h1: or zh: hash", hash, p.Source)
			}
		}
	}
	return nil
}

// find returns the pin of a provider, or the zero pin.
func (l *lock) find(address Address) pin {
	for _, pinned := range l.Providers {
		if pinned.address() == address {
			return pinned
		}
	}
	return pin{}
}

// admit refuses a build unless one of its hashes is pinned for the platform, or none is pinned yet.
func (p pin) admit(platform, where string, hashes []string) error {
	pinned := p.Hashes[platform]
	if len(pinned) == 0 || slices.ContainsFunc(hashes, func(hash string) bool { return slices.Contains(pinned, hash) }) {
		return nil
	}
	return &diag.Error{
		Cause: fmt.Errorf("%s %s from %s does not match the hashes that the lock file %s pins for %s, so it was not run",
			p.Source, p.Version, where, LockFile, platform),
		Next: fmt.Sprintf("find out why it differs; if it is another build that you trust, as conda-forge's differs from the "+
			"registry's, add %q to those hashes", hashes[0]),
	}
}

// Pinned returns the version of each provider in a project's lock file.
func Pinned(project string) (map[Address]string, error) {
	return pinnedVersions(Options{Project: project})
}

// PinnedFS is Pinned for a project with no folder.
func PinnedFS(files fs.FS) (map[Address]string, error) { return pinnedVersions(Options{Files: files}) }

func pinnedVersions(opts Options) (map[Address]string, error) {
	known, err := readLock(opts)
	if err != nil {
		return nil, err
	}
	versions := map[Address]string{}
	for _, pinned := range known.Providers {
		versions[pinned.address()] = pinned.Version
	}
	return versions, nil
}

// Pin records a provider from Get in the lock file, in place of any other version, and for each platform that has no pin yet.
func Pin(ctx context.Context, opts Options, provider Provider) error {
	if opts.Project == "" {
		return nil
	}
	in, err := newInstaller(opts, provider.Address)
	if err != nil {
		return err
	}
	unlock, err := in.cache.Lock(ctx, LockFile) // runs take turns, so that no pin is lost
	if err != nil {
		return err
	}
	defer unlock()
	known, err := readLock(opts)
	if err != nil {
		return err
	}
	entry := known.find(provider.Address)
	if entry.Version != provider.Version {
		entry = pin{Source: provider.Address.String(), Version: provider.Version, Hashes: platforms{}}
	}
	if err := entry.admit(in.Platform, provider.Path, provider.hashes[in.Platform]); err != nil {
		return err // another run pinned it meanwhile
	}
	news, err := in.unpinned(provider, entry)
	if err != nil || len(news) == 0 {
		return err
	}
	maps.Copy(entry.Hashes, news)
	known.put(entry)
	if err := pinfile.Write(filepath.Join(opts.Project, LockFile), known); err != nil {
		return err
	}
	in.Progress(fmt.Sprintf("pinned %s %s in %s; commit that file", entry.Source, entry.Version, LockFile))
	return nil
}

// unpinned returns a provider's hashes for the platforms that entry lacks.
func (in *installer) unpinned(provider Provider, entry pin) (platforms, error) {
	news := maps.Clone(provider.hashes)
	for platform, paths := range provider.mirrored {
		if news[platform] != nil || entry.Hashes[platform] != nil {
			continue
		}
		other, err := readBuild(in.cache, paths[0])
		if err != nil {
			return nil, &diag.Error{Cause: fmt.Errorf("cannot pin %s for %s: %w", entry.Source, platform, err),
				Next: "mend that build in the mirror, or remove it"}
		}
		news[platform] = other.hashes()
	}
	maps.DeleteFunc(news, func(platform string, _ []string) bool { return entry.Hashes[platform] != nil })
	return news, nil
}

func (l *lock) put(entry pin) {
	l.Providers = slices.DeleteFunc(l.Providers, func(other pin) bool { return other.Source == entry.Source })
	l.Providers = append(l.Providers, entry)
	slices.SortFunc(l.Providers, func(a, b pin) int { return cmp.Compare(a.Source, b.Source) })
}
