package controlplane

import (
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/tls"
	"crypto/x509"
	"crypto/x509/pkix"
	"encoding/base64"
	"encoding/pem"
	"errors"
	"fmt"
	"io/fs"
	"net"
	"net/http"
	"os"
	"path/filepath"
	"time"

	"github.com/purlin-iac/purlin/internal/textfile"
)

const (
	certFile       = "server.crt"
	keyFile        = "server.key"
	tokenFile      = "tokens.csv"
	encryptionFile = "encryption.yaml"
	kubeconfigFile = "kubeconfig"
)

// credentials are what a client needs: the certificate to trust and a token.
type credentials struct {
	cert  []byte
	token string
}

// writeCredentials keeps the keys that stored data depends on, and makes a new
// token for each start.
func writeCredentials(dir string) (credentials, error) {
	key, err := keep(filepath.Join(dir, keyFile), newKey)
	if err != nil {
		return credentials{}, err
	}
	cert, err := keep(filepath.Join(dir, certFile), func() ([]byte, error) { return newCertificate(key) })
	if err != nil {
		return credentials{}, err
	}
	if _, err := keep(filepath.Join(dir, encryptionFile), newEncryptionConfig); err != nil {
		return credentials{}, err
	}
	c := credentials{cert: cert, token: rand.Text()}
	return c, os.WriteFile(filepath.Join(dir, tokenFile), []byte(c.token+",admin,admin,system:masters\n"), 0o600)
}

// keep returns a file's contents, generating them the first time. The file
// appears whole or not at all.
func keep(path string, generate func() ([]byte, error)) ([]byte, error) {
	data, err := os.ReadFile(path)
	if !errors.Is(err, fs.ErrNotExist) {
		return data, err
	}
	if data, err = generate(); err != nil {
		return nil, err
	}
	return data, textfile.Write(path, data, 0o600)
}

func newKey() ([]byte, error) {
	key, err := ecdsa.GenerateKey(elliptic.P256(), rand.Reader)
	if err != nil {
		return nil, err
	}
	der, err := x509.MarshalECPrivateKey(key)
	return pem.EncodeToMemory(&pem.Block{Type: "EC PRIVATE KEY", Bytes: der}), err
}

func newCertificate(keyPEM []byte) ([]byte, error) {
	block, _ := pem.Decode(keyPEM)
	if block == nil {
		return nil, errors.New(keyFile + " holds no key")
	}
	key, err := x509.ParseECPrivateKey(block.Bytes)
	if err != nil {
		return nil, err
	}
	template := &x509.Certificate{
		Subject:               pkix.Name{CommonName: "purlin-controlplane"},
		NotBefore:             time.Now().AddDate(0, 0, -1),
		NotAfter:              time.Now().AddDate(20, 0, 0),
		IPAddresses:           []net.IP{net.ParseIP(loopback)},
		KeyUsage:              x509.KeyUsageDigitalSignature | x509.KeyUsageCertSign,
		ExtKeyUsage:           []x509.ExtKeyUsage{x509.ExtKeyUsageServerAuth},
		IsCA:                  true,
		BasicConstraintsValid: true,
	}
	der, err := x509.CreateCertificate(rand.Reader, template, template, key.Public(), key)
	return pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: der}), err
}

// newEncryptionConfig keeps Secrets from lying in clear in etcd's files.
func newEncryptionConfig() ([]byte, error) {
	key := make([]byte, 32)
	_, err := rand.Read(key)
	return fmt.Appendf(nil, `apiVersion: apiserver.config.k8s.io/v1
kind: EncryptionConfiguration
resources:
- resources: [secrets]
  providers:
  - secretbox:
      keys: [{name: local, secret: %q}]
`, base64.StdEncoding.EncodeToString(key)), err
}

func (c credentials) kubeconfig(url string) []byte {
	return fmt.Appendf(nil, `apiVersion: v1
kind: Config
current-context: sandbox
clusters:
- name: sandbox
  cluster:
    server: %s
    certificate-authority-data: %s
users:
- name: admin
  user:
    token: %s
contexts:
- name: sandbox
  context:
    cluster: sandbox
    user: admin
`, url, base64.StdEncoding.EncodeToString(c.cert), c.token)
}

func (c credentials) client() *http.Client {
	roots := x509.NewCertPool()
	roots.AppendCertsFromPEM(c.cert)
	base := &http.Transport{TLSClientConfig: &tls.Config{RootCAs: roots}, ForceAttemptHTTP2: true}
	return &http.Client{Transport: bearer{base, c.token}}
}

type bearer struct {
	*http.Transport
	token string
}

func (b bearer) RoundTrip(request *http.Request) (*http.Response, error) {
	request = request.Clone(request.Context())
	request.Header.Set("Authorization", "Bearer "+b.token)
	return b.Transport.RoundTrip(request)
}
