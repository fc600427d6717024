package controlplane

import (
	"context"
	"fmt"
	"net"
	"net/http"
	"os"
	"strconv"
	"time"
)

const (
	loopback     = "127.0.0.1"
	startTimeout = 3 * time.Minute // a loaded machine needs many times the usual four seconds
)

func (c *Cluster) launch(ctx context.Context, bin Binaries) error {
	ctx, cancel := context.WithTimeout(ctx, startTimeout)
	defer cancel()
	ports, err := freePorts(3)
	if err != nil {
		return err
	}
	etcdURL, peerURL := "http://"+loopback+":"+ports[0], "http://"+loopback+":"+ports[1]
	c.url = "https://" + loopback + ":" + ports[2]
	if err := os.WriteFile(c.path(kubeconfigFile), c.Kubeconfig(), 0o600); err != nil {
		return err
	}

	if err := c.run("etcd", bin.Etcd, c.etcdArgs(etcdURL, peerURL)); err != nil {
		return err
	}
	// The API server backs off for a second if its first dial fails.
	if err := c.await(ctx, &http.Client{Transport: &http.Transport{DisableKeepAlives: true}}, etcdURL+"/version"); err != nil {
		return err
	}
	if err := c.run("kube-apiserver", bin.APIServer, c.apiServerArgs(etcdURL, ports[2])); err != nil {
		return err
	}
	for _, path := range []string{"/readyz", "/api/v1/namespaces/default", "/api/v1/namespaces/kube-system"} {
		if err := c.await(ctx, c.client, c.url+path); err != nil {
			return err
		}
	}
	if bin.ControllerManager == "" {
		return nil
	}
	// Nothing waits for the controllers: they catch up with whatever was done meanwhile.
	return c.run("kube-controller-manager", bin.ControllerManager, c.controllerManagerArgs())
}

func (c *Cluster) etcdArgs(clientURL, peerURL string) []string {
	return []string{
		"--name=local",
		"--data-dir=" + c.path("etcd"),
		"--listen-client-urls=" + clientURL,
		"--advertise-client-urls=" + clientURL,
		"--listen-peer-urls=" + peerURL,
		"--initial-advertise-peer-urls=" + peerURL,
		"--initial-cluster=local=" + peerURL,
		// A lone member still sits out an election timeout after a restart.
		"--heartbeat-interval=20",
		"--election-timeout=100",
	}
}

func (c *Cluster) apiServerArgs(etcdURL, port string) []string {
	args := []string{
		"--etcd-servers=" + etcdURL,
		"--bind-address=" + loopback,
		"--advertise-address=" + loopback,
		"--secure-port=" + port,
		"--endpoint-reconciler-type=none", // an Endpoints object may not hold a loopback address
		"--tls-cert-file=" + c.path(certFile),
		"--tls-private-key-file=" + c.path(keyFile),
		"--token-auth-file=" + c.path(tokenFile),
		"--anonymous-auth=false",
		"--authorization-mode=RBAC",
		"--encryption-provider-config=" + c.path(encryptionFile),
		"--service-account-issuer=https://kubernetes.default.svc",
		"--service-account-key-file=" + c.path(keyFile),
		"--service-account-signing-key-file=" + c.path(keyFile),
		"--service-cluster-ip-range=10.96.0.0/16",
		"--enable-aggregator-routing", // a webhook's cluster IP leads off this machine, so go by endpoints, of which there are none
		"--allow-privileged=true",
		"--profiling=false",
	}
	if c.noWebhooks {
		args = append(args, "--disable-admission-plugins=MutatingAdmissionWebhook,ValidatingAdmissionWebhook")
	}
	return args
}

func (c *Cluster) controllerManagerArgs() []string {
	return []string{
		"--kubeconfig=" + c.path(kubeconfigFile),
		"--secure-port=0",
		"--leader-elect=false",
		"--service-account-private-key-file=" + c.path(keyFile),
		"--root-ca-file=" + c.path(certFile),
		"--flex-volume-plugin-dir=" + c.path("volume-plugins"),
		"--kube-api-qps=500",
		"--kube-api-burst=1000",
	}
}

func (c *Cluster) run(name, program string, args []string) error {
	s, err := startServer(name, program, args, c.path(name+".log"))
	if err == nil {
		c.servers = append(c.servers, s)
	}
	return err
}

// await polls url until it answers 200, a server exits or the context ends.
func (c *Cluster) await(ctx context.Context, client *http.Client, url string) error {
	for !answers(ctx, client, url) {
		for _, s := range c.servers {
			if err := s.exited(); err != nil {
				return err
			}
		}
		select {
		case <-ctx.Done():
			last := c.servers[len(c.servers)-1]
			return fmt.Errorf("%s was not ready (see %s): %w", last.name, last.log, ctx.Err())
		case <-time.After(40 * time.Millisecond):
		}
	}
	return nil
}

func answers(ctx context.Context, client *http.Client, url string) bool {
	ctx, cancel := context.WithTimeout(ctx, 5*time.Second)
	defer cancel()
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, url, nil)
	if err != nil {
		return false
	}
	response, err := client.Do(request)
	if err != nil {
		return false
	}
	defer response.Body.Close()
	return response.StatusCode == http.StatusOK
}

// freePorts holds every port until all are chosen, so that they differ.
func freePorts(n int) ([]string, error) {
	ports := make([]string, n)
	for i := range ports {
		listener, err := net.ListenTCP("tcp", &net.TCPAddr{IP: net.ParseIP(loopback)})
		if err != nil {
			return nil, fmt.Errorf("finding a free loopback port: %w", err)
		}
		defer listener.Close()
		ports[i] = strconv.Itoa(listener.Addr().(*net.TCPAddr).Port)
	}
	return ports, nil
}
