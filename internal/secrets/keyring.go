// Package secrets keeps secret values out of files and messages.
//
// Each secret is sealed with AES-256-GCM under a random data key. The data key is
// encrypted with age, to a passphrase or to recipients, which may be Cloud KMS keys, and that
// envelope is stored beside the values. So a file opens on its own, and a passphrase is
// stretched, or KMS asked, once a run, and only if a secret is read or written.
package secrets

import (
	"bytes"
	"cmp"
	"crypto/rand"
	"encoding/base64"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"sync"

	"filippo.io/age"

	"github.com/purlin-iac/purlin/internal/diag"
)

const keyBytes = 32

var errDamaged error = &diag.Error{
	Cause: errors.New("the stored key of the secrets is missing or damaged"),
	Next:  "restore the file that holds it",
}

// NoKeyError means that an envelope is sound, and that the key or passphrase for it is not at hand.
type NoKeyError struct{ Cause, Next string }

func (e *NoKeyError) Error() string { return e.Unwrap().Error() }

// Unwrap returns the same problem as a *diag.Error.
func (e *NoKeyError) Unwrap() error {
	return &diag.Error{Cause: errors.New(e.Cause + "; nothing was changed"), Next: e.Next}
}

// Keyring holds a user's ways to open envelopes. It is safe for concurrent use.
type Keyring struct {
	Passphrase string // PURLIN_PASSPHRASE
	// NewPassphrase, PURLIN_NEW_PASSPHRASE, takes over in a change of key. Both open,
	// so that a change which was cut short can be repeated.
	NewPassphrase string
	Identities    string // PURLIN_KEY: age identities as text
	KeyFile       string // made when first needed
	// PassphraseFrom and IdentitiesFrom are what errors call the places that those come
	// from, where that is not Purlin's own variable.
	PassphraseFrom, IdentitiesFrom string
	// MakesNoKey is set in a service, where a key that nobody was told of would be lost.
	MakesNoKey bool
	// KMS, if set, opens and makes envelopes for recipients that are Cloud KMS keys.
	KMS KMS
	// Notice, if set, is told when the user's key has been made.
	Notice func(string)

	mu     sync.Mutex
	opened map[string]*Box
	// refused holds the envelopes that KMS did not open, so that it is asked once.
	refused map[string]error
}

// NewKeyring returns the keyring that the environment describes. It reads no file.
func NewKeyring(getenv func(string) string) *Keyring {
	k := &Keyring{
		Passphrase:    getenv("PURLIN_PASSPHRASE"),
		NewPassphrase: getenv("PURLIN_NEW_PASSPHRASE"),
		Identities:    getenv("PURLIN_KEY"),
		KeyFile:       getenv("PURLIN_KEY_FILE"),
	}
	if dir, err := os.UserConfigDir(); err == nil && k.KeyFile == "" {
		k.KeyFile = filepath.Join(dir, "purlin", "key.txt")
	}
	return k
}

// NewBox makes a data key. It is encrypted to the given recipients; without
// any, to the passphrase; without that, to the user's own key.
func (k *Keyring) NewBox(recipients []string) (*Box, error) {
	k.mu.Lock()
	defer k.mu.Unlock()
	to, err := k.recipients(recipients)
	if err != nil {
		return nil, err
	}
	key := make([]byte, keyBytes)
	rand.Read(key)
	var envelope bytes.Buffer
	w, err := age.Encrypt(&envelope, to...)
	for _, recipient := range to {
		if key, isKMS := recipient.(*kmsKeys); isKMS && key.err != nil {
			return nil, key.err
		}
	}
	if err != nil {
		return nil, err
	}
	if _, err := w.Write(key); err != nil {
		return nil, err
	}
	if err := w.Close(); err != nil {
		return nil, err
	}
	return k.remember(base64.StdEncoding.EncodeToString(envelope.Bytes()), key)
}

func (k *Keyring) recipients(given []string) ([]age.Recipient, error) {
	if passphrase := cmp.Or(k.NewPassphrase, k.Passphrase); len(given) == 0 && passphrase != "" {
		recipient, err := age.NewScryptRecipient(passphrase)
		return []age.Recipient{recipient}, err
	}
	if len(given) == 0 {
		own, err := k.publicKey()
		if err != nil {
			return nil, err
		}
		given = []string{own}
	}
	var inKMS []age.Recipient
	var ageKeys []string
	for _, recipient := range given {
		if key, isKMS := strings.CutPrefix(SpellRecipient(recipient), KMSPrefix); isKMS {
			inKMS = append(inKMS, &kmsKeys{kms: k.KMS, key: key})
		} else {
			ageKeys = append(ageKeys, recipient)
		}
	}
	if len(ageKeys) == 0 {
		return inKMS, nil
	}
	recipients, err := age.ParseRecipients(strings.NewReader(strings.Join(ageKeys, "\n")))
	if err != nil {
		// The library's message quotes the text, which may be a private key by mistake.
		return nil, &diag.Error{
			Cause: errors.New("a recipient is not an age public key"),
			Next:  "give keys that start with age1, as `purlin stack key` prints them, or a Cloud KMS key as " + KMSPrefix + "projects/...",
		}
	}
	return append(recipients, inKMS...), nil
}

// Open returns the box whose key is in the envelope.
func (k *Keyring) Open(envelope string) (*Box, error) {
	k.mu.Lock()
	defer k.mu.Unlock()
	if box := k.opened[envelope]; box != nil {
		return box, nil
	}
	if err := k.refused[envelope]; err != nil {
		return nil, err
	}
	return k.open(envelope)
}

func (k *Keyring) open(envelope string) (*Box, error) {
	sealed, err := base64.StdEncoding.DecodeString(envelope)
	if err != nil || !bytes.HasPrefix(sealed, []byte("age-encryption.org/")) {
		return nil, errDamaged
	}
	byPassphrase := bytes.Contains(sealed, []byte("\n-> scrypt "))
	identities, err := k.identitiesFor(byPassphrase)
	inKMS := &kmsKeys{kms: k.KMS}
	if hasKMS(sealed) { // it comes last, since the user's own key costs no call
		identities = append(identities, inKMS)
	} else if err != nil {
		return nil, err
	}
	r, err := age.Decrypt(bytes.NewReader(sealed), identities...)
	if inKMS.err != nil {
		if k.refused == nil {
			k.refused = map[string]error{}
		}
		k.refused[envelope] = inKMS.err
		return nil, inKMS.err
	}
	if _, wrong := errors.AsType[*age.NoIdentityMatchError](err); wrong {
		return nil, k.wrongKey(byPassphrase)
	}
	if err != nil {
		return nil, errDamaged
	}
	key, err := io.ReadAll(r)
	if err != nil || len(key) != keyBytes {
		return nil, errDamaged
	}
	return k.remember(envelope, key)
}

func (k *Keyring) identitiesFor(byPassphrase bool) ([]age.Identity, error) {
	if !byPassphrase {
		identities, err := k.ownIdentities()
		if errors.Is(err, fs.ErrNotExist) {
			err = k.wrongKey(false)
		}
		return identities, err
	}
	if k.Passphrase == "" && k.NewPassphrase == "" {
		return nil, k.noPassphrase()
	}
	var identities []age.Identity
	for _, passphrase := range []string{k.Passphrase, k.NewPassphrase} {
		if identity, err := age.NewScryptIdentity(passphrase); err == nil { // it refuses an empty one
			identities = append(identities, identity)
		}
	}
	return identities, nil
}

func (k *Keyring) passphrasePlace() string { return cmp.Or(k.PassphraseFrom, "PURLIN_PASSPHRASE") }

func (k *Keyring) noPassphrase() error {
	return &NoKeyError{Cause: "the stack's secrets are encrypted with a passphrase, and none is set", Next: "set " + k.passphrasePlace()}
}

func (k *Keyring) wrongKey(byPassphrase bool) error {
	if byPassphrase && k.Passphrase == "" { // there is only a new one
		return k.noPassphrase()
	}
	if byPassphrase { // it may be a typo, so it is not taken for a lost key
		return &diag.Error{
			Cause: fmt.Errorf("%s has the wrong passphrase for the stack's secrets; nothing was changed", k.passphrasePlace()),
			Next:  "set it to the one that they were encrypted with; if that is lost, unset it to manage what holds no secret",
		}
	}
	place := cmp.Or(k.IdentitiesFrom, "PURLIN_KEY or "+cmp.Or(k.KeyFile, "PURLIN_KEY_FILE"))
	return &NoKeyError{
		Cause: "cannot decrypt the stack's secrets: they are encrypted to an age key that is not in " + place,
		Next:  "bring that key here, or have its holder add yours (`purlin stack key` prints it) with `purlin stack rekey --add-recipient`",
	}
}

func (k *Keyring) remember(envelope string, key []byte) (*Box, error) {
	box, err := newBox(envelope, key)
	if err != nil {
		return nil, err
	}
	if k.opened == nil {
		k.opened = map[string]*Box{}
	}
	k.opened[envelope] = box
	return box, nil
}
