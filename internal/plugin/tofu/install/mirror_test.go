package install

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"golang.org/x/sync/errgroup"
)

func putUnpacked(t *testing.T, mirror, version, platform string) string {
	name := filepath.Join(mirror, "registry.terraform.io/acme/demo", version, platform, binary)
	write(t, name, []byte(version+" "+platform))
	return name
}

func putPacked(t *testing.T, mirror, version, platform string) {
	write(t, filepath.Join(mirror, "registry.opentofu.org/acme/demo", demoZipName(version, platform)), demoZip(t, version, platform))
}

// The fixture's hashes were worked out with sha256sum, so they also show that ours are OpenTofu's.
func TestFormat1(t *testing.T) {
	mirror := t.TempDir()
	putUnpacked(t, mirror, "1.0.0", linux)
	putUnpacked(t, mirror, "1.0.0", darwin)
	fresh := newUser(t, t.TempDir(), linux, mirror)
	fresh.gets("", "1.0.0 linux_amd64")
	fixture := newUser(t, "testdata/format1", linux, mirror).lockText()
	if fresh.lockText() != fixture {
		t.Errorf("got\n%s\nwant\n%s", fresh.lockText(), fixture)
	}
	putPacked(t, mirror, "2.0.0", linux)
	write(t, filepath.Join(fresh.Project, LockFile), []byte("\ufeff"+strings.ReplaceAll(fixture, "\n", "\r\n")))
	fresh.gets("", "1.0.0 linux_amd64")

	for want, text := range map[string]string{
		"merge conflict":        "<<<<<<< ours\n" + fixture + "=======\n" + fixture + ">>>>>>> theirs\n",
		"upgrade Purlin":        `{"format": 2, "providers": {}}`,
		"states no format":      `{"providers": []}`,
		LockFile + ":5":         strings.Replace(fixture, `"acme/demo"`, `acme/demo`, 1),
		`unknown field "hash"`:  strings.Replace(fixture, `"hashes"`, `"hash"`, 1),
		"is not three numbers":  strings.Replace(fixture, `"1.0.0"`, `"../1.0.0"`, 1),
		"not an h1: or zh:":     strings.Replace(fixture, `"h1:`, `"h2:`, 1),
		"has no hashes for dar": regexp.MustCompile(`"h1:.*"`).ReplaceAllString(fixture, ""),
	} {
		write(t, filepath.Join(fresh.Project, LockFile), []byte(text))
		fresh.isRefused("", want)
	}
}

func TestMirrorInBothLayoutsUnderBothHosts(t *testing.T) {
	mirror := t.TempDir()
	u := newUser(t, t.TempDir(), linux, mirror)
	u.isRefused("", "has no provider acme/demo for linux_amd64")
	putUnpacked(t, mirror, "1.9.0", linux)
	putPacked(t, mirror, "1.10.0", linux)
	putPacked(t, mirror, "2.0.0-beta", linux)
	putPacked(t, mirror, "3.0.0", darwin)
	u.gets("", "1.10.0 linux_amd64")
	u.gets("1.9.0", "1.9.0 linux_amd64")
	u.isRefused("3.0.0", "has no version 3.0.0")
	u.env[MirrorVariable] = filepath.Join(mirror, "typo")
	u.isRefused("", "is not a folder")
}

func TestChangedMirrorIsRefusedUntilItsHashIsAdded(t *testing.T) {
	mirror, target := t.TempDir(), filepath.Join(t.TempDir(), "program")
	link := putUnpacked(t, mirror, "1.0.0", linux)
	must(t, os.Rename(link, target))
	must(t, os.Symlink(target, link))
	u := newUser(t, t.TempDir(), linux, mirror)
	u.gets("", "1.0.0 linux_amd64")

	write(t, link+".so", nil)
	u.isRefused("", "does not match the hashes")
	must(t, os.Remove(link+".so"))
	write(t, target, []byte("another build"))
	refusal := u.isRefused("1.0.0", "does not match the hashes")

	hash := regexp.MustCompile(`"h1:\S+"`).FindString(refusal)
	write(t, filepath.Join(u.Project, LockFile), []byte(strings.Replace(u.lockText(), `"h1:`, hash+`, "h1:`, 1)))
	u.gets("", "another build")
}

func TestLockFromMirrorServesTheTeam(t *testing.T) {
	mirror, registry := t.TempDir(), newRegistry(t, "1.0.0", "2.0.0")
	putUnpacked(t, mirror, "1.0.0", linux)
	u := newUser(t, t.TempDir(), linux, mirror)
	u.gets("", "1.0.0 linux_amd64")
	newUser(t, u.Project, linux, registry.URL).gets("", "1.0.0 linux_amd64")
	newUser(t, u.Project, darwin, registry.URL).gets("", "1.0.0 darwin_arm64")
	u.gets("", "1.0.0 linux_amd64")
	write(t, putUnpacked(t, mirror, "1.0.0", darwin), []byte("another build"))
	newUser(t, u.Project, darwin, mirror).isRefused("", "does not match the hashes")
}

func TestNoPinIsLost(t *testing.T) {
	mirror := t.TempDir()
	u := newUser(t, t.TempDir(), linux, mirror)
	var runs errgroup.Group
	for _, namespace := range []string{"d", "c", "b", "a"} {
		write(t, filepath.Join(mirror, defaultRegistry, namespace, "demo", "1.0.0", linux, binary), nil)
		runs.Go(func() error {
			_, err := Ensure(t.Context(), u.Options, Address{Namespace: namespace, Name: "demo"}, "")
			return err
		})
	}
	must(t, runs.Wait())
	if !regexp.MustCompile(`(?s)a/demo.*b/demo.*c/demo.*d/demo`).MatchString(u.lockText()) {
		t.Errorf("got\n%s", u.lockText())
	}
}

func TestParse(t *testing.T) {
	for text, want := range map[string]string{"Acme/Demo": "", "acme/demo@v1.2.3": "1.2.3", "acme/demo@1.2.3-rc.1": "1.2.3-rc.1"} {
		if address, version, err := Parse(text); address != demo || version != want || err != nil {
			t.Errorf("%s: got %v, %q, %v", text, address, version, err)
		}
	}
	for _, text := range []string{"", "demo", "../demo", "example.com/acme/demo", "acme/de mo", "acme/demo@", "acme/demo@1.2", "a/b@~>1"} {
		if _, _, err := Parse(text); err == nil {
			t.Errorf("%q was accepted", text)
		}
	}
}

func TestEmbeddedProjectKeepsToItsLockFile(t *testing.T) {
	mirror := t.TempDir()
	program := putUnpacked(t, mirror, "1.0.0", linux)
	putUnpacked(t, mirror, "2.0.0", linux)
	u := newUser(t, "", linux, mirror)
	u.isRefused("", "is not pinned")
	u.Files, u.Cache = os.DirFS("testdata/format1"), ""
	for _, name := range []string{"HOME", "XDG_CACHE_HOME", "LocalAppData"} { // as in a bare container
		t.Setenv(name, "")
	}
	u.gets("", "1.0.0 linux_amd64")
	write(t, program, []byte("another build"))
	u.isRefused("", "does not match the hashes")
}

func TestOnlyPinAddsThePlatformsThatAMirrorHasGained(t *testing.T) {
	mirror := t.TempDir()
	putUnpacked(t, mirror, "1.0.0", linux)
	u := newUser(t, t.TempDir(), linux, mirror)
	u.gets("", "1.0.0 linux_amd64")
	putPacked(t, mirror, "1.0.0", darwin)
	provider := u.gets("", "1.0.0 linux_amd64")
	before := u.lockText()
	must(t, Pin(t.Context(), u.Options, provider))
	if strings.Contains(before, darwin) || !strings.Contains(u.lockText(), darwin) {
		t.Errorf("before Pin:\n%s\nafter:\n%s", before, u.lockText())
	}
}
