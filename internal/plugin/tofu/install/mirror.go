package install

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/purlin-iac/purlin/internal/diag"
)

const defaultRegistry = "registry.opentofu.org"

// mirrored is one build in a mirror.
type mirrored struct{ version, platform, path string }

// listMirror returns a provider's builds, those under OpenTofu's host first. Under HOST/NAMESPACE/NAME, a build is the folder
// VERSION/PLATFORM or the file terraform-provider-NAME_VERSION_PLATFORM.zip.
func listMirror(mirror string, address Address) ([]mirrored, error) {
	var builds []mirrored
	for _, host := range []string{defaultRegistry, "registry.terraform.io"} {
		folder := filepath.Join(mirror, host, address.Namespace, address.Name)
		entries, err := os.ReadDir(folder)
		if err != nil && !errors.Is(err, fs.ErrNotExist) {
			return nil, err
		}
		for _, entry := range entries {
			where := filepath.Join(folder, entry.Name())
			if version, platform, ok := parseZipName(address, entry.Name()); ok {
				builds = append(builds, mirrored{version: version, platform: platform, path: where})
			} else if isVersion(entry.Name()) {
				builds = append(builds, listUnpacked(where)...)
			}
		}
	}
	return builds, nil
}

func listUnpacked(versionFolder string) []mirrored {
	var builds []mirrored
	entries, _ := os.ReadDir(versionFolder) // what is no folder holds no builds
	for _, entry := range entries {
		if isPlatform(entry.Name()) {
			where := filepath.Join(versionFolder, entry.Name())
			builds = append(builds, mirrored{version: filepath.Base(versionFolder), platform: entry.Name(), path: where})
		}
	}
	return builds
}

func parseZipName(address Address, name string) (version, platform string, ok bool) {
	prefix := "terraform-provider-" + address.Name + "_"
	if len(name) < len(prefix) || !strings.EqualFold(name[:len(prefix)], prefix) {
		return "", "", false
	}
	rest, isZip := strings.CutSuffix(name[len(prefix):], ".zip")
	version, platform, _ = strings.Cut(strings.TrimPrefix(rest, "v"), "_")
	return version, platform, isZip && isVersion(version) && isPlatform(platform)
}

func isPlatform(text string) bool {
	system, processor, _ := strings.Cut(text, "_")
	return isLabel(system) && isLabel(processor)
}

// fromMirror runs an unpacked build where it lies, and a packed one from the cache.
func (in *installer) fromMirror(ctx context.Context, mirror string) (Provider, error) {
	mirror, err := filepath.Abs(mirror)
	if err != nil {
		return Provider{}, err
	}
	paths, err := in.chooseMirrored(mirror)
	if err != nil {
		return Provider{}, err
	}
	ours, err := in.matchMirrored(paths[in.Platform])
	if err != nil {
		return Provider{}, err
	}
	provider, err := in.open(ctx, ours, ours.path)
	if err != nil {
		return Provider{}, err
	}
	provider.mirrored = paths
	return provider, nil
}

// chooseMirrored settles the version, and returns the paths of its builds by platform.
func (in *installer) chooseMirrored(mirror string) (map[string][]string, error) {
	if info, err := os.Stat(mirror); err != nil || !info.IsDir() {
		return nil, &diag.Error{Cause: fmt.Errorf("%s names %s, which is not a folder", MirrorVariable, mirror),
			Next: "correct it, or unset it to use the registry"}
	}
	builds, err := listMirror(mirror, in.address)
	if err != nil {
		return nil, err
	}
	var versions []string
	for _, found := range builds {
		if found.platform == in.Platform {
			versions = append(versions, found.version)
		}
	}
	if len(versions) == 0 {
		expected := filepath.Join(mirror, defaultRegistry, in.address.Namespace, in.address.Name, "VERSION", in.Platform)
		return nil, &diag.Error{Cause: fmt.Errorf("the mirror %s has no provider %s for %s", mirror, in.address, in.Platform),
			Next: fmt.Sprintf("check the address, put the provider in %s, or unset %s to use the registry", expected, MirrorVariable)}
	}
	if in.version, err = choose(in.address, in.version, versions, fmt.Sprintf("for %s, the mirror %s", in.Platform, mirror)); err != nil {
		return nil, err
	}
	paths := map[string][]string{}
	for _, found := range builds {
		if found.version == in.version {
			paths[found.platform] = append(paths[found.platform], found.path)
		}
	}
	return paths, nil
}

// matchMirrored returns the first build that the pin admits. A mirror may hold one version under both hosts, in both layouts.
func (in *installer) matchMirrored(paths []string) (build, error) {
	var problems []error
	for _, where := range paths {
		found, err := readBuild(in.cache, where)
		if err == nil {
			err = in.pinned.admit(in.Platform, where, found.hashes())
		}
		if err == nil {
			return found, nil
		}
		problems = append(problems, err)
	}
	return build{}, problems[0]
}
