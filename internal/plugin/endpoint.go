package plugin

import (
	"context"
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/tls"
	"crypto/x509"
	"crypto/x509/pkix"
	"encoding/pem"
	"net"
	"time"

	"google.golang.org/grpc"
	"google.golang.org/grpc/credentials"
	"google.golang.org/grpc/credentials/insecure"
)

// endpoint is where a plugin listens, and what it takes to be let in.
type endpoint struct {
	Protocol         int
	Network, Address string
	// Certificate is the plugin's, in DER. Without one there is no TLS.
	Certificate []byte
	Host        identity
}

// identity is the certificate and key, in PEM, of the only caller that a plugin accepts. It is made for one plugin and never stored.
// On Windows plugins listen on a loopback port, where nothing else keeps other users out.
type identity struct{ Certificate, Key []byte }

func newIdentity() (identity, error) {
	key, err := ecdsa.GenerateKey(elliptic.P256(), rand.Reader)
	if err != nil {
		return identity{}, err
	}
	template := &x509.Certificate{
		Subject: pkix.Name{CommonName: "localhost"}, DNSNames: []string{"localhost"},
		NotBefore: time.Now().Add(-time.Hour), NotAfter: time.Now().AddDate(1, 0, 0), IsCA: true, BasicConstraintsValid: true,
		KeyUsage: x509.KeyUsageDigitalSignature | x509.KeyUsageCertSign, ExtKeyUsage: []x509.ExtKeyUsage{x509.ExtKeyUsageClientAuth},
	}
	certificate, err := x509.CreateCertificate(rand.Reader, template, template, key.Public(), key)
	if err != nil {
		return identity{}, err
	}
	private, err := x509.MarshalPKCS8PrivateKey(key)
	return identity{
		Certificate: pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: certificate}),
		Key:         pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: private}),
	}, err
}

func (e endpoint) credentials() (credentials.TransportCredentials, error) {
	if len(e.Certificate) == 0 {
		return insecure.NewCredentials(), nil
	}
	theirs, err := x509.ParseCertificate(e.Certificate)
	if err != nil {
		return nil, errHandshake
	}
	ours, err := tls.X509KeyPair(e.Host.Certificate, e.Host.Key)
	if err != nil {
		return nil, err
	}
	roots := x509.NewCertPool()
	roots.AddCert(theirs)
	return credentials.NewTLS(&tls.Config{Certificates: []tls.Certificate{ours}, RootCAs: roots, MinVersion: tls.VersionTLS12}), nil
}

func (e endpoint) dial() (*grpc.ClientConn, error) {
	security, err := e.credentials()
	if err != nil {
		return nil, err
	}
	connect := func(ctx context.Context, _ string) (net.Conn, error) {
		return new(net.Dialer).DialContext(ctx, e.Network, e.Address)
	}
	const window = 16 << 20 // a fixed one spares the pings by which gRPC would measure the link
	conn, err := grpc.NewClient("passthrough:///localhost", grpc.WithContextDialer(connect), grpc.WithTransportCredentials(security),
		grpc.WithDisableRetry(), grpc.WithIdleTimeout(0), grpc.WithStaticStreamWindowSize(window), grpc.WithStaticConnWindowSize(window),
		grpc.WithDefaultCallOptions(grpc.MaxCallRecvMsgSize(maxMessage), grpc.MaxCallSendMsgSize(maxMessage)))
	if err == nil {
		conn.Connect()
	}
	return conn, err
}
