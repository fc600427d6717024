package cloud

import (
	"crypto/ed25519"
	"crypto/rand"
	"crypto/rsa"
	"crypto/x509"
	"crypto/x509/pkix"
	"encoding/base64"
	"encoding/json"
	"encoding/pem"
	"errors"
)

// keyFile returns, in base64, a credentials file for the key in scope. Its key is
// real, and it sends whoever tries it to the emulator, not to Google.
func (s scope) keyFile() string {
	key, err := rsa.GenerateKey(rand.Reader, 2048)
	if err != nil {
		s.tx.fail(err)
		return ""
	}
	der, err := x509.MarshalPKCS8PrivateKey(key)
	file, jsonErr := json.Marshal(map[string]string{
		"type": "service_account", "project_id": s.object.Project,
		"private_key_id": lastSegment(s.object.Name),
		"private_key":    string(pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: der})),
		"client_email":   lastSegment(parentOf(parentOf(s.object.Name))),
		"token_uri":      s.tx.origin + "/oauth2.googleapis.com/token",
	})
	s.tx.fail(errors.Join(err, jsonErr))
	return base64.StdEncoding.EncodeToString(file)
}

// caCertificate returns, in base64, the PEM of an authority that has signed nothing.
func (s scope) caCertificate() string {
	public, private, err := ed25519.GenerateKey(rand.Reader)
	if err != nil {
		s.tx.fail(err)
		return ""
	}
	ca := &x509.Certificate{
		Subject: pkix.Name{CommonName: s.object.UID}, NotBefore: s.tx.now, NotAfter: s.tx.now.AddDate(30, 0, 0),
		IsCA: true, BasicConstraintsValid: true, KeyUsage: x509.KeyUsageCertSign,
	}
	der, err := x509.CreateCertificate(rand.Reader, ca, ca, public, private)
	s.tx.fail(err)
	return base64.StdEncoding.EncodeToString(pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: der}))
}
