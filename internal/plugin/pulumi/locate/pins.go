package locate

import (
	"cmp"
	"context"
	"encoding/hex"
	"fmt"
	"maps"
	"slices"

	"github.com/purlin-iac/purlin/internal/pinfile"
	"github.com/purlin-iac/purlin/internal/plugin/cache"
)

// PinFile is the file, beside Pulumi.yaml, that pins the plugins that were downloaded.
const PinFile = "purlin.plugins.json"

const pinFormat = 1

type pins struct {
	Format  int   `json:"format"`
	Plugins []pin `json:"plugins"`
}

// pin holds the SHA-256 of a release's archive by platform.
type pin struct {
	Name    string            `json:"name"`
	Version string            `json:"version"`
	Hashes  map[string]string `json:"sha256"`
}

func readPins(path string) (*pins, error) {
	read := &pins{Format: pinFormat}
	if path == "" {
		return read, nil
	}
	return read, pinfile.Read(path, pinFormat, read)
}

// Check implements pinfile.Content.
func (p *pins) Check() error {
	seen := map[string]bool{}
	for _, pinned := range p.Plugins {
		release := pinned.Name + " " + pinned.Version
		if seen[release] {
			return fmt.Errorf("it has two entries for %s", release)
		}
		seen[release] = true
		if !isVersion(pinned.Version) || len(pinned.Hashes) == 0 {
			return fmt.Errorf("the entry %q needs a version such as 1.2.3, and hashes", release)
		}
		for _, hash := range pinned.Hashes {
			if !isSHA256(hash) {
				return fmt.Errorf("%q, under %s, is not a SHA-256 in lower case", hash, release)
			}
		}
	}
	return nil
}

func isSHA256(text string) bool {
	hash, err := hex.DecodeString(text)
	return err == nil && len(hash) == 32 && hex.EncodeToString(hash) == text
}

// find returns the pin of a release, or the zero pin.
func (p *pins) find(want Request) pin {
	for _, pinned := range p.Plugins {
		if pinned.Name == want.Name && pinned.Version == want.Version {
			return pinned
		}
	}
	return pin{}
}

func (p *pins) newest(name string) (version string) {
	for _, pinned := range p.Plugins {
		if pinned.Name == name && isBetter(pinned.Version, version) {
			version = pinned.Version
		}
	}
	return version
}

// add pins the platforms that have no hash yet, and reports whether there was one.
func (p *pins) add(want Request, hashes map[string]string) (added bool) {
	pinned := p.find(want)
	if pinned.Name == "" {
		pinned = pin{Name: want.Name, Version: want.Version, Hashes: map[string]string{}}
		p.Plugins = append(p.Plugins, pinned)
		slices.SortFunc(p.Plugins, func(a, b pin) int { return cmp.Or(cmp.Compare(a.Name, b.Name), cmp.Compare(a.Version, b.Version)) })
	}
	for platform, hash := range hashes {
		if pinned.Hashes[platform] == "" && isSHA256(hash) {
			pinned.Hashes[platform], added = hash, true
		}
	}
	return added
}

// pin records hashes, and those that the program gives for other platforms.
func (f Finder) pin(ctx context.Context, want Request, hashes map[string]string) error {
	if f.Project == nil {
		return nil
	}
	unlock, err := cache.Default().Lock(ctx, f.pinPath())
	if err != nil {
		return err
	}
	defer unlock()
	pins, err := readPins(f.pinPath())
	if err != nil {
		return err
	}
	hashes = maps.Clone(hashes)
	for other, hash := range want.Checksums {
		if other != platform {
			hashes[other] = hex.EncodeToString(hash)
		}
	}
	if !pins.add(want, hashes) {
		return nil
	}
	if err := pinfile.Write(f.pinPath(), pins); err != nil {
		return err
	}
	f.notice("pinned plugin %s in %s; commit that file", want, PinFile)
	return nil
}
