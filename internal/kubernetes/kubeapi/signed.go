package kubeapi

import (
	"cmp"
	"fmt"
	"net/http"
	"os/exec"

	"k8s.io/client-go/rest"
	clientcmdapi "k8s.io/client-go/tools/clientcmd/api"

	"github.com/purlin-iac/purlin/internal/diag"
	"github.com/purlin-iac/purlin/internal/provider"
)

// authenticated returns the transport that signs in, with a borrowed identity if there is one for the kubeconfig.
func authenticated(config Config, connection *rest.Config) (http.RoundTripper, error) {
	sign := provider.Borrow(config.Run, config.Kubeconfig)
	if sign == nil {
		if err := findPlugin(connection.ExecProvider); err != nil {
			return nil, err
		}
		return config.Connections.transport(connection)
	}
	connection.ExecProvider = nil
	transport, err := config.Connections.transport(connection)
	return signed{transport, sign}, err
}

// signed adds to each request a token of the provider that manages the cluster.
type signed struct {
	next http.RoundTripper
	sign provider.Signer
}

func (s signed) RoundTrip(request *http.Request) (*http.Response, error) {
	authorization, err := s.sign(request.Context())
	if err != nil {
		if request.Body != nil {
			request.Body.Close()
		}
		return nil, err
	}
	request = request.Clone(request.Context())
	request.Header.Set("Authorization", authorization)
	return s.next.RoundTrip(request)
}

// findPlugin fails if a kubeconfig gets its tokens from a program that is not installed.
func findPlugin(plugin *clientcmdapi.ExecConfig) error {
	if plugin == nil {
		return nil
	}
	if _, err := exec.LookPath(plugin.Command); err != nil {
		return &diag.Error{
			Field: "kubeconfig", Cause: fmt.Errorf("it signs in with a program that is missing: %w", err),
			Next: cmp.Or(plugin.InstallHint, "install it, and put it on the PATH"),
		}
	}
	return nil
}
