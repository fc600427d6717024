package install

import (
	"archive/zip"
	"bytes"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"io/fs"
	"net/http"
	"net/http/httptest"
	"os"
	"path"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/ProtonMail/go-crypto/openpgp"
	"github.com/ProtonMail/go-crypto/openpgp/armor"
	"github.com/ProtonMail/go-crypto/openpgp/packet"
)

const (
	linux  = "linux_amd64"
	darwin = "darwin_arm64"
	binary = "terraform-provider-demo_v1"
)

var demo = Address{Namespace: "acme", Name: "demo"}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func write(t *testing.T, name string, content []byte) {
	t.Helper()
	must(t, os.MkdirAll(filepath.Dir(name), 0o700))
	must(t, os.WriteFile(name, content, 0o700))
}

type entry struct {
	name, content string
	mode          fs.FileMode
}

func zipOf(t *testing.T, entries ...entry) []byte {
	var packed bytes.Buffer
	writer := zip.NewWriter(&packed)
	for _, e := range entries {
		header := &zip.FileHeader{Name: e.name}
		header.SetMode(e.mode | 0o644)
		file, err := writer.CreateHeader(header)
		must(t, err)
		_, err = file.Write([]byte(e.content))
		must(t, err)
	}
	must(t, writer.Close())
	return packed.Bytes()
}

// demoZip holds a binary whose content is its version and platform.
func demoZip(t *testing.T, version, platform string) []byte {
	return zipOf(t, entry{name: binary, content: version + " " + platform})
}

func demoZipName(version, platform string) string {
	return fmt.Sprintf("terraform-provider-demo_%s_%s.zip", version, platform)
}

// user is one person's machine, with a checkout of the project.
type user struct {
	t *testing.T
	Options
	env map[string]string
}

// newUser takes a mirror's folder or a registry's URL. A mirror's user has a registry that cannot be reached.
func newUser(t *testing.T, project, platform, source string) *user {
	u := &user{t: t, env: map[string]string{MirrorVariable: source, RegistryVariable: "://"}}
	if strings.HasPrefix(source, "http") {
		u.env = map[string]string{RegistryVariable: source}
	}
	u.Options = Options{Project: project, Cache: t.TempDir(), Platform: platform, Getenv: func(name string) string { return u.env[name] }}
	return u
}

func (u *user) gets(version, wantContent string) Provider {
	u.t.Helper()
	provider, err := Ensure(u.t.Context(), u.Options, demo, version)
	must(u.t, err)
	content, err := os.ReadFile(provider.Path)
	must(u.t, err)
	if string(content) != wantContent {
		u.t.Fatalf("got the binary %q, want %q", content, wantContent)
	}
	return provider
}

// isRefused also checks that the lock file stays as it was.
func (u *user) isRefused(version, want string) string {
	u.t.Helper()
	before := u.lockText()
	provider, err := Ensure(u.t.Context(), u.Options, demo, version)
	if err == nil || !strings.Contains(err.Error(), want) || provider.Path != "" {
		u.t.Fatalf("got %q and the error %v, want an error with %q", provider.Path, err, want)
	}
	if after := u.lockText(); after != before {
		u.t.Errorf("the lock file became\n%s", after)
	}
	return err.Error()
}

func (u *user) lockText() string {
	text, _ := os.ReadFile(filepath.Join(u.Project, LockFile))
	return string(text)
}

// fakeRegistry serves acme/demo. A test changes its files and releases before the first request.
type fakeRegistry struct {
	*httptest.Server
	t         *testing.T
	key       *openpgp.Entity
	keyConfig *packet.Config
	files     map[string][]byte
	releases  map[string]map[string]any // by VERSION/download/OS/ARCH
	versions  []map[string]string
	downloads atomic.Int32
	cutShort  bool
}

func newKey(t *testing.T, config *packet.Config) *openpgp.Entity {
	config.Algorithm = packet.PubKeyAlgoEdDSA
	key, err := openpgp.NewEntity("test", "", "test@example.com", config)
	must(t, err)
	return key
}

func newRegistry(t *testing.T, versions ...string) *fakeRegistry {
	r := &fakeRegistry{t: t, files: map[string][]byte{}, releases: map[string]map[string]any{}, keyConfig: &packet.Config{}}
	r.key = newKey(t, r.keyConfig)
	r.Server = httptest.NewServer(r)
	t.Cleanup(r.Close)
	for _, version := range versions {
		r.publish(version, demoZip(t, version, linux))
	}
	return r
}

func (r *fakeRegistry) sign(key *openpgp.Entity, text []byte) []byte {
	var signature bytes.Buffer
	must(r.t, openpgp.DetachSign(&signature, key, bytes.NewReader(text), r.keyConfig))
	return signature.Bytes()
}

func (r *fakeRegistry) publicKeys() any {
	var text strings.Builder
	armored, err := armor.Encode(&text, openpgp.PublicKeyType, nil)
	must(r.t, err)
	must(r.t, r.key.Serialize(armored))
	must(r.t, armored.Close())
	return map[string]any{"gpg_public_keys": []any{map[string]string{"ascii_armor": text.String()}}}
}

func (r *fakeRegistry) publish(version string, forLinux []byte) {
	r.versions = append(r.versions, map[string]string{"version": version})
	sums := fmt.Appendf(nil, "%x  terraform-provider-demo_%s_manifest.json\n", sha256.Sum256(nil), version)
	for platform, packed := range map[string][]byte{linux: forLinux, darwin: demoZip(r.t, version, darwin)} {
		name, sum := demoZipName(version, platform), fmt.Sprintf("%x", sha256.Sum256(packed))
		r.files[name], sums = packed, fmt.Appendf(sums, "%s  %s\n", sum, name)
		r.releases[version+"/download/"+strings.Replace(platform, "_", "/", 1)] = map[string]any{
			"filename": name, "shasum": sum, "download_url": "/files/" + name, "signing_keys": r.publicKeys(),
			"shasums_url": r.URL + "/files/" + version + ".sums", "shasums_signature_url": "/files/" + version + ".sig",
		}
	}
	r.files[version+".sums"], r.files[version+".sig"] = sums, r.sign(r.key, sums)
}

func (r *fakeRegistry) ServeHTTP(w http.ResponseWriter, request *http.Request) {
	asked := strings.TrimPrefix(request.URL.Path, "/elsewhere/acme/demo/")
	file := r.files[path.Base(asked)]
	switch {
	case asked == "/.well-known/terraform.json":
		_ = json.NewEncoder(w).Encode(map[string]any{"providers.v1": "/elsewhere/", "login.v1": map[string]any{}})
	case asked == "versions":
		_ = json.NewEncoder(w).Encode(map[string]any{"versions": r.versions})
	case r.releases[asked] != nil:
		_ = json.NewEncoder(w).Encode(r.releases[asked])
	case file == nil:
		http.NotFound(w, request)
	case strings.HasSuffix(asked, ".zip"):
		r.downloads.Add(1)
		w.Header().Set("Content-Length", fmt.Sprint(len(file)))
		if r.cutShort {
			file = file[:len(file)/2]
		}
		fallthrough
	default:
		_, _ = w.Write(file)
	}
}
