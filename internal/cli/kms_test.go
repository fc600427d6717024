package cli

import (
	"bytes"
	"encoding/json"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/purlin-iac/purlin/internal/google/emulator"
	"github.com/purlin-iac/purlin/internal/google/googletest"
)

func TestSecretsUnderACloudKMSKey(t *testing.T) {
	t.Parallel()
	const ring = "projects/keys/locations/global/keyRings/r"
	const key = ring + "/cryptoKeys/k"
	cloud := googletest.Emulator(t, emulator.Options{})
	var calls atomic.Int32
	var damage atomic.Bool
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if strings.Contains(r.URL.Path, "cloudkms") {
			calls.Add(1)
		}
		if damage.Load() {
			_, _ = w.Write([]byte(`{"plaintext": "AAAAAAAAAAAAAAAAAAAAAA==", "plaintextCrc32c": "1"}`))
			return
		}
		cloud.ServeHTTP(w, r)
	}))
	defer server.Close()
	send := func(verb, name, body string) string {
		t.Helper()
		reply := httptest.NewRecorder()
		cloud.ServeHTTP(reply, httptest.NewRequest(verb, "/cloudkms.googleapis.com/v1/"+name, strings.NewReader(body)))
		var made struct{ Name string }
		if err := json.Unmarshal(reply.Body.Bytes(), &made); err != nil || reply.Code != http.StatusOK {
			t.Fatalf("%s: %s", name, reply.Body)
		}
		return made.Name
	}
	send("POST", "projects/keys/locations/global/keyRings?keyRingId=r", "{}")
	send("POST", ring+"/cryptoKeys?cryptoKeyId=k", `{"purpose": "ENCRYPT_DECRYPT"}`)

	goEnv := goEnvironment(t)
	dir, keyFile := newShop(t, goEnv), filepath.Join(t.TempDir(), "key.txt")
	// purlin wants a command to print a text, or to fail with it if it starts with "!". It returns the number of calls to KMS.
	purlin := func(line, want string) int32 {
		t.Helper()
		calls.Store(0)
		cmd := exec.Command("purlin", strings.Fields(line)...)
		cmd.Dir, cmd.Env = dir, append([]string{"PATH=" + os.Getenv("PATH"), "HOME=" + t.TempDir(), "GOOGLE_PROJECT=shop",
			"PURLIN_KEY_FILE=" + keyFile, "PURLIN_GOOGLE_ENDPOINT=" + server.URL}, goEnv...)
		out, err := cmd.CombinedOutput()
		want, fails := strings.CutPrefix(want, "!")
		if (err != nil) != fails || !strings.Contains(string(out), want) || strings.Contains(string(out), `"plaintext"`) {
			t.Fatalf("purlin %s: %v, want %q:\n%s", line, err, want, out)
		}
		return calls.Load()
	}
	for _, name := range []string{key + "/cryptoKeyVersions/1", "gcpkms://@other.test/" + key, "projects/../" + key, key + "?a=b"} {
		if purlin("stack new dev --recipient "+name, "!is not the name of a Cloud KMS key") > 0 {
			t.Errorf("%s was sent", name)
		}
	}
	purlin("stack new dev --recipient "+key, "")
	purlin("stack recipients", "gcpkms://"+key)
	purlin("config set --secret token canary", "")
	if n := purlin("up --yes --debug", ""); n != 1 {
		t.Errorf("a run made %d calls", n)
	}
	if n := purlin("preview --sandbox", "!out of reach in a sandbox"); n != 0 {
		t.Errorf("a sandbox made %d calls", n)
	}

	second := send("POST", key+"/cryptoKeyVersions", "{}")
	send("POST", key+":updatePrimaryVersion", `{"cryptoKeyVersionId": "`+path.Base(second)+`"}`)
	purlin("output token --show-secrets", "canary")
	first := key + "/cryptoKeyVersions/1?updateMask=state"
	before, _ := os.ReadFile(filepath.Join(dir, "purlin.dev.yaml"))
	send("PATCH", first, `{"state": "DISABLED"}`)
	purlin("up --yes", "!enable or restore that version")
	purlin("config set --secret token other", "!DISABLED")
	send("PATCH", first, `{"state": "ENABLED"}`)
	cloud.Inject(emulator.Fault{Method: "*.decrypt", Status: http.StatusForbidden, Skip: 1})
	purlin("stack rekey", "!roles/cloudkms.cryptoKeyEncrypterDecrypter")
	damage.Store(true)
	purlin("output token --show-secrets", "!checksum")
	damage.Store(false)
	if after, _ := os.ReadFile(filepath.Join(dir, "purlin.dev.yaml")); len(after) == 0 || !bytes.Equal(before, after) {
		t.Error("a failure changed the settings")
	}
	purlin("stack rekey", "")
	send("PATCH", first, `{"state": "DISABLED"}`)
	purlin("config get token --show-secrets", "canary")
	if _, err := os.Stat(keyFile); err == nil {
		t.Error("an age key was made")
	}

	purlin("stack rekey --remove-recipient "+key, "")
	purlin("stack rekey --add-recipient "+key, "")
	purlin("stack recipients", "\ngcpkms://"+key)
	if n := purlin("output token --show-secrets", "canary"); n != 0 {
		t.Errorf("the holder of an age key made %d calls", n)
	}
}
