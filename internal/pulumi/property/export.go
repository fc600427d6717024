package property

import (
	"errors"

	"github.com/purlin-iac/purlin/internal/value"
)

// Crypt encrypts or decrypts one secret's text.
type Crypt func(text string) (string, error)

// ErrEncrypted means that a secret is encrypted, and there was nothing to decrypt it with.
var ErrEncrypted = errors.New("the secret is encrypted")

// DecodeJSON reads properties from a state export, given as value.ParseJSON returns
// them. Decrypt may be nil, and is called only for a secret that needs it.
func DecodeJSON(tree value.Value, decrypt Crypt) (value.Object, error) {
	return interpretObject(tree, func(secret value.Object) (value.Value, error) {
		document, err := cleartext(secret, decrypt)
		if err != nil {
			return value.Value{}, err
		}
		inner, err := value.ParseJSON([]byte(document))
		if err != nil { // its words could quote the secret
			return value.Value{}, errors.New("the secret does not hold a JSON document within the limits")
		}
		return inner, nil
	})
}

func cleartext(secret value.Object, decrypt Crypt) (string, error) {
	plaintext, ciphertext := secret["plaintext"], secret["ciphertext"]
	switch {
	case plaintext.IsNull() == ciphertext.IsNull():
		return "", errors.New("the secret must have either a plaintext or a ciphertext")
	case ciphertext.IsNull():
		return plaintext.Text(), nil
	case decrypt == nil:
		return "", ErrEncrypted
	}
	return decrypt(ciphertext.Text())
}

// EncodeJSON returns the plain tree that a state export holds for properties. With a
// nil encrypt, secrets are marked but in clear.
func EncodeJSON(properties value.Object, encrypt Crypt) (value.Value, error) {
	var failed error
	tree := express(properties.Value(), func(inner value.Value) value.Value {
		key, text := "plaintext", string(inner.JSON())
		if encrypt != nil && failed == nil {
			key = "ciphertext"
			text, failed = encrypt(text)
		}
		return Tagged(Secret, value.Object{key: value.String(text)})
	})
	if failed != nil {
		return value.Value{}, failed
	}
	return tree, nil
}
