package kubeapi

import (
	"crypto/sha256"
	"fmt"
	"net/http"

	_ "k8s.io/client-go/plugin/pkg/client/auth/oidc" // for kubeconfigs with auth-provider: oidc
	"k8s.io/client-go/rest"
)

// newTransport is rest.TransportFor, with an auth provider that belongs to these credentials alone.
func newTransport(connection *rest.Config) (http.RoundTripper, error) {
	if connection.AuthProvider == nil {
		return rest.TransportFor(connection)
	}
	// The plugin keeps one sign-in for each address, issuer and client, which two users of a cluster would share.
	address := fmt.Sprintf("%s#%x", connection.Host, sha256.Sum256(fmt.Append(nil, connection.AuthProvider.Config)))
	auth, err := rest.GetAuthProvider(address, connection.AuthProvider, tokenSaver{connection.AuthConfigPersister})
	if err != nil {
		return nil, err
	}
	connection = rest.CopyConfig(connection)
	connection.AuthProvider = nil
	connection.Wrap(auth.WrapTransport)
	return rest.TransportFor(connection)
}

// tokenSaver writes renewed tokens to the kubeconfig as kubectl does, since an issuer may honor a refresh token only once.
type tokenSaver struct {
	file rest.AuthProviderConfigPersister // nil if the kubeconfig was given as text
}

// Persist never fails: where the file cannot be written, the tokens still serve this process.
func (s tokenSaver) Persist(config map[string]string) error {
	if s.file != nil {
		_ = s.file.Persist(config)
	}
	return nil
}
