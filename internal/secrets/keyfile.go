package secrets

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"filippo.io/age"
	"github.com/gofrs/flock"

	"github.com/purlin-iac/purlin/internal/diag"
	"github.com/purlin-iac/purlin/internal/textfile"
)

// PublicKey returns the user's age recipient, making a key if there is none.
func (k *Keyring) PublicKey() (string, error) {
	k.mu.Lock()
	defer k.mu.Unlock()
	return k.publicKey()
}

func (k *Keyring) publicKey() (string, error) {
	identities, err := k.ownIdentities()
	if errors.Is(err, fs.ErrNotExist) && k.MakesNoKey {
		return "", &diag.Error{
			Cause: errors.New("there is a secret to store, and no key to encrypt it with"),
			Next:  "set Project.Key or Project.Passphrase",
		}
	}
	if errors.Is(err, fs.ErrNotExist) {
		if err := k.makeKeyFile(); err != nil {
			return "", &diag.Error{
				Cause: fmt.Errorf("making a key for secrets: %w", err),
				Next:  "set PURLIN_KEY_FILE to a place that can be written, or set PURLIN_PASSPHRASE",
			}
		}
		identities, err = k.ownIdentities()
	}
	if err != nil {
		return "", err
	}
	switch identity := identities[0].(type) {
	case *age.X25519Identity:
		return identity.Recipient().String(), nil
	case *age.HybridIdentity:
		return identity.Recipient().String(), nil
	}
	return "", errors.New("the age key is of a kind whose public key cannot be derived")
}

func (k *Keyring) ownIdentities() ([]age.Identity, error) {
	text, source := k.Identities, cmp.Or(k.IdentitiesFrom, "PURLIN_KEY")
	if text == "" {
		data, err := textfile.Read(k.KeyFile, 1<<20)
		if err != nil {
			return nil, err
		}
		text, source = string(data), k.KeyFile
	}
	identities, err := age.ParseIdentities(strings.NewReader(text))
	if err != nil {
		return nil, &diag.Error{
			Cause: fmt.Errorf("%s does not hold an age key", source),
			Next:  "put there a line that starts with AGE-SECRET-KEY-",
		}
	}
	return identities, nil
}

// makeKeyFile never replaces a key, even one that a rival process has just made.
func (k *Keyring) makeKeyFile() error {
	path := k.KeyFile
	if path == "" {
		return errors.New("this user has no config folder")
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	lock := flock.New(path + ".lock")
	if err := lock.Lock(); err != nil {
		return err
	}
	defer lock.Close()
	if _, err := os.Stat(path); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	identity, err := age.GenerateX25519Identity()
	if err != nil {
		return err
	}
	text := fmt.Sprintf("# Purlin's key for secrets. Back it up: nothing else opens them.\n# public key: %s\n%s\n",
		identity.Recipient(), identity)
	if err := textfile.Write(path, []byte(text), 0o600); err != nil {
		return err
	}
	if k.Notice != nil {
		k.Notice("made a new key for secrets in " + path + "; back it up, since it is the only copy and nothing else opens them")
	}
	return nil
}
