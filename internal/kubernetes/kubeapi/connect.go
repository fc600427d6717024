// Package kubeapi is a thin connection to one API server: client-go's kubeconfig
// handling, credentials and transport, with property trees for bodies. It has no
// client-side throttle and does no discovery, and it knows nothing of resources.
package kubeapi

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"net"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"time"

	"k8s.io/client-go/rest"
	"k8s.io/client-go/tools/clientcmd"
	clientcmdapi "k8s.io/client-go/tools/clientcmd/api"

	"github.com/purlin-iac/purlin/internal/diag"
	"github.com/purlin-iac/purlin/internal/httplog"
	"github.com/purlin-iac/purlin/internal/provider"
)

const (
	probePath    = "/api/v1/namespaces/kube-system"
	probeTimeout = 30 * time.Second
)

// Config says which cluster to reach. Getenv finds the kubeconfig if none is given.
type Config struct {
	Kubeconfig       string // a path, or the contents
	Context, Cluster string
	Getenv           func(string) string
	ReadOnly         bool
	Log              *httplog.Log
	Connections      *Connections // if set, holds those of the client
	// Run may hold the identity of the provider that made the kubeconfig, which then stands in for its plugin.
	Run *provider.Run
}

// Client talks to one cluster. It is safe for concurrent use.
type Client struct {
	HTTP      *http.Client
	Server    string
	Namespace string // the context's, or default
	// UID is that of the kube-system namespace, which lasts as long as the cluster.
	// It is empty for a user who may not read it.
	UID string
	// Authority is a digest of the cluster's certificate authority, or else of its
	// address: a weaker way to tell clusters apart.
	Authority string

	presence presence
	signsIn  bool // it gets its token from an auth provider
}

// Connect loads the kubeconfig, and makes one request to learn which cluster answers.
func Connect(ctx context.Context, config Config) (*Client, error) {
	client, err := newClient(config)
	if _, explained := errors.AsType[*diag.Error](err); explained {
		return nil, err
	}
	if err != nil {
		return nil, &diag.Error{
			Cause: fmt.Errorf("no Kubernetes cluster is configured: %w", err),
			Next:  "set KUBECONFIG or the provider's kubeconfig and context, or use --sandbox for a local cluster",
		}
	}
	ctx, cancel := context.WithTimeout(ctx, probeTimeout)
	defer cancel()
	system, err := client.Get(ctx, probePath, nil)
	if code := Status(err).Code; err != nil && code != http.StatusForbidden {
		next := "check that the cluster is running and that the kubeconfig's context is the right one; state is unchanged. " +
			"If the cluster is gone for good, `purlin state rm` forgets its resources"
		signInFailed := client.signsIn && code == 0 && !disconnected(err)
		if code == http.StatusUnauthorized || signInFailed {
			next = "renew the credentials in the kubeconfig; state is unchanged"
		}
		return nil, &diag.Error{Cause: fmt.Errorf("the Kubernetes cluster at %s is unreachable: %w", client.Server, err), Next: next}
	}
	client.UID = system.Get("metadata", "uid").Text()
	return client, nil
}

// Namespace returns the context's namespace, or default. It makes no request.
func Namespace(config Config) (string, error) {
	chosen, err := choose(config)
	if err != nil {
		return "", err
	}
	namespace, _, err := chosen.Namespace()
	return namespace, err
}

func choose(config Config) (clientcmd.ClientConfig, error) {
	raw, files, err := loadKubeconfig(config)
	if err != nil {
		return nil, err
	}
	overrides := &clientcmd.ConfigOverrides{Context: clientcmdapi.Context{Cluster: config.Cluster}}
	return clientcmd.NewNonInteractiveClientConfig(*raw, config.Context, overrides, files), nil
}

func newClient(config Config) (*Client, error) {
	chosen, err := choose(config)
	if err != nil {
		return nil, err
	}
	connection, err := chosen.ClientConfig()
	if clientcmd.IsEmptyConfig(err) {
		return nil, errors.New("the kubeconfig selects no cluster")
	} else if err != nil {
		return nil, err
	}
	namespace, _, err := chosen.Namespace()
	if err != nil {
		return nil, err
	}
	server, _, err := rest.DefaultServerUrlFor(connection)
	if err != nil {
		return nil, err
	}
	connection.UserAgent = "purlin"
	connection.DisableCompression = connection.DisableCompression || net.ParseIP(server.Hostname()).IsLoopback()
	transport, err := authenticated(config, connection)
	if err != nil {
		return nil, err
	}
	transport = config.Log.Wrap(transport)
	if config.ReadOnly {
		transport = readOnly{transport}
	}
	// The transport adds credentials to any request, so none may go to another host.
	stay := func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }
	return &Client{
		HTTP:      &http.Client{Transport: transport, CheckRedirect: stay},
		Server:    strings.TrimSuffix(server.String(), "/"),
		Namespace: namespace,
		Authority: authority(connection),
		signsIn:   connection.AuthProvider != nil,
	}, nil
}

func authority(connection *rest.Config) string {
	data := connection.CAData
	if len(data) == 0 && connection.CAFile != "" {
		data, _ = os.ReadFile(connection.CAFile) // the transport has read it already
	}
	sum := sha256.Sum256([]byte(cmp.Or(strings.TrimSpace(string(data)), connection.Host)))
	return hex.EncodeToString(sum[:12])
}

// loadKubeconfig also returns the way to write to its files, if it has any.
func loadKubeconfig(config Config) (*clientcmdapi.Config, clientcmd.ConfigAccess, error) {
	if text := strings.TrimSpace(config.Kubeconfig); strings.Contains(text, "\n") || strings.HasPrefix(text, "{") {
		raw, err := clientcmd.Load([]byte(text))
		if err != nil { // the parser's words may quote a credential
			return nil, nil, errors.New("the kubeconfig setting is neither a path nor a valid kubeconfig")
		}
		return raw, nil, nil
	}
	home := cmp.Or(config.Getenv("HOME"), config.Getenv("USERPROFILE"))
	paths := filepath.SplitList(cmp.Or(config.Kubeconfig, config.Getenv("KUBECONFIG")))
	if len(paths) == 0 && home != "" {
		paths = []string{filepath.Join(home, ".kube", "config")}
	}
	if len(paths) == 0 {
		return nil, nil, errors.New("there is no kubeconfig")
	}
	for i, path := range paths {
		if inHome, ok := strings.CutPrefix(path, "~/"); ok && home != "" {
			paths[i] = filepath.Join(home, inHome)
		}
	}
	files := &clientcmd.ClientConfigLoadingRules{Precedence: paths}
	raw, err := files.Load()
	if err == nil && clientcmdapi.IsConfigEmpty(raw) {
		err = fmt.Errorf("there is no kubeconfig at %s", strings.Join(paths, " or "))
	}
	return raw, files, err
}

// ErrReadOnly is the transport's answer to a write during a preview.
var ErrReadOnly = errors.New("this run is read-only, so the write was not sent")

type readOnly struct{ next http.RoundTripper }

func (r readOnly) RoundTrip(request *http.Request) (*http.Response, error) {
	// A DELETE with a body takes its options from there, and ignores the query.
	dryRun := request.URL.Query().Get("dryRun") == "All" && request.Method != http.MethodDelete
	if request.Method == http.MethodGet || dryRun {
		return r.next.RoundTrip(request)
	}
	if request.Body != nil {
		request.Body.Close()
	}
	return nil, ErrReadOnly
}
