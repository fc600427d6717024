package checkpoint

import (
	"encoding/json"
	"errors"
	"time"

	"github.com/purlin-iac/purlin/internal/diag"
	"github.com/purlin-iac/purlin/internal/pulumi/passphrase"
	"github.com/purlin-iac/purlin/internal/pulumi/property"
	"github.com/purlin-iac/purlin/internal/value"
)

// ErrNoCipher means that there is a secret to write, and nothing to encrypt it with.
var ErrNoCipher = errors.New("there is no passphrase to encrypt its secrets with")

// Secrets says how an export holds them.
type Secrets struct {
	// Cipher is the one that Pulumi goes on with. It may be nil if nothing is secret:
	// Pulumi cannot import even a plaintext secret without one.
	Cipher *passphrase.Cipher
	// InClear writes them as plaintext, which Pulumi encrypts on import.
	InClear bool
}

// Marshal returns the export of the resources, which `pulumi stack import` takes.
func Marshal(resources []Resource, secrets Secrets) ([]byte, error) {
	var d deployment
	d.Manifest.Time = time.Now().UTC().Format(time.RFC3339)
	if secrets.Cipher != nil {
		d.Secrets = &secretsProvider{Type: passphraseProvider}
		d.Secrets.State.Salt = secrets.Cipher.Salt()
	}
	for _, r := range resources {
		raw, err := r.marshal(secrets.encrypter())
		if err != nil {
			return nil, diag.About(r.URN, "", err)
		}
		d.Resources = append(d.Resources, raw)
	}
	data, err := json.MarshalIndent(file{Version: 3, Deployment: &d}, "", "    ")
	return append(data, '\n'), err
}

func (s Secrets) encrypter() property.Crypt {
	if s.InClear && s.Cipher != nil {
		return nil
	}
	return func(text string) (string, error) {
		if s.Cipher == nil {
			return "", ErrNoCipher
		}
		return s.Cipher.Encrypt(text), nil
	}
}

func (r Resource) marshal(encrypt property.Crypt) ([]byte, error) {
	e := entry{Header: r.Header}
	e.Type = r.URN.Type()
	for raw, properties := range map[*json.RawMessage]value.Object{&e.Inputs: r.Inputs, &e.Outputs: r.Outputs} {
		if len(properties) == 0 {
			continue
		}
		tree, err := property.EncodeJSON(properties, encrypt)
		if err != nil {
			return nil, err
		}
		*raw = tree.JSON()
	}
	return json.Marshal(e)
}
