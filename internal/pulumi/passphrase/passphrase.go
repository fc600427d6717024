// Package passphrase reads and writes the secrets of Pulumi's passphrase provider:
// AES-256-GCM under a key stretched with PBKDF2. A wrong phrase is told from a damaged
// value, and no error quotes either. What a cleartext means is the caller's business.
package passphrase

import (
	"crypto/aes"
	"crypto/cipher"
	"crypto/pbkdf2"
	"crypto/rand"
	"crypto/sha256"
	"encoding/base64"
	"errors"
	"fmt"
	"strings"

	"github.com/purlin-iac/purlin/internal/diag"
	"github.com/purlin-iac/purlin/internal/textfile"
)

// The variables that give the phrase, in order of precedence. PURLIN_PASSPHRASE comes last.
const (
	Variable     = "PULUMI_CONFIG_PASSPHRASE"
	FileVariable = "PULUMI_CONFIG_PASSPHRASE_FILE"
)

const (
	rounds     = 1_000_000
	saltBytes  = 8
	keyBytes   = 32
	nonceBytes = 12
	version    = "v1:"
	// witness is stored encrypted beside the salt, to recognise the right phrase.
	witness = "pulumi"
)

// ErrWrong is what Open's error wraps when the phrase does not fit the salt.
var ErrWrong = errors.New("the passphrase is wrong")

// FromEnv returns the phrase that the environment gives. With none it returns the
// empty phrase, which Pulumi allows.
func FromEnv(getenv func(string) string) (string, error) {
	if phrase := getenv(Variable); phrase != "" {
		return phrase, nil
	}
	path := getenv(FileVariable)
	if path == "" {
		return getenv("PURLIN_PASSPHRASE"), nil
	}
	text, err := textfile.Read(path, 1<<20)
	if err != nil {
		return "", &diag.Error{Field: FileVariable, Cause: err, Next: "name a file that holds the passphrase, or unset the variable"}
	}
	return strings.TrimSpace(string(text)), nil
}

// Cipher encrypts and decrypts under one phrase and salt. It is safe for concurrent use.
type Cipher struct {
	aead cipher.AEAD
	salt string
}

// New makes a cipher with a fresh salt.
func New(phrase string) (*Cipher, error) {
	salt := make([]byte, saltBytes)
	rand.Read(salt)
	c, err := derive(phrase, salt)
	if err != nil {
		return nil, err
	}
	c.salt = version + base64.StdEncoding.EncodeToString(salt) + ":" + c.Encrypt(witness)
	return c, nil
}

// Open returns the cipher for a stored salt, as Salt gives it.
func Open(phrase, salt string) (*Cipher, error) {
	raw, sealedWitness, ok := cut(salt)
	if _, _, whole := parse(sealedWitness); !ok || !whole {
		return nil, &diag.Error{Cause: errors.New("the salt of Pulumi's secrets is missing or damaged"), Next: "restore the file that holds it"}
	}
	c, err := derive(phrase, raw)
	if err != nil {
		return nil, err
	}
	if text, err := c.Decrypt(sealedWitness); err != nil || text != witness {
		return nil, wrong(phrase)
	}
	c.salt = salt
	return c, nil
}

func wrong(phrase string) error {
	cause := fmt.Errorf("cannot decrypt Pulumi's secrets: %w", ErrWrong)
	if phrase == "" {
		cause = fmt.Errorf("%w, as none is set", cause)
	}
	return &diag.Error{Cause: cause, Next: "set " + Variable + ", or " + FileVariable + ", to the stack's passphrase"}
}

func derive(phrase string, salt []byte) (*Cipher, error) {
	key, err := pbkdf2.Key(sha256.New, phrase, salt, rounds, keyBytes)
	if err != nil {
		return nil, err
	}
	block, err := aes.NewCipher(key)
	if err != nil {
		return nil, err
	}
	aead, err := cipher.NewGCMWithRandomNonce(block)
	return &Cipher{aead: aead}, err
}

// Salt returns what a stack file stores as encryptionsalt, and an export as state.salt.
func (c *Cipher) Salt() string { return c.salt }

// Encrypt returns the stored form of a cleartext.
func (c *Cipher) Encrypt(cleartext string) string {
	sealed := c.aead.Seal(nil, nil, []byte(cleartext), nil)
	return version + base64.StdEncoding.EncodeToString(sealed[:nonceBytes]) + ":" + base64.StdEncoding.EncodeToString(sealed[nonceBytes:])
}

// Decrypt is the reverse of Encrypt.
func (c *Cipher) Decrypt(stored string) (string, error) {
	if nonce, body, ok := parse(stored); ok {
		if cleartext, err := c.aead.Open(nil, nil, append(nonce, body...), nil); err == nil {
			return string(cleartext), nil
		}
	}
	return "", &diag.Error{
		Cause: errors.New("a secret is damaged, or was encrypted for another stack"),
		Next:  "restore the file that holds it, or set the secret again",
	}
}

// cut splits "v1:BASE64:rest".
func cut(text string) (head []byte, rest string, ok bool) {
	text, versioned := strings.CutPrefix(text, version)
	encoded, rest, found := strings.Cut(text, ":")
	head, err := base64.StdEncoding.DecodeString(encoded)
	return head, rest, versioned && found && err == nil
}

func parse(stored string) (nonce, body []byte, ok bool) {
	nonce, rest, ok := cut(stored)
	body, err := base64.StdEncoding.DecodeString(rest)
	return nonce, body, ok && err == nil && len(nonce) == nonceBytes
}
