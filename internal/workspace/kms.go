package workspace

import (
	"context"
	"errors"
	"net/url"

	"github.com/purlin-iac/purlin/internal/diag"
	"github.com/purlin-iac/purlin/internal/google/credentials"
	"github.com/purlin-iac/purlin/internal/google/kms"
	"github.com/purlin-iac/purlin/internal/google/transport"
	"github.com/purlin-iac/purlin/internal/secrets"
)

// cloudKMS reaches Cloud KMS as the identity that the environment gives. A stack's
// own settings play no part: they may be among the secrets.
type cloudKMS struct {
	ctx    context.Context
	client *transport.Client
	err    error // why there is no client
}

// newKMS returns nil where nothing real may be reached. It looks for no credentials yet.
func newKMS(ctx context.Context, options Options, network network) secrets.KMS {
	inSandbox := options.Sandbox || options.Embedded != nil && options.Embedded.StandIns != nil
	if inSandbox || options.Getenv("PURLIN_NO_KMS") != "" {
		return nil
	}
	const variable = "PURLIN_GOOGLE_ENDPOINT"
	endpoint := options.Getenv(variable)
	if u, err := url.Parse(endpoint); endpoint != "" && (err != nil || !transport.IsServer(u)) {
		return cloudKMS{err: notAServer(variable)}
	}
	identity := ambientIdentity(options.Getenv, endpoint, network)
	client := &transport.Client{HTTP: identity.HTTP, Endpoint: endpoint, Limits: new(transport.Limits)}
	if endpoint == "" || identity.Token != "" {
		client.Authorize = credentials.Authorizer(identity)
	}
	return cloudKMS{ctx: ctx, client: client}
}

// ambientIdentity is the one that the environment gives. An endpoint other than Google's gets a given token at most.
func ambientIdentity(getenv func(string) string, endpoint string, network network) credentials.Config {
	identity := credentials.Config{
		Token: getenv("GOOGLE_OAUTH_ACCESS_TOKEN"), QuotaProject: getenv("GOOGLE_CLOUD_QUOTA_PROJECT"),
		HTTP: transport.NewHTTP(network.log.Wrap(network.pool)),
	}
	if endpoint == "" {
		identity.Key, identity.Impersonate = getenv("GOOGLE_CREDENTIALS"), getenv("GOOGLE_IMPERSONATE_SERVICE_ACCOUNT")
	}
	return identity
}

func notAServer(variable string) error {
	return &diag.Error{Field: variable, Cause: errors.New("it is not the URL of a server"), Next: "write it like http://127.0.0.1:8080"}
}

func (c cloudKMS) Encrypt(key string, plaintext []byte) ([]byte, error) {
	if c.err != nil {
		return nil, c.err
	}
	return kms.Encrypt(c.ctx, c.client, key, plaintext)
}

func (c cloudKMS) Decrypt(key string, ciphertext []byte) ([]byte, error) {
	if c.err != nil {
		return nil, c.err
	}
	return kms.Decrypt(c.ctx, c.client, key, ciphertext)
}
