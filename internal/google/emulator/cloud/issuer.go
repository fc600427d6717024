package cloud

import (
	"crypto/ed25519"
	"crypto/rand"
	"crypto/sha256"
	"crypto/x509"
	"crypto/x509/pkix"
	"encoding/base64"
	"encoding/pem"
	"errors"
	"fmt"
	"strings"

	"github.com/purlin-iac/purlin/internal/google/emulator/tree"
	"github.com/purlin-iac/purlin/internal/google/emulator/wire"
)

// issuer serves the methods whose reply holds something that no read shows.
type issuer struct {
	tx        *tx
	req       *request
	finder    *finder
	creator   *creator
	deleter   *deleter
	committer *committer
}

func (i *issuer) serviceIdentity() (tree.Object, error) {
	o, err := i.finder.find(i.req.name)
	if err != nil {
		return nil, err
	}
	service := strings.TrimSuffix(lastSegment(o.Name), serviceDomain)
	email := fmt.Sprintf("service-%s@gcp-sa-%s.iam.gserviceaccount.com", i.tx.number(o.Project), service)
	op := i.committer.newOperation(o)
	op.TargetType, op.Result, op.Error = "ServiceIdentity", tree.Object{"email": email, "uniqueId": ProjectNumber(email)}, i.req.Failure
	return i.committer.launch(op), nil
}

func (i *issuer) hmacKey() (tree.Object, error) {
	email := i.req.Query.Get("serviceAccountEmail")
	if email == "" {
		return nil, wire.Missing("serviceAccountEmail")
	}
	id, project := "GOOG1E"+rand.Text(), projectOf(i.req.name)
	reply, err := i.creator.insert(newObject(i.req.API, i.req.Kind, i.req.name+"/"+id, tree.Object{
		"accessId": id, "id": project + "/" + id, "projectId": project, "serviceAccountEmail": email,
		"state": "ACTIVE", "timeCreated": i.tx.timestamp(),
	}))
	if err != nil {
		return nil, err
	}
	reply["secret"] = base64.StdEncoding.EncodeToString([]byte(rand.Text() + "hmac"))
	return reply, nil
}

func (i *issuer) deleteHMACKey() (tree.Object, error) {
	o, err := i.finder.find(i.req.name)
	if err != nil {
		return nil, err
	}
	if o.Body["state"] != "INACTIVE" {
		return nil, wire.Invalid("state", o.Body["state"], "Only a key that is INACTIVE can be deleted.")
	}
	return i.deleter.delete()
}

// certificate makes a real client certificate, which signs itself.
func (i *issuer) certificate() (tree.Object, error) {
	commonName := tree.Text(i.req.Body["commonName"])
	public, private, keyErr := ed25519.GenerateKey(rand.Reader)
	template := &x509.Certificate{Subject: pkix.Name{CommonName: commonName}, NotBefore: i.tx.now, NotAfter: i.tx.now.AddDate(10, 0, 0)}
	der, certErr := x509.CreateCertificate(rand.Reader, template, template, public, private)
	key, marshalErr := x509.MarshalPKCS8PrivateKey(private)
	if err := errors.Join(keyErr, certErr, marshalErr); err != nil {
		return nil, err
	}
	fingerprint := fmt.Sprintf("%.20x", sha256.Sum256(der)) // as long as a SHA-1
	o := newObject(i.req.API, i.req.Kind, i.req.name+"/"+fingerprint, tree.Object{
		"kind": "sql#sslCert", "commonName": commonName, "instance": after(i.req.name, "instances"), "sha1Fingerprint": fingerprint,
		"cert":       string(pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: der})),
		"createTime": i.tx.timestamp(), "expirationTime": timestamp(template.NotAfter),
	})
	if _, err := i.creator.insert(o); err != nil {
		return nil, err
	}
	return tree.Object{"kind": "sql#sslCertsInsert", "clientCert": tree.Object{
		"certInfo":       i.tx.present(i.req.API, i.req.Kind, o),
		"certPrivateKey": string(pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: key})),
	}}, nil
}
