package secrets

import (
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/purlin-iac/purlin/internal/value"
)

func tree(t *testing.T, tagged string) (o value.Object) {
	t.Helper()
	if err := o.UnmarshalJSON([]byte(tagged)); err != nil {
		t.Fatal(err)
	}
	return o
}

func newUser(t *testing.T) *Keyring {
	return &Keyring{KeyFile: filepath.Join(t.TempDir(), "purlin", "key.txt")}
}

func boxFor(t *testing.T, k *Keyring, recipients ...string) *Box {
	t.Helper()
	box, err := k.NewBox(recipients)
	if err != nil {
		t.Fatal(err)
	}
	return box
}

func publicKey(t *testing.T, k *Keyring) string {
	key, err := k.PublicKey()
	if err != nil {
		t.Error(err)
	}
	return key
}

func TestVaultRoundTrip(t *testing.T) {
	user := newUser(t)
	box := boxFor(t, user)
	clear := tree(t, `{"open":1,"a":{"$secret":"canary"},"l":[{"$secret":{"$$canary":[9007199254740993,""]}}],"b":{"$secret":"canary"}}`)
	sealed, err := user.Vault(box.Envelope()).Seal(clear)
	stored, _ := sealed.MarshalJSON()
	if err != nil || strings.Contains(string(stored), "canary") || sealed["open"].Text() != "1" || sealed["a"].Text() == sealed["b"].Text() {
		t.Fatalf("sealed as %s, %v", stored, err)
	}
	later := &Keyring{KeyFile: user.KeyFile}
	if opened, err := later.Vault(box.Envelope()).Open(sealed); err != nil || !value.Identical(opened.Value(), clear.Value()) {
		t.Errorf("opened as %s, %v", opened.Value().JSON(), err)
	}
	text := sealed["a"].Text()
	for _, bad := range []string{"", "!", text[4:], text[4:8] + text[:4] + text[8:], boxFor(t, user).Seal(clear["a"]).Text()} {
		if _, err := box.Open(value.Sealed(bad)); err == nil {
			t.Errorf("%q was opened", bad)
		}
	}
}

func TestVaultNeedsNoKeyWithoutSecrets(t *testing.T) {
	vault := NewVault(func() (*Box, error) { t.Fatal("the key was asked for"); return nil, nil })
	sealed, plain := tree(t, `{"a":{"$sealed":"x"}}`), tree(t, `{"a":[1]}`)
	if got, err := vault.Seal(sealed); err != nil || !value.Identical(got.Value(), sealed.Value()) {
		t.Errorf("got %v, %v", got, err)
	}
	if got, err := vault.Open(plain); err != nil || !value.Identical(got.Value(), plain.Value()) {
		t.Errorf("got %v, %v", got, err)
	}
}

func TestWhoOpens(t *testing.T) {
	owner, mate, stranger, keyless := newUser(t), newUser(t), newUser(t), newUser(t)
	team := boxFor(t, owner, publicKey(t, owner), publicKey(t, mate)).Envelope()
	phrase := boxFor(t, &Keyring{Passphrase: "right"}).Envelope()
	publicKey(t, stranger)
	mateKey, _ := os.ReadFile(mate.KeyFile)
	for name, tc := range map[string]struct {
		keyring        *Keyring
		envelope, want string
	}{
		"a recipient":           {mate, team, ""},
		"a key as text":         {&Keyring{Identities: string(mateKey), Passphrase: "unused"}, team, ""},
		"a stranger":            {stranger, team, "not in PURLIN_KEY or"},
		"no key":                {keyless, team, "not in PURLIN_KEY or"},
		"a garbled key":         {&Keyring{Identities: "canary"}, team, "does not hold an age key"},
		"new passphrase":        {&Keyring{NewPassphrase: "right"}, phrase, ""},
		"wrong passphrase":      {&Keyring{Passphrase: "canary", PassphraseFrom: "THEIRS"}, phrase, "THEIRS has the wrong passphrase"},
		"no passphrase":         {owner, phrase, "none is set"},
		"a place of its own":    {&Keyring{PassphraseFrom: "Project.Passphrase"}, phrase, "next: set Project.Passphrase"},
		"a garbled key in code": {&Keyring{Identities: "canary", IdentitiesFrom: "Project.Key"}, team, "Project.Key does not hold"},
		"no envelope":           {owner, "", "missing or damaged"},
		"cut header":            {owner, team[:80], "missing or damaged"},
		"cut body":              {owner, team[:len(team)-8], "missing or damaged"},
	} {
		_, err := tc.keyring.Open(tc.envelope)
		if (err == nil) != (tc.want == "") || err != nil && (!strings.Contains(err.Error(), tc.want) || strings.Contains(err.Error(), "canary")) {
			t.Errorf("%s: got %v, want %q", name, err, tc.want)
		}
	}
	if _, err := os.Stat(keyless.KeyFile); err == nil {
		t.Error("opening made a key")
	}
	if _, err := owner.NewBox([]string{string(mateKey)}); err == nil || strings.Contains(err.Error(), "AGE-SECRET") {
		t.Errorf("a private key as recipient: got %v", err)
	}
}

func TestRivalsMakeOnePrivateKey(t *testing.T) {
	path, keys := newUser(t).KeyFile, make([]string, 8)
	var rivals sync.WaitGroup
	for i := range keys {
		rivals.Go(func() { keys[i] = publicKey(t, &Keyring{KeyFile: path}) })
	}
	if rivals.Wait(); len(slices.Compact(keys)) != 1 {
		t.Errorf("got the keys %q", keys)
	}
	if info, err := os.Stat(path); err != nil || runtime.GOOS != "windows" && info.Mode().Perm() != 0o600 {
		t.Errorf("the key file is %v, %v", info, err)
	}
}
