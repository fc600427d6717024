package workspace

import (
	"testing"

	"github.com/purlin-iac/purlin/internal/secrets"
)

type foreignWithPhrase struct{ ForeignProject }

func (foreignWithPhrase) Passphrase() (string, error) { return "theirs", nil }

func TestABorrowedPassphraseKeepsItsVariablesName(t *testing.T) {
	const own, direct, file = "PURLIN_PASSPHRASE", "PULUMI_CONFIG_PASSPHRASE", "PULUMI_CONFIG_PASSPHRASE_FILE"
	for name, tc := range map[string]struct {
		env          map[string]string
		phrase, from string
	}{
		"our own wins": {map[string]string{own: "ours", direct: "x"}, "ours", ""},
		"a variable":   {map[string]string{direct: "x", file: "x"}, "theirs", direct},
		"a file":       {map[string]string{file: "x"}, "theirs", file},
	} {
		getenv := func(name string) string { return tc.env[name] }
		keyring := secrets.NewKeyring(getenv)
		err := borrowPassphrase(keyring, foreignWithPhrase{}, getenv)
		if err != nil || keyring.Passphrase != tc.phrase || keyring.PassphraseFrom != tc.from {
			t.Errorf("%s: got %q from %q and %v, want %q from %q", name, keyring.Passphrase, keyring.PassphraseFrom, err, tc.phrase, tc.from)
		}
	}
}
