// Command certificates runs a private certificate authority, and writes a server's certificate and key to files. Purlin has
// no types of its own for any of it: they come from OpenTofu's providers tls and local.
//
// The lock file pins conda-forge's builds of them, so from the top of the repository:
//
//	export PURLIN_PROVIDER_MIRROR=$(go run ./scripts/mirror)
//	purlin -C examples/certificates up
//
// To use the registry's builds, delete purlin.providers.json and add the types again.
package main

import (
	"path/filepath"

	"github.com/purlin-iac/purlin"

	"certificates/gen/tofu/hashicorp/local"
	"certificates/gen/tofu/hashicorp/tls"
)

const day = 24 // hours

func main() { purlin.Run(certificates) }

func certificates(ctx *purlin.Context) error {
	authorityKey := newKey(ctx, "authority-key")
	authority := purlin.Must(tls.NewSelfSignedCert(ctx, "authority", &tls.SelfSignedCertArgs{
		PrivateKeyPem:       authorityKey.PrivateKeyPem,
		Subject:             tls.SelfSignedCertSubjectList{{CommonName: purlin.String("Example authority")}},
		IsCaCertificate:     purlin.Bool(true),
		AllowedUses:         purlin.Strings("cert_signing"),
		ValidityPeriodHours: purlin.Int(3650 * day),
	}))

	key := newKey(ctx, "server-key")
	request := purlin.Must(tls.NewCertRequest(ctx, "request", &tls.CertRequestArgs{
		PrivateKeyPem: key.PrivateKeyPem,
		DnsNames:      purlin.StringList{purlin.Config(ctx, "host", purlin.String("app.example.com"))},
	}))
	certificate := purlin.Must(tls.NewLocallySignedCert(ctx, "server", &tls.LocallySignedCertArgs{
		CertRequestPem:      request.CertRequestPem,
		CaCertPem:           authority.CertPem,
		CaPrivateKeyPem:     authorityKey.PrivateKeyPem,
		AllowedUses:         purlin.Strings("server_auth"),
		ValidityPeriodHours: purlin.Int(90 * day),
		EarlyRenewalHours:   purlin.Int(30 * day), // from then on, a plan replaces it
	}))
	ctx.Export("authority", authority.CertPem)

	folder := purlin.Config(ctx, "folder", "out")
	purlin.Must(local.NewFile(ctx, "certificate-file", &local.FileArgs{
		Filename: purlin.String(filepath.Join(folder, "server.crt")), Content: certificate.CertPem, FilePermission: purlin.String("0644"),
	}))
	purlin.Must(local.NewSensitiveFile(ctx, "key-file", &local.SensitiveFileArgs{
		Filename: purlin.String(filepath.Join(folder, "server.key")), Content: key.PrivateKeyPem, FilePermission: purlin.String("0600"),
	}))
	return nil
}

// newKey makes a key. The provider calls its private half sensitive, so that is a secret in plans and in state.
func newKey(ctx *purlin.Context, name string) *tls.PrivateKey {
	return purlin.Must(tls.NewPrivateKey(ctx, name, &tls.PrivateKeyArgs{Algorithm: purlin.String("ECDSA"), EcdsaCurve: purlin.String("P256")}))
}
