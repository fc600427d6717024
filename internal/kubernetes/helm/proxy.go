package helm

import (
	"cmp"
	"crypto/rand"
	"encoding/json"
	"net"
	"net/http"
	"slices"
	"strings"
	"sync"
	"time"

	"golang.org/x/mod/semver"

	"github.com/purlin-iac/purlin/internal/kubernetes/kubeapi"
	"github.com/purlin-iac/purlin/internal/value"
)

// proxy is the cluster as helm sees it during one render: on loopback, for reading only, and under a random path that
// nobody else knows. So helm needs no credentials, and Purlin learns which Secrets a template has read.
type proxy struct {
	cluster *kubeapi.Client
	coming  comingKinds
	version string // to report in place of the cluster's, if set
	onRead  func(path string)
	address string
	server  *http.Server

	mu      sync.Mutex
	secrets []string
}

func startProxy(request Request, coming comingKinds) (*proxy, error) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return nil, err
	}
	prefix := "/" + rand.Text()
	p := &proxy{cluster: request.Cluster, coming: coming, version: request.KubeVersion, onRead: request.OnRead}
	p.address = "http://" + listener.Addr().String() + prefix
	p.server = &http.Server{Handler: http.StripPrefix(prefix, p), ReadHeaderTimeout: time.Minute}
	go func() { _ = p.server.Serve(listener) }() // it ends with an error when it is closed
	return p, nil
}

// stop returns the data of the Secrets that were read.
func (p *proxy) stop() []string {
	_ = p.server.Close() // helm has gone, so nothing is lost
	p.mu.Lock()
	defer p.mu.Unlock()
	return slices.Clone(p.secrets)
}

func (p *proxy) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	w.Header().Set("Content-Type", kubeapi.JSON)
	if r.Method != http.MethodGet || !strings.HasPrefix(r.URL.Path, "/") {
		refuse(w, http.StatusMethodNotAllowed, "a render only reads the cluster")
		return
	}
	if p.onRead != nil {
		p.onRead(r.URL.EscapedPath())
	}
	reply, err := p.cluster.Get(r.Context(), r.URL.EscapedPath(), r.URL.Query())
	code := kubeapi.Status(err).Code
	if err == nil || code == http.StatusNotFound {
		reply = p.coming.addTo(r.URL.Path, reply)
	}
	if err != nil && reply.IsNull() {
		refuse(w, cmp.Or(code, http.StatusBadGateway), err.Error())
		return
	}
	if r.URL.Path == "/version" && p.version != "" {
		reply = versionReply(p.version)
	}
	p.noteSecrets(reply)
	_, _ = w.Write(reply.JSON()) // helm reports a reply that is cut short
}

func versionReply(version string) value.Value {
	major, minor, _ := strings.Cut(strings.TrimPrefix(semver.MajorMinor(version), "v"), ".")
	return value.Object{"gitVersion": value.String(version), "major": value.String(major), "minor": value.String(minor)}.Value()
}

func refuse(w http.ResponseWriter, code int, message string) {
	w.WriteHeader(code)
	status := map[string]any{"apiVersion": "v1", "kind": "Status", "status": "Failure", "code": code, "message": message}
	_ = json.NewEncoder(w).Encode(status) // the code says enough
}

func (p *proxy) noteSecrets(reply value.Value) {
	var secrets []value.Value
	switch reply.Get("kind").Text() {
	case "Secret":
		secrets = []value.Value{reply}
	case "SecretList":
		secrets = reply.Get("items").Items()
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	for _, secret := range secrets {
		for _, encoded := range secret.Get("data").Fields() {
			if data, err := value.DecodeBytes(encoded.Text()); err == nil && len(data) > 0 {
				p.secrets = append(p.secrets, string(data))
			}
		}
	}
}
