package install

import (
	"bytes"
	"crypto/sha256"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/ProtonMail/go-crypto/openpgp/packet"
	"golang.org/x/sync/errgroup"

	"github.com/purlin-iac/purlin/internal/conda"
)

const linuxRelease = "1.0.0/download/linux/amd64"

func TestNewestReleaseIsPinnedUntilAnotherIsChosen(t *testing.T) {
	registry := newRegistry(t, "1.9.0", "1.10.0", "2.0.0-rc1")
	u := newUser(t, t.TempDir(), linux, registry.URL)
	u.gets("", "1.10.0 linux_amd64")
	registry.publish("1.11.0", demoZip(t, "1.11.0", linux))
	pinned := u.lockText()
	for _, platform := range []string{linux, darwin} {
		newUser(t, u.Project, platform, registry.URL).gets("", "1.10.0 "+platform)
	}
	_, err := Get(t.Context(), u.Options, demo, "1.9.0")
	must(t, err)
	if u.lockText() != pinned {
		t.Errorf("a fresh clone, or Get, changed the lock file to\n%s", u.lockText())
	}
	u.isRefused("3.0.0", "its newest are 2.0.0-rc1, 1.11.0, 1.10.0, 1.9.0")
	u.gets("2.0.0-rc1", "2.0.0-rc1 linux_amd64")
	registry.Close()
	u.gets("", "2.0.0-rc1 linux_amd64")
}

func TestBadReleasesAreRefused(t *testing.T) {
	name, other := demoZipName("1.0.0", linux), demoZip(t, "other", linux)
	otherSum := fmt.Sprintf("%x", sha256.Sum256(other))
	for title, tc := range map[string]struct {
		spoil func(*fakeRegistry)
		want  string
	}{
		"another's signature": {func(r *fakeRegistry) {
			r.files["1.0.0.sig"] = r.sign(newKey(t, &packet.Config{}), r.files["1.0.0.sums"])
		}, "signature of its SHA256SUMS"},
		"sums edited to fit": {func(r *fakeRegistry) {
			r.files["1.0.0.sums"] = fmt.Appendf(nil, "%s  %s\n", otherSum, name)
			r.files[name], r.releases[linuxRelease]["shasum"] = other, otherSum
		}, "signature of its SHA256SUMS"},
		"revoked key": {func(r *fakeRegistry) {
			must(t, r.key.RevokeKey(packet.KeyCompromised, "", nil))
			r.releases[linuxRelease]["signing_keys"] = r.publicKeys()
		}, "revoked"},
		"empty signature": {func(r *fakeRegistry) { r.files["1.0.0.sig"] = []byte{} }, "signature of its SHA256SUMS"},
		"no signature":    {func(r *fakeRegistry) { delete(r.files, "1.0.0.sig") }, "signature cannot be had"},
		"no key":          {func(r *fakeRegistry) { delete(r.releases[linuxRelease], "signing_keys") }, UnsignedVariable + "=acme/demo"},
		"another zip":     {func(r *fakeRegistry) { r.files[name] = other }, "does not match its hash"},
		"unsigned hash": {func(r *fakeRegistry) {
			r.files[name], r.releases[linuxRelease]["shasum"] = other, otherSum
		}, "not the one in SHA256SUMS"},
		"an older release": {func(r *fakeRegistry) {
			r.releases[linuxRelease] = r.releases["0.9.0/download/linux/amd64"]
		}, "not of version 1.0.0"},
		"cut short":      {func(r *fakeRegistry) { r.cutShort = true }, "cut short"},
		"not over HTTPS": {func(r *fakeRegistry) { r.releases[linuxRelease]["download_url"] = "file:///demo.zip" }, "not HTTPS"},
		"no such build":  {func(r *fakeRegistry) { delete(r.releases, linuxRelease) }, "no build of acme/demo 1.0.0 for linux_amd64"},
		"endless sums":   {func(r *fakeRegistry) { r.files["1.0.0.sums"] = make([]byte, maxDocumentBytes+1) }, "limit of 16 MiB"},
	} {
		t.Run(title, func(t *testing.T) {
			registry := newRegistry(t, "0.9.0", "1.0.0")
			tc.spoil(registry)
			u := newUser(t, t.TempDir(), linux, registry.URL)
			u.isRefused("", tc.want)
			if left, _ := filepath.Glob(filepath.Join(u.Cache, "tofu-*")); len(left) > 0 {
				t.Errorf("the cache holds %v", left)
			}
		})
	}
}

func TestSignedArchivesAreNotTrustedEither(t *testing.T) {
	program := entry{name: binary}
	for want, packed := range map[string][]byte{
		"outside its folder": zipOf(t, program, entry{name: "../escaped"}),
		"is a link":          zipOf(t, program, entry{name: "link", content: "..", mode: fs.ModeSymlink}),
		"not a valid zip":    []byte("<html>"),
		"no program named":   zipOf(t, entry{name: "terraform-provider-demolition"}),
	} {
		registry := newRegistry(t)
		registry.publish("1.0.0", packed)
		newUser(t, t.TempDir(), linux, registry.URL).isRefused("", want)
	}
}

func TestReleasesOutliveTheirKeys(t *testing.T) {
	registry := newRegistry(t)
	registry.keyConfig = &packet.Config{KeyLifetimeSecs: 60, Time: func() time.Time { return time.Unix(1e9, 0) }}
	registry.key = newKey(t, registry.keyConfig)
	registry.publish("1.0.0", demoZip(t, "1.0.0", linux))
	newUser(t, t.TempDir(), linux, registry.URL).gets("", "1.0.0 linux_amd64")
	registry.files["1.0.0.sums"] = append(registry.files["1.0.0.sums"], '\n')
	newUser(t, t.TempDir(), linux, registry.URL).isRefused("", "signature")
}

func TestUnsignedProviderNeedsOneWord(t *testing.T) {
	registry := newRegistry(t, "1.0.0")
	for _, release := range registry.releases {
		delete(release, "signing_keys")
	}
	u := newUser(t, t.TempDir(), linux, registry.URL)
	u.env[UnsignedVariable] = "acme/other"
	u.isRefused("", "no signing key")
	u.env[UnsignedVariable] = "acme/other, acme/demo"
	u.gets("", "1.0.0 linux_amd64")
	newUser(t, u.Project, darwin, registry.URL).gets("", "1.0.0 darwin_arm64")
}

func TestReleasePublishedAgainIsRefused(t *testing.T) {
	registry := newRegistry(t, "1.0.0")
	u := newUser(t, t.TempDir(), darwin, registry.URL)
	u.gets("", "1.0.0 darwin_arm64")
	registry.publish("1.0.0", demoZip(t, "changed", linux))
	for _, version := range []string{"", "1.0.0"} {
		newUser(t, u.Project, linux, registry.URL).isRefused(version, "does not match the hashes")
	}
}

func TestLockFromRegistryFitsAnUnpackedMirrorElsewhere(t *testing.T) {
	mirror, registry := t.TempDir(), newRegistry(t, "1.0.0")
	putUnpacked(t, mirror, "1.0.0", darwin)
	h1 := newUser(t, t.TempDir(), darwin, mirror).gets("", "1.0.0 darwin_arm64").Hash
	zh := fmt.Sprintf("zh:%x", sha256.Sum256(demoZip(t, "1.0.0", darwin)))
	registry.releases[linuxRelease]["packages"] = map[string]any{darwin: map[string]any{"hashes": []string{zh, h1, "h9:later"}}}
	u := newUser(t, t.TempDir(), linux, registry.URL)
	u.gets("", "1.0.0 linux_amd64")
	newUser(t, u.Project, darwin, mirror).gets("", "1.0.0 darwin_arm64")
}

func TestDamagedCacheIsMendedAndNeverRun(t *testing.T) {
	registry := newRegistry(t, "1.0.0")
	u := newUser(t, t.TempDir(), linux, registry.URL)
	installed := u.gets("", "1.0.0 linux_amd64").Path
	write(t, installed, []byte("1.0.0 LINUX_amd64"))
	write(t, filepath.Dir(installed)+".partial/"+binary, []byte("left by a killed run"))
	u.gets("", "1.0.0 linux_amd64")

	write(t, installed, []byte("1.0.0 LINUX_amd64"))
	zips, _ := filepath.Glob(filepath.Join(u.Cache, "*.zip"))
	write(t, zips[0], demoZip(t, "other", linux))
	u.NoDownload = true
	u.isRefused("", "run `purlin preview`")
	u.NoDownload = false
	u.gets("", "1.0.0 linux_amd64")
	if got := registry.downloads.Load(); got != 2 {
		t.Errorf("%d downloads, want the first and one for the damaged zip", got)
	}
}

func TestAutoDownloadsNothing(t *testing.T) {
	registry := newRegistry(t, "1.0.0")
	u := newUser(t, t.TempDir(), linux, registry.URL)
	ctx := conda.WithInstalls(t.Context(), false)
	if _, err := Ensure(ctx, u.Options, demo, ""); err == nil || !strings.Contains(err.Error(), "downloads nothing") {
		t.Fatalf("got %v", err)
	}
	u.gets("", "1.0.0 linux_amd64")
	_, err := Ensure(ctx, u.Options, demo, "")
	must(t, err)
}

func TestRunsShareOneDownload(t *testing.T) {
	registry := newRegistry(t, "1.0.0")
	u := newUser(t, t.TempDir(), linux, registry.URL)
	var runs errgroup.Group
	for range 8 {
		runs.Go(func() error {
			provider, err := Ensure(t.Context(), u.Options, demo, "")
			if err != nil {
				return err
			}
			_, err = os.Stat(provider.Path)
			return err
		})
	}
	must(t, runs.Wait())
	if got := registry.downloads.Load(); got != 1 {
		t.Errorf("%d downloads", got)
	}
}

func TestSumsAsOtherToolsWriteThem(t *testing.T) {
	sum := strings.Repeat("AB", sha256.Size)
	offer := release{Filename: demoZipName("v1.0.0", linux), Shasum: sum}
	hashes, err := offer.hashes(bytes.Repeat([]byte(sum+" *"+offer.Filename+"\r\n"), 2), "1.0.0", linux)
	must(t, err)
	if !slices.Equal(hashes[linux], []string{"zh:" + strings.ToLower(sum)}) {
		t.Errorf("got %v", hashes)
	}
}
