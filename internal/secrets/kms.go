package secrets

import (
	"bytes"
	"errors"
	"strings"

	"filippo.io/age"
)

// KMSPrefix starts a recipient that is a Cloud KMS key. The key's name follows.
const KMSPrefix = "gcpkms://"

const kmsStanza = "purlin-gcpkms"

// KMS encrypts and decrypts with a key that never leaves its service. It must refuse a name that is not a key's.
type KMS interface {
	Encrypt(key string, plaintext []byte) ([]byte, error)
	Decrypt(key string, ciphertext []byte) ([]byte, error)
}

// IsKMS reports whether a recipient is a Cloud KMS key.
func IsKMS(recipient string) bool { return strings.HasPrefix(recipient, KMSPrefix) }

// SpellRecipient gives a key's bare name, as Google's tools print it, its prefix.
func SpellRecipient(typed string) string {
	if strings.HasPrefix(typed, "projects/") {
		return KMSPrefix + typed
	}
	return typed
}

var errNoKMS = &NoKeyError{
	Cause: "the stack's secrets are under a Cloud KMS key, which is out of reach in a sandbox and with PURLIN_NO_KMS",
	Next:  "run without those; or give the sandbox values of its own, with `purlin config set --sandbox --secret`",
}

// kmsKeys is an age recipient and identity. It keeps its failure, which age would reword.
type kmsKeys struct {
	kms KMS // nil if out of reach
	key string
	err error
}

func (r *kmsKeys) Wrap(fileKey []byte) ([]*age.Stanza, error) {
	if r.kms == nil {
		r.err = errNoKMS.Unwrap()
		return nil, r.err
	}
	var sealed []byte
	sealed, r.err = r.kms.Encrypt(r.key, fileKey)
	return []*age.Stanza{{Type: kmsStanza, Args: []string{r.key}, Body: sealed}}, r.err
}

// Unwrap tries each of the envelope's keys, until one opens it.
func (r *kmsKeys) Unwrap(stanzas []*age.Stanza) ([]byte, error) {
	var problems []error
	for _, stanza := range stanzas {
		if stanza.Type != kmsStanza || len(stanza.Args) != 1 {
			continue
		}
		if r.kms == nil {
			r.err = errNoKMS
			return nil, r.err
		}
		fileKey, err := r.kms.Decrypt(stanza.Args[0], stanza.Body)
		if err == nil {
			return fileKey, nil
		}
		problems = append(problems, err)
	}
	r.err = errors.Join(problems...)
	return nil, age.ErrIncorrectIdentity
}

func hasKMS(envelope []byte) bool { return bytes.Contains(envelope, []byte("\n-> "+kmsStanza+" ")) }

// CheckOpens fails unless this user could open a new box in a later run. One may be allowed to encrypt and not to decrypt.
func (k *Keyring) CheckOpens(box *Box) error {
	k.mu.Lock()
	defer k.mu.Unlock()
	_, err := k.open(box.envelope)
	return err
}
