// Package install gets the binary of an OpenTofu provider, from a registry or from a mirror folder, and pins it in the
// project's lock file. It never returns a binary that differs from the pin. Running it is the caller's job.
package install

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"runtime"

	"github.com/purlin-iac/purlin/internal/conda"
	"github.com/purlin-iac/purlin/internal/diag"
	"github.com/purlin-iac/purlin/internal/plugin/cache"
)

// The variables that say where providers come from.
const (
	// MirrorVariable names a folder in mirror layout. While it is set, no registry is asked.
	MirrorVariable = "PURLIN_PROVIDER_MIRROR"
	// RegistryVariable names a registry other than OpenTofu's, by its host or URL.
	RegistryVariable = "PURLIN_PROVIDER_REGISTRY"
	// UnsignedVariable lists the providers that may be pinned although the registry has no key for them.
	UnsignedVariable = "PURLIN_PROVIDER_UNSIGNED"
)

// ErrNotDownloaded is in the error for a provider that only a download could give, where none is allowed.
var ErrNotDownloaded = errors.New("this run downloads nothing")

// Options say for which project to install, and how.
type Options struct {
	Project  string              // the folder that holds LockFile
	Files    fs.FS               // holds LockFile if there is no such folder; nothing is then pinned
	Getenv   func(string) string // os.Getenv if nil
	Progress func(string)        // told of a download and of a new pin
	// NoDownload keeps to the mirror and the cache. So does a context from conda.WithInstalls(ctx, false), as auto's is.
	NoDownload bool
	Cache      string // purlin/plugins in the user's cache if empty
	Platform   string // this machine's if empty, such as linux_amd64
}

// Provider is a provider that has been checked and can be run.
type Provider struct {
	Address Address
	Version string
	Path    string // of the binary; absolute
	// Hash is the h1: hash of the package. It changes with the binary, so it can key a stored schema.
	Hash string

	isPinned bool                // for this platform
	hashes   platforms           // those known so far
	mirrored map[string][]string // the paths of a mirror's builds by platform, which only Pin has to read
}

// Ensure is Get, and then Pin if this platform has no pin yet. Commands that run a program call it with no version, just
// before they start the binary.
func Ensure(ctx context.Context, opts Options, address Address, version string) (Provider, error) {
	provider, err := Get(ctx, opts, address, version)
	if err != nil || provider.isPinned {
		return provider, err
	}
	if err := Pin(ctx, opts, provider); err != nil {
		return Provider{}, err
	}
	return provider, nil
}

// Get returns a provider and leaves the project as it is. An empty version means the pinned one, or else the newest
// release. With the provider pinned and at hand, it uses no network and takes a few system calls.
func Get(ctx context.Context, opts Options, address Address, version string) (Provider, error) {
	in, err := newInstaller(opts, address)
	if err != nil {
		return Provider{}, err
	}
	known, err := readLock(opts)
	if err != nil {
		return Provider{}, err
	}
	pinned := known.find(address)
	in.version = cmp.Or(version, pinned.Version)
	if pinned.Version == in.version {
		in.pinned = pinned
	}
	if opts.Project == "" && len(in.pinned.Hashes) == 0 {
		return Provider{}, &diag.Error{Cause: fmt.Errorf("the provider %s is not pinned in the project's files", address),
			Next: fmt.Sprintf("include %s, which `purlin add` writes, in those files", LockFile)}
	}
	provider, err := in.get(ctx)
	if _, worded := errors.AsType[*diag.Error](err); err != nil && !worded {
		err = &diag.Error{Cause: fmt.Errorf("cannot install the provider %s: %w", address, err),
			Next: fmt.Sprintf("try again, or set %s to a folder that holds a sound copy", MirrorVariable)}
	}
	return provider, err
}

// installer gets one provider.
type installer struct {
	Options
	cache   cache.Cache
	address Address
	version string // empty until one is chosen
	pinned  pin    // zero unless this version is pinned
}

func newInstaller(opts Options, address Address) (*installer, error) {
	if !address.valid() {
		return nil, fmt.Errorf("%q is not the address of a provider", address)
	}
	if opts.Getenv == nil {
		opts.Getenv = os.Getenv
	}
	if opts.Progress == nil {
		opts.Progress = func(string) {}
	}
	opts.Platform = cmp.Or(opts.Platform, runtime.GOOS+"_"+runtime.GOARCH)
	in := &installer{Options: opts, cache: cache.Cache(opts.Cache), address: address}
	if opts.Cache == "" {
		in.cache = cache.Default()
	}
	return in, nil
}

func (in *installer) get(ctx context.Context) (Provider, error) {
	if mirror := in.Getenv(MirrorVariable); mirror != "" {
		return in.fromMirror(ctx, mirror)
	}
	if found, ok := in.cached(); ok {
		return in.open(ctx, found, "the cache")
	}
	if in.NoDownload || !conda.MayInstall(ctx) {
		return Provider{}, &diag.Error{
			Cause: fmt.Errorf("the provider %s is not installed, and %w", in.address, ErrNotDownloaded),
			Next:  fmt.Sprintf("run `purlin preview` in the project once on this machine, or set %s to a folder that holds it", MirrorVariable),
		}
	}
	return in.fromRegistry(ctx)
}
