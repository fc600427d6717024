package program

import (
	"encoding/json"
	"maps"
	"os"
	"path/filepath"

	"github.com/purlin-iac/purlin/internal/textfile"
)

// A program may work a key out, where no search of its source can see it. So each run
// leaves a note of the keys that it read as secrets.

func secretKeysFile(dir string) string { return filepath.Join(dir, ".purlin", "secret-settings.json") }

// ReadsAsSecret reports whether the program in dir is known to read a setting as a secret.
func ReadsAsSecret(dir, key string) bool {
	if secret, inSource := SearchSource(dir).Asked[key]; inSource {
		return secret
	}
	return notedSecretKeys(dir)[key]
}

func notedSecretKeys(dir string) map[string]bool {
	var noted map[string]bool
	text, err := os.ReadFile(secretKeysFile(dir))
	if err != nil || json.Unmarshal(text, &noted) != nil || noted == nil {
		return map[string]bool{}
	}
	return noted
}

// noteSecretKeys keeps those that this run did not ask for, since another stack's may.
func noteSecretKeys(dir string, asked map[string]bool) {
	before := notedSecretKeys(dir)
	after := maps.Clone(before)
	maps.Copy(after, asked)
	maps.DeleteFunc(after, func(_ string, secret bool) bool { return !secret })
	if maps.Equal(before, after) {
		return
	}
	text, _ := json.Marshal(after)                       // such a map cannot fail
	_ = textfile.Write(secretKeysFile(dir), text, 0o600) // without it, a run still warns of a secret in clear
}
