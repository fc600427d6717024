package locate

import (
	"cmp"
	"context"
	"encoding/hex"
	"errors"
	"fmt"
	"os"
	"runtime"

	"github.com/purlin-iac/purlin/internal/conda"
	"github.com/purlin-iac/purlin/internal/diag"
	"github.com/purlin-iac/purlin/internal/plugin/cache"
)

const (
	platform      = runtime.GOOS + "-" + runtime.GOARCH
	noAcquisition = "PULUMI_DISABLE_AUTOMATIC_PLUGIN_ACQUISITION"
)

// findRelease returns a version of a plugin. If none is asked for, that is the newest that is pinned, or else installed, or else released.
func (f Finder) findRelease(ctx context.Context, want Request) (Found, error) {
	pins, err := readPins(f.pinPath())
	if err != nil {
		return Found{}, err
	}
	want.Version = cmp.Or(want.Version, pins.newest(want.Name))
	if folder, version := installed(resource, want); folder != "" {
		want.Version = version
		return inFolder(folder, resource, want)
	}
	if want.Version == "" {
		if err := f.mayDownload(ctx, want); err != nil {
			return Found{}, err
		}
		if want.Version, err = latest(ctx, want); err != nil {
			return Found{}, err
		}
	}
	folder, err := f.obtain(ctx, want)
	if err != nil {
		return Found{}, err
	}
	return inFolder(folder, resource, want)
}

func (f Finder) pinPath() string {
	if f.Project == nil {
		return ""
	}
	return f.Project.Resolve(PinFile)
}

func (f Finder) notice(format string, args ...any) {
	if f.Notice != nil {
		f.Notice(fmt.Sprintf(format, args...))
	}
}

func (f Finder) mayDownload(ctx context.Context, want Request) error {
	problem := &diag.Error{Next: "run `pulumi plugin install resource " + want.String() + "`, or put the plugin on the PATH"}
	switch {
	case isSet(noAcquisition):
		problem.Cause = fmt.Errorf("plugin %s is not installed, and %s forbids a download", want, noAcquisition)
	case f.Project == nil, !conda.MayInstall(ctx):
		problem.Cause = fmt.Errorf("plugin %s is not installed", want)
	default:
		return nil
	}
	return problem
}

// obtain returns the folder of a release in the cache, checked and pinned.
func (f Finder) obtain(ctx context.Context, want Request) (string, error) {
	if folder, err := f.cached(ctx, want); folder != "" || err != nil {
		return folder, err
	}
	if err := f.mayDownload(ctx, want); err != nil {
		return "", err
	}
	store, name := cache.Default(), entryName(want, "download")
	unlock, err := store.Lock(ctx, name)
	if err != nil {
		return "", err
	}
	defer unlock()
	if folder, err := f.cached(ctx, want); folder != "" || err != nil {
		return folder, err // another run got it meanwhile
	}
	file := store.Path(name)
	defer os.Remove(file)
	hashes, err := f.download(ctx, want, file)
	if err != nil {
		return "", err
	}
	entry := entry{store, entryName(want, hashes[platform]), hashes[platform]}
	if err := entry.fill(ctx, file); err != nil {
		return "", &diag.Error{Cause: fmt.Errorf("unpacking plugin %s: %w", want, err), Next: "check the disk's space, and the plugin's release"}
	}
	return entry.files(), f.pin(ctx, want, hashes)
}

// cached returns "" unless the cache has the very build that is expected.
func (f Finder) cached(ctx context.Context, want Request) (string, error) {
	hash, pinned, err := f.expected(want)
	if hash == "" || err != nil {
		return "", err
	}
	entry := entry{cache.Default(), entryName(want, hash), hash}
	if !entry.isIntact() {
		return "", nil
	}
	if !pinned {
		err = f.pin(ctx, want, map[string]string{platform: hash})
	}
	return entry.files(), err
}

// expected returns the hash that the pins or the program give this platform's archive, if any.
func (f Finder) expected(want Request) (hash string, pinned bool, err error) {
	pins, err := readPins(f.pinPath())
	if err != nil {
		return "", false, err
	}
	pin, stated := pins.find(want).Hashes[platform], hex.EncodeToString(want.Checksums[platform])
	if pin != "" && stated != "" && pin != stated {
		return "", false, mismatch(want, stated, PinFile)
	}
	return cmp.Or(pin, stated), pin != "", nil
}

func mismatch(want Request, hash, authority string) error {
	next := "find out why it differs, from whoever publishes or mirrors the plugin"
	if authority == PinFile {
		next += "; if you trust this build, remove the plugin's entry from " + PinFile
	}
	return &diag.Error{
		Cause: fmt.Errorf("plugin %s with the SHA-256 %s does not match the checksum in %s, so it was not run", want, hash, authority),
		Next:  next,
	}
}

// download writes a release's archive to a file, and returns the hashes to pin, by platform.
func (f Finder) download(ctx context.Context, want Request, file string) (map[string]string, error) {
	sources, err := sourcesOf(want)
	if err != nil {
		return nil, err
	}
	f.notice("downloading plugin %s", want)
	var failures []error
	for _, from := range sources {
		_ = os.Remove(file) // left by a run that was killed, or by the source before
		err := from.save(ctx, want.Version, archiveName(want, platform), file)
		if err == nil {
			return f.verify(ctx, want, from, file)
		}
		failures = append(failures, err)
	}
	return nil, &diag.Error{
		Cause: fmt.Errorf("cannot download plugin %s for %s: %w", want, platform, errors.Join(failures...)),
		Next:  "check its name, version and pluginDownloadURL, or put " + resource.command(want.Name) + " on the PATH",
	}
}

// verify checks an archive against what is expected, or else against the release's own list.
func (f Finder) verify(ctx context.Context, want Request, from source, file string) (map[string]string, error) {
	sums, err := sumsOf(file)
	if err != nil {
		return nil, err
	}
	expected, pinned, err := f.expected(want)
	switch {
	case err != nil:
		return nil, err
	case expected == sums.sha256:
		return map[string]string{platform: expected}, nil
	case pinned:
		return nil, mismatch(want, sums.sha256, PinFile)
	case expected != "":
		return nil, mismatch(want, sums.sha256, "the program")
	}
	listed, err := listedSums(ctx, want, from, file+".txt")
	if err != nil {
		return nil, &diag.Error{Cause: fmt.Errorf("cannot get the checksums of plugin %s: %w", want, err), Next: "run the command again"}
	}
	switch listed[platform] {
	case sums.sha256, sums.sha1:
	case "":
		f.notice("plugin %s comes with no checksum, so this first download is taken on trust", want)
	default:
		return nil, mismatch(want, sums.sha256, "its release")
	}
	listed[platform] = sums.sha256
	return listed, nil
}

func archiveName(want Request, platform string) string {
	return resource.command(want.Name) + "-v" + want.Version + "-" + platform + ".tar.gz"
}

func entryName(want Request, suffix string) string {
	return resource.command(want.Name) + "-v" + want.Version + "-" + suffix
}
