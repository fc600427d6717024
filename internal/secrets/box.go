package secrets

import (
	"bytes"
	"crypto/aes"
	"crypto/cipher"
	"encoding/base64"
	"errors"
	"sync"

	"github.com/purlin-iac/purlin/internal/diag"
	"github.com/purlin-iac/purlin/internal/value"
)

// block is what the length of a sealed secret is a multiple of.
const block = 32

// Box seals and opens values under one data key.
type Box struct {
	envelope string
	aead     cipher.AEAD
}

func newBox(envelope string, key []byte) (*Box, error) {
	blocks, err := aes.NewCipher(key)
	if err != nil {
		return nil, err
	}
	aead, err := cipher.NewGCMWithRandomNonce(blocks)
	return &Box{envelope: envelope, aead: aead}, err
}

// Envelope returns the encrypted data key, to be stored beside sealed values.
func (b *Box) Envelope() string { return b.envelope }

// Seal encrypts v whole.
func (b *Box) Seal(v value.Value) value.Value {
	clear, _ := v.Reveal().MarshalJSON() // it cannot fail
	// JSON may end in spaces, and these keep the secret's length from showing.
	clear = append(clear, bytes.Repeat([]byte(" "), block-len(clear)%block)...)
	return value.Sealed(base64.StdEncoding.EncodeToString(b.aead.Seal(nil, nil, clear, nil)))
}

// Open decrypts a sealed value, and marks the result secret.
func (b *Box) Open(sealed value.Value) (value.Value, error) {
	var v value.Value
	data, err := base64.StdEncoding.DecodeString(sealed.Text())
	if err == nil {
		data, err = b.aead.Open(nil, nil, data, nil)
	}
	if err != nil || v.UnmarshalJSON(data) != nil {
		return v, &diag.Error{
			Cause: errors.New("a stored secret is damaged, or was encrypted under another key"),
			Next:  "restore the file that holds it, or set the secret again",
		}
	}
	return v.Secret(), nil
}

// Vault seals and opens the secrets inside trees. It asks for its box only when
// it meets a secret, and then once.
type Vault struct{ box func() (*Box, error) }

// NewVault returns a vault whose box comes from get.
func NewVault(get func() (*Box, error)) *Vault { return &Vault{box: sync.OnceValues(get)} }

// Vault returns the vault for values stored beside an envelope.
func (k *Keyring) Vault(envelope string) *Vault {
	return NewVault(func() (*Box, error) { return k.Open(envelope) })
}

// Box returns the vault's box.
func (v *Vault) Box() (*Box, error) { return v.box() }

// Seal returns tree with its secrets encrypted.
func (v *Vault) Seal(tree value.Object) (value.Object, error) {
	return v.convert(tree, func(node value.Value) bool { return node.IsSecret() && !isSealed(node) },
		func(box *Box, node value.Value) (value.Value, error) { return box.Seal(node), nil })
}

// Open returns tree with its secrets decrypted.
func (v *Vault) Open(tree value.Object) (value.Object, error) {
	return v.convert(tree, isSealed, (*Box).Open)
}

func isSealed(v value.Value) bool { return v.Kind() == value.KindSealed }

func (v *Vault) convert(
	tree value.Object, match func(value.Value) bool, change func(*Box, value.Value) (value.Value, error),
) (value.Object, error) {
	if !tree.Value().Contains(match) {
		return tree, nil
	}
	box, err := v.box()
	converted := tree.Value().Transform(func(_ value.Path, node value.Value) (value.Value, bool) {
		if err == nil && !match(node) {
			return node, false
		}
		if err == nil {
			node, err = change(box, node)
		}
		return node, true
	})
	if err != nil {
		return nil, err
	}
	return converted.Fields(), nil
}
